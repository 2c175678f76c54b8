package rights

// Action is something that a person can do, or have the model do.
type Action string

// Command is the action of a slash command, typed answers such as /approve included.
func Command(name string) Action { return Action("/" + name) }

// Tool is the action of calling a tool.
func Tool(name string) Action { return Action("tool " + name) }

// Button is the action of pressing a button, by tap, word or number.
func Button(name string) Action { return Action("button " + name) }

// The actions that are part of several commands or tools, or only of some uses of one.
const (
	ReadHousehold    Action = "read what the household shares"
	UseAccounts      Action = "use a calendar or a mailbox"
	BeBelieved       Action = "have what one types count as own words"
	AnswerForOthers  Action = "answer a question that was put to another"
	ChangeOthersJobs Action = "change or stop another's work"
	DropOthersFacts  Action = "delete a fact that another has shared"
	ForgetEverything Action = "forget everything"
	LeaveSandbox     Action = "run a command on the host or with the network"
	UsePrivateServer Action = "call a tool of an MCP server"
	UseSharedServer  Action = "call a tool of a shared MCP server"
)

// A guest is only ever in an open group, so no rule gives one any other place.
var (
	anyone          = rule{owner: chats | anyWork, member: chats | anyWork, guest: openGroups | anyWork}
	anyoneWhoTypes  = rule{owner: chats | Conversation, member: chats | Conversation, guest: openGroups | Conversation}
	members         = rule{owner: chats | anyWork, member: chats | anyWork}
	membersWhoType  = rule{owner: chats | Conversation, member: chats | Conversation}
	owner           = rule{owner: chats | Conversation}
	ownerInPrivate  = rule{owner: Private | Conversation}
	ownersOwnWork   = rule{owner: Private | anyWork}
	membersOrJoiner = rule{owner: Private | Conversation, member: Private | Conversation, stranger: Private | Conversation}
)

// table is every action. docs/rights.md shows it to people.
var table = map[Action]rule{
	Command("remind"):    anyoneWhoTypes,
	Command("nag"):       anyoneWhoTypes,
	Command("reminders"): anyoneWhoTypes,
	Command("weather"):   anyoneWhoTypes,
	Command("brief"):     anyoneWhoTypes,
	Command("memory"):    anyoneWhoTypes,
	Command("stop"):      anyoneWhoTypes,
	Command("status"):    anyoneWhoTypes,
	Command("help"):      anyoneWhoTypes,
	Command("list"):      anyoneWhoTypes,
	Command("tasks"):     anyoneWhoTypes,
	Command("skills"):    anyoneWhoTypes,
	Command("log"):       anyoneWhoTypes,
	Command("retry"):     anyoneWhoTypes,
	Command("context"):   anyoneWhoTypes,
	Command("whoami"):    anyoneWhoTypes,
	Command("approve"):   anyoneWhoTypes,
	Command("deny"):      anyoneWhoTypes,
	Command("undo"):      anyoneWhoTypes,
	Command("done"):      anyoneWhoTypes,

	Command("new"):       membersWhoType,
	Command("usage"):     membersWhoType,
	Command("agenda"):    membersWhoType,
	Command("records"):   membersWhoType,
	Command("task"):      membersWhoType,
	Command("watch"):     membersWhoType,
	Command("heartbeat"): membersWhoType,
	Command("bg"):        membersWhoType,
	Command("skill"):     membersWhoType,
	Command("agent"):     membersWhoType,
	Command("remember"):  membersWhoType,
	Command("share"):     membersWhoType,
	Command("forget"):    membersWhoType,
	Command("why"):       membersWhoType,
	Command("sessions"):  membersWhoType,
	Command("compact"):   membersWhoType,
	Command("model"):     membersWhoType,
	Command("think"):     membersWhoType,
	Command("budget"):    membersWhoType,
	Command("tz"):        membersWhoType,
	Command("city"):      membersWhoType,
	Command("units"):     membersWhoType,
	Command("clock"):     membersWhoType,
	Command("quiet"):     membersWhoType,
	Command("lang"):      membersWhoType,
	Command("persona"):   membersWhoType,
	Command("voice"):     membersWhoType,

	Command("start"):      {owner: chats | Conversation, member: chats | Conversation, guest: openGroups | Conversation, stranger: Private | Conversation},
	Command("link"):       membersOrJoiner,
	Command("request"):    {stranger: Private | Conversation},
	Command("activation"): {owner: groups | Conversation, member: groups | Conversation},
	Command("group"):      {owner: groups | Conversation},
	Command("invite"):     ownerInPrivate,
	Command("people"):     ownerInPrivate,
	Command("reload"):     ownerInPrivate,

	Tool("calculate"):     anyone,
	Tool("get_weather"):   anyone,
	Tool("web_fetch"):     anyone,
	Tool("web_search"):    anyone,
	Tool("recall"):        anyone,
	Tool("read_log"):      anyone,
	Tool("remember"):      anyone,
	Tool("schedule_list"): anyone,
	Tool("list"):          anyone,
	Tool("record_add"):    anyone,
	Tool("record_report"): anyone,
	Tool("record_remove"): anyone,
	Tool("read_file"):     anyone,
	Tool("find_files"):    anyone,
	Tool("write_file"):    anyone,
	Tool("edit_file"):     anyone,
	Tool("send_file"):     anyone,
	Tool("run_command"):   anyone,
	Tool("load_skill"):    anyone,
	Tool("search_tools"):  anyone,

	Tool("schedule_add"):    anyoneWhoTypes,
	Tool("schedule_change"): anyoneWhoTypes,
	Tool("schedule_remove"): anyoneWhoTypes,
	Tool("delegate"):        anyoneWhoTypes,

	Tool("calendar_events"): members,
	Tool("calendar_add"):    members,
	Tool("calendar_move"):   members,
	Tool("calendar_delete"): members,
	Tool("mail_search"):     members,
	Tool("mail_read"):       members,
	Tool("mail_send"):       members,

	Tool("forget"):     membersWhoType,
	Tool("mail_watch"): membersWhoType,
	Tool("save_skill"): ownerInPrivate,
	Tool("notify"):     {owner: chats | Task, member: chats | Task, guest: openGroups | Task},

	Button("dismiss"):      anyoneWhoTypes,
	Button("type"):         anyoneWhoTypes,
	Button("press"):        anyoneWhoTypes,
	Button("again"):        anyoneWhoTypes,
	Button("snooze"):       anyoneWhoTypes,
	Button("add job"):      anyoneWhoTypes,
	Button("undo job"):     anyoneWhoTypes,
	Button("tick"):         anyoneWhoTypes,
	Button("undo list"):    anyoneWhoTypes,
	Button("undo record"):  anyoneWhoTypes,
	Button("undo file"):    anyoneWhoTypes,
	Button("undo command"): anyoneWhoTypes,

	Button("approval"):         membersWhoType,
	Button("forget"):           membersWhoType,
	Button("undo fact"):        membersWhoType,
	Button("undo event"):       membersWhoType,
	Button("use place"):        membersWhoType,
	Button("accept checklist"): membersWhoType,

	ReadHousehold:    {owner: Private | householdGroups | anyWork, member: Private | householdGroups | anyWork},
	UseAccounts:      members,
	BeBelieved:       members,
	AnswerForOthers:  owner,
	ChangeOthersJobs: membersWhoType,
	DropOthersFacts:  owner,
	ForgetEverything: {owner: chats | Conversation, member: Private | Conversation},
	LeaveSandbox:     ownersOwnWork,
	UsePrivateServer: ownersOwnWork,
	UseSharedServer:  members,
}
