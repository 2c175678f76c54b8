package say

// What the Discord adapter shows by itself.
var (
	DiscordOption   = Phrase{"What to tell the command", "命令的内容"}
	DiscordNotSaved = Phrase{"I couldn't save that, so nothing was done. Please try again in a moment.", "这次没能保存下来，所以什么也没做。请稍后再试一次。"}
)
