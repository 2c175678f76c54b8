package say

// Skills.
var (
	HelpSkills = New("help.skills", "List the skills, and why any is unavailable")
	HelpSkill  = New("help.skill", "Use a skill: /skill NAME what to do")

	SkillsTitle        = New("skills.title", "These are my skills. Use one with /skill NAME, or just ask.")
	SkillsUnavailable  = New("skills.unavailable", "Not available:")
	SkillUnknown       = New("skill.unknown", "There is no skill %q. /skills lists them.")
	SkillUnavailable   = New("skill.unavailable", "The skill %s is not available: %s")
	SkillByModelOnly   = New("skill.by_model_only", "%s is not for /skill. Say what you need, and I'll use it if it fits.")
	SkillSaved         = New("skill.saved", "✓ Installed the skill %s")
	SkillToInstall     = New("skill.to_install", "Install the skill %s, for everyone who uses this bot:\n\n%s\n\n%s")
	SkillToReplace     = New("skill.to_replace", "Replace the instructions of the skill %s, which keeps its grants:\n\n%s\n\n%s")
	CommandWithSkill   = New("command.with_skill", "With what the skill %s was granted:\n%s")
	SkillUnclosed      = New("skill.unclosed", "its front matter never ends; add a line of --- after it")
	SkillEmpty         = New("skill.empty", "its SKILL.md is empty; write a description and instructions")
	SkillTooBig        = New("skill.too_big", "its SKILL.md is not a file of at most %d KiB; move the detail to other files")
	SkillMetadata      = New("skill.metadata", "its metadata cannot be read (%s); mend it in SKILL.md")
	SkillTwice         = New("skill.twice", "%s has the same name as %s; rename one")
	SkillOff           = New("skill.off", "it is turned off by skills.%s.off in config.yaml")
	SkillSystem        = New("skill.system", "it runs only on %s")
	SkillProgram       = New("skill.program", "it needs a program that is not installed: %s")
	SkillProgramHidden = New("skill.program_hidden", "it needs %s, which is installed where the sandbox cannot see it; install it under /usr/local")
	SkillSandbox       = New("skill.sandbox", "it runs programs, which needs the sandbox; install bubblewrap")
	SkillEnv           = New("skill.env", "it needs %s; grant that under skills.%s.env in config.yaml")
	SkillSetting       = New("skill.setting", "it needs OpenClaw's setting %s, which brolly does not have")
	SkillOptIn         = New("skill.opt_in", "it asks to be turned on; add skills: {%s: {off: false}} to config.yaml")
	SkillNotShared     = New("skill.not_shared", "its key is the owner's, who can share it with skills.%s.shared")
)

// BuiltInSkills describes to a person, by name, the skills that brolly comes with.
var BuiltInSkills = map[string]Phrase{
	"research":      New("built.in_skills.research", "Look into a question from several sources and answer with citations."),
	"trip":          New("built.in_skills.trip", "Prepare for a trip, with its weather, a packing list and reminders."),
	"weekly-review": New("built.in_skills.weekly_review", "Review the past week and plan the next, from history, lists and records."),
}

// MCP servers.
var (
	ServerTools    = Plural("server.tools", "MCP %s: %d tool", "MCP %s: %d tools")
	ServerStarting = New("server.starting", "MCP %s: starting")
	ServerProblem  = New("server.problem", "MCP server %s: %s")
	ServerMissing  = New("server.missing", "the program %s was not found; install it, or give its full path as command")
	ServerDown     = New("server.down", "%s; check its settings under mcp.servers")
	ServerExited   = New("server.exited", "it stopped (%s), and will be started again")
	ServerSilent   = New("server.silent", "no answer in %s; raise its timeout_seconds if it needs longer")
	ServerTooMuch  = New("server.too_much", "it sent a message of over %d MiB; ask it for less")
	ApprovalCovers = New("approval.covers", "Allow also covers %s for the rest of this turn.")
	ServerTrusted  = New("server.trusted", "%s's trusted tools")
)

// Sub-agents and named agents.
var (
	HelpBackground = New("help.background", "Work on something in the background: /bg TASK")
	HelpTasks      = New("help.tasks", "List the work going on in the background")
	HelpAgent      = New("help.agent", "Choose this chat's agent: /agent NAME")

	BackgroundHow     = New("background.how", "Say what to do, as in /bg compare three e-readers under $150.")
	BackgroundBegun   = New("background.begun", "Working on it in the background. I'll report here. /tasks shows it and /stop ends it.")
	BackgroundFull    = New("background.full", "%d tasks are under way here already. Wait for one, or end them with /stop.")
	BackgroundDone    = New("background.done", "Done: %s")
	BackgroundStopped = New("background.stopped", "Stopped: %s")
	StillDelegated    = New("still.delegated", "The work that I handed out goes on, and its reports will come here.")
	TasksNone         = New("tasks.none", "Nothing is going on in the background. /bg TASK starts something, and /reminders lists what is scheduled.")
	TasksTitle        = New("tasks.title", "In the background (/stop ends them):")
	TaskAtStep        = Plural("task.at_step", "• %s · since %s · %d step", "• %s · since %s · %d steps")
	TaskAwaits        = New("task.awaits", "• %s · since %s · awaits your approval")
	SettingAgent      = New("setting.agent", "Agent")
	AgentsNone        = New("agents.none", "There are no named agents. The owner can add some under agents in config.yaml.")
	AgentUnknown      = New("agent.unknown", "There is no agent %q. The choices are: %s.")
)
