package api

import (
	"time"

	"brolly/bot/terminal"
	"brolly/internal/accounts"
	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/setup/openclaw"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools/connect"
)

// These are the routes. Every call acts as the owner, since only the owner can open the socket.
const (
	// WhoHolds describes the process that answers.
	WhoHolds Route[None, Holder] = "holder"
	// Yield asks a short-lived holder to release the home, so that the daemon can start. Its terminals then
	// reconnect to the daemon.
	Yield Route[None, None] = "yield"

	Attach Route[terminal.Client, terminal.Frame] = "terminal/attach"
	Say    Route[terminal.Line, None]             = "terminal/say"
	// Busy reports whether an answer is still on its way to a terminal's address.
	Busy  Route[terminal.Client, bool] = "terminal/busy"
	Shown Route[string, None]          = "terminal/shown"

	ListJobs  Route[None, Listing[schedules.Listed]]              = "jobs/list"
	AddJob    Route[schedules.Request, Listing[schedules.Listed]] = "jobs/add"
	RemoveJob Route[uint64, string]                               = "jobs/remove"
	RunJob    Route[uint64, string]                               = "jobs/run"
	Zone      Route[None, string]                                 = "zone"
	// Holidays is the country whose holidays the owner keeps, if any.
	Holidays Route[None, string]                  = "holidays"
	Pair     Route[Pairing, Listing[PairRequest]] = "pair"

	SignInLink  Route[Whose, string]         = "web/link"
	AddToken    Route[TokenName, string]     = "tokens/add"
	ListTokens  Route[Whose, Listing[Token]] = "tokens/list"
	RemoveToken Route[TokenName, string]     = "tokens/remove"

	// Connect streams the steps of a sign-in, and AnswerSignIn answers one that asks.
	Connect      Route[Connecting, connect.Prompt] = "accounts/connect"
	AnswerSignIn Route[Connecting, None]           = "accounts/answer"
	Disconnect   Route[Connecting, string]         = "accounts/disconnect"
	// LendAccounts returns the owner's accounts for doctor to try, and only the kind and standing of the others.
	LendAccounts Route[None, []accounts.Loan] = "accounts/lend"

	Import Route[Whose, Progress]     = "memory/import"
	Search Route[Query, []memory.Hit] = "memory/search"
	Export Route[Whose, memory.File]  = "memory/export"

	Status Route[None, State] = "status"
	Reload Route[None, None]  = "reload"
	// Verify reads the whole database and counts its records.
	Verify Route[None, store.Report] = "verify"
	// Backup streams a backup. Its argument is the path where that will be saved, which is left out of it.
	Backup     Route[string, []byte]          = "backup"
	ImportJobs Route[JobImport, []JobOutcome] = "jobs/import"
	// ClaimCode returns the code that makes someone the owner. It is empty once the bot has one.
	ClaimCode Route[None, string] = "claim"
	// ChannelState changes a channel's state and returns it, so that init and doctor share the daemon's sign-in.
	ChannelState Route[StateChange, map[string]string] = "channel-state"
	// RecoveryKey returns, only once, the recovery key of the bot's Matrix account.
	RecoveryKey Route[None, string] = "recovery-key"
	// OwnerChats lists the owner's private chats.
	OwnerChats Route[None, []chat.Address] = "owner/chats"

	Usage Route[int, Listing[budget.Day]] = "usage"
	// Spend records some spending. If the owner's limits allow no further call, it returns the reason.
	Spend  Route[Spending, string]                 = "spend"
	Traces Route[TraceQuery, Listing[trace.Trace]] = "traces"
)

// None stands for no argument or no result.
type None struct{}

// Holder is the process that holds the home.
type Holder struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	// ShortLived is true for a command that opened the home only because no daemon was running.
	ShortLived bool `json:"passing"`
}

// State is what `brolly status` shows.
type State struct {
	Running bool      `json:"running"`
	PID     int       `json:"pid,omitempty"`
	Version string    `json:"version"`
	Started time.Time `json:"started,omitzero"`
	Parts   []Part    `json:"parts"`
	Inbox   int       `json:"inbox"`
	Outbox  int       `json:"outbox"`
	// NextJobs and Failures are the owner's own.
	NextJobs []schedules.Listed `json:"next_jobs"`
	Failures []string           `json:"failures"`
	// Fallbacks lists the members' fallbacks that have failed or gone.
	Fallbacks []Part `json:"fallbacks,omitempty"`
	// Today is what everyone has spent today, and Spent is the same as text.
	Today budget.Cost `json:"today"`
	Spent string      `json:"spent"`
}

// Part is a channel, a model, an MCP server or a part of the daemon.
type Part struct {
	Name    string `json:"name"`
	Problem string `json:"problem,omitempty"`
	// Untried is true if nothing shows yet whether it works.
	Untried bool `json:"untried,omitempty"`
}

// Listing is a result in two forms: Text for people, and Items for --json.
type Listing[T any] struct {
	Text  string `json:"text"`
	Items []T    `json:"items"`
}

// JobImport holds the jobs to import from another assistant.
type JobImport struct {
	Jobs   []openclaw.Job
	DryRun bool
}

// JobOutcome is the outcome of importing one job. Known is true if an earlier import added it, and Refusal says why
// it could not be added.
type JobOutcome struct {
	Known   bool
	Refusal string
}

// Pairing accepts or refuses the request from Who. If Who is empty, it only asks for the list of requests.
type Pairing struct {
	Who    string
	Refuse bool
}

// PairRequest is a stranger's request to be let in.
type PairRequest struct {
	ID   string    `json:"id"`
	Name string    `json:"name"`
	At   time.Time `json:"at"`
}

// Connecting is a person's words about an account: what follows connect or disconnect, or an answer.
type Connecting struct {
	For  Whose
	Text string
	// Language is the terminal's locale.
	Language string
}

// Whose says whose memory is meant: a person's or a group's id on a platform, or "" for the owner's.
type Whose string

// TokenName names one of a person's tokens.
type TokenName struct {
	Name string
	For  Whose
}

// Token is a token of the API, without its secret.
type Token struct {
	Name string    `json:"name"`
	Made time.Time `json:"made"`
	Used time.Time `json:"used"`
}

// Progress is how far an import has come. Added and Skipped are set only in the last one.
type Progress struct {
	Done, Total    int
	Added, Skipped int
}

// Query is a search of the owner's memory.
type Query struct {
	Text  string
	Limit int
}

// TraceQuery asks for the trace ID, or for the latest few if ID is zero.
type TraceQuery struct {
	ID    uint64
	Limit int
}
