package bot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Handler carries out a request. It ends with Finish or Say, or with an error,
// which becomes the reply.
type Handler func(*Request) error

// Table is everything that is answered without a model. It feeds dispatch, /help
// and the platforms' menus.
type Table struct {
	// Commands are in the menu's order.
	Commands []Command
	Buttons  map[queue.Action]Handler
	// Location handles a shared point on the map.
	Location Handler
	// Place handles a short message that answers a question about the person's city or time zone.
	Place Handler
	// Screen, if set, sees each message first.
	Screen Screen
	// Listeners may take a message before it is treated as a command or a turn.
	Listeners []Listener
	// ReliedOn each list the people whom a feature counts on in a group.
	ReliedOn []func(*store.Tx, scope.ID) []chat.User
	// Others find the commands that come and go.
	Others []func(name string) (Command, bool)
	// OfChat, if set, returns the commands that a chat has made for itself.
	OfChat func(*store.Tx, scope.ID) []Command
}

// In returns the table with a chat's own commands after the rest.
func (t Table) In(tx *store.Tx, s scope.ID) Table {
	if t.OfChat != nil && s != "" {
		t.Commands = append(slices.Clip(t.Commands), t.OfChat(tx, s)...)
	}
	return t
}

// IsBuiltIn reports whether a name is that of a command or a skill that is not just one chat's.
func (t Table) IsBuiltIn(name string) bool {
	_, hasRow := rights.Table()[rights.Command(name)]
	command, found := t.find(name)
	return hasRow || found && command.Topic != ThisChat
}

// maxTerseChars leaves room for the longest address that can be fetched.
const maxTerseChars = 10_000

// Command is a slash command.
type Command struct {
	Name    string
	Aliases []string
	// About describes it in at most 100 characters.
	About say.Phrase
	// Topic is the page of /help that lists it.
	Topic Topic
	// Use says what the command would do with some text. If it is nil, a command whose risk is Read shows, a
	// Bare one adjusts, and any other writes.
	Use func(text string) Use
	// Describe words a use for an approval, as tools.Spec's does. If it is nil, About stands in.
	Describe func(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) string
	// OwnReplies vouches that none of its replies holds outside content, as queue.Message.Own does for one.
	// OwnErrors vouches for its errors.
	OwnReplies, OwnErrors bool
	// Offline vouches that it sends its text to no server but the person's own mailbox, so that private words in the
	// text need no approval.
	Offline bool
	// IsGrave, if set, picks out the uses that the model must always have approved.
	IsGrave func(text string) bool
	// IsLasting, if set, picks out the adjustments that do more than their text shows, because of what they adjust.
	IsLasting func(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) bool
	// Right is its row in the table of rights, if that is not the row of its name.
	Right rights.Action
	// Rank, from 1, puts it among the most useful commands, which lead the menu.
	Rank int
	// Bare commands take no text. Unlisted ones are in no menu.
	Bare, Unlisted bool
	// Terse commands try many readings of their text, so one over maxTerseChars is refused unread.
	Terse bool
	// Replaces is true if the command itself replaces what it made when its message is edited. Any other command is
	// undone and then run again.
	Replaces bool
	Lane     Lane
	// Run is nil for a word that presses a button, such as /undo.
	Run Handler
}

// Lane says what a command waits for.
type Lane int

// The lanes.
const (
	// Aside waits only for the chat's earlier commands.
	Aside Lane = iota
	// InTurn waits for the chat's earlier messages, whose conversation it changes.
	InTurn
	// Urgent waits for nothing that can be slow.
	Urgent
)

func (l Lane) of(c chat.Caller) queue.Lane {
	switch l {
	case InTurn:
		return queue.SessionLane(c)
	case Urgent:
		return queue.SideLane(c, "!")
	}
	return queue.SideLane(c, "/")
}

// Refusal says why the table of rights does not let a seat use the command, if so.
func (c Command) Refusal(seat rights.Seat) error { return seat.Check(c.right(), "/"+c.Name) }

func (c Command) right() rights.Action { return cmp.Or(c.Right, rights.Command(c.Name)) }

// check says why a seat cannot use the command with some text, if so.
func (c Command) check(seat rights.Seat, text string) error {
	switch err := c.Refusal(seat); {
	case err != nil:
		return err
	case c.Bare && text != "":
		return say.Error("command.no_text", c.Name, c.About)
	case c.Terse && utf8.RuneCountInString(text) > maxTerseChars:
		return say.Error("when.too_long", maxTerseChars)
	}
	return nil
}

// Topic groups the commands in /help.
type Topic string

// The topics. A command that names none is listed under More.
const (
	Reminders Topic = "reminders"
	Everyday  Topic = "everyday"
	Memory    Topic = "memory"
	Household Topic = "household"
	Settings  Topic = "settings"
	Spending  Topic = "spending"
	More      Topic = "more"
	// ThisChat holds a chat's own commands.
	ThisChat Topic = "here"
)

func (t Table) find(name string) (Command, bool) {
	i := slices.IndexFunc(t.Commands, func(c Command) bool { return c.Name == name || slices.Contains(c.Aliases, name) })
	if i >= 0 {
		return t.Commands[i], true
	}
	if isNumber(name) {
		return Command{}, true
	}
	for _, findOther := range t.Others {
		if command, found := findOther(name); found {
			return command, true
		}
	}
	return Command{}, false
}

// parse finds the command of a line and the text that follows it, or says why a seat cannot run that.
func (t Table) parse(line string, seat rights.Seat) (command Command, text string, err error) {
	name, text, _ := parseCommand(line)
	command, known := t.find(name)
	// A Chinese keyboard often puts a mark after the name, as in "/tz：上海".
	text = strings.TrimSpace(strings.TrimLeft(text, "：，"))
	switch {
	case !known && t.nearest(name) != "":
		return command, text, say.Error("command.near", name, t.nearest(name))
	case !known:
		return command, text, say.Error("command.unknown", name)
	}
	return command, text, command.check(seat, text)
}

// nearest returns the command that name is probably a misspelling of, if any.
func (t Table) nearest(name string) (best string) {
	least := min(3, len(name)/2+1)
	for _, c := range t.Commands {
		if distance := levenshtein.ComputeDistance(name, c.Name); distance < least {
			best, least = c.Name, distance
		}
	}
	return best
}
