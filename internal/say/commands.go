package say

// Who may use a command.
var (
	MembersOnly = Phrase{"Only the owner and members can use /%s.", "只有主人和成员可以使用 /%s。"}
)
