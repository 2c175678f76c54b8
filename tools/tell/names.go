package tell

import (
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/tools"
)

// maxNicknames is how many nicknames one member can have.
const maxNicknames = 8

// undoNames is the action of the button that takes back a change of nicknames. Its argument is a nameChange.
const undoNames queue.Action = "undo names"

type nameChange struct {
	Added   []people.Nickname `json:"added,omitempty"`
	Removed []people.Nickname `json:"removed,omitempty"`
}

var (
	// linkWord matches a word between a member's name and their nicknames.
	linkWord = lazy.Compile(`(?i)^(is|as)\s+|^(是|叫)\s*`)
	// equals matches what stands between a nickname and a member's name, when the nickname comes first.
	equals = lazy.Compile(`(?i)\s*[=＝]\s*|\s+is\s+|\s*是\s*`)
)

func (f service) name(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		if r.Text == "" {
			return queue.Text(plaintext.Join("\n", f.nameLines(tx)...), r.Lang.Say("name.how")), nil
		}
		f.People.Enrol(tx)
		change, err := f.readNameChange(tx, r.Caller, r.Text)
		if err == nil {
			err = f.changeNames(tx, r.Caller, change)
		}
		return r.Receipt(queue.Receipt{
			Text: r.Lang.Say("name.changed", strings.Join(f.nameLines(tx), "\n")),
			Undo: queue.Undo(undoNames, nameChange{Added: change.Removed, Removed: change.Added}),
		}), err
	})
}

// readNameChange reads "Mei mum 妈妈", "mum = Mei" or "remove mum".
func (f service) readNameChange(tx *store.Tx, by chat.Caller, text string) (change nameChange, err error) {
	if verb, name := bot.FirstWord(text); bot.IsAny(verb, "remove", "delete", "删除", "移除") {
		nickname, found := people.Nicknames.Get(tx, scope.Household, people.Nickname{Name: name}.Key())
		if !found {
			return change, say.Error("name.not_set", chat.ShortName(name))
		}
		return nameChange{Removed: []people.Nickname{nickname}}, nil
	}
	member, rest, err := f.People.CutMember(tx, by, text)
	if sides := equals.Split(text, 2); len(sides) == 2 {
		if named, unknown := f.People.FindMember(tx, by, sides[1]); unknown == nil && named.Person != member.Person {
			member, rest, err = named, sides[0], nil
		}
	}
	if err != nil {
		return change, err
	}
	rest = linkWord.ReplaceAllString(rest, "")
	separates := people.EndsName
	if strings.ContainsAny(rest, ",，、") {
		separates = func(r rune) bool { return strings.ContainsRune(",，、", r) }
	}
	for _, name := range strings.FieldsFunc(rest, separates) {
		change.Added = append(change.Added, people.Nickname{Name: strings.Trim(name, ` @"“”`), Person: member.Person, SetBy: by.Person})
	}
	if len(change.Added) == 0 {
		return change, say.Error("name.how")
	}
	return change, nil
}

// changeNames refuses a nickname that stands for someone else, so that nobody can divert what is sent to another.
func (f service) changeNames(tx *store.Tx, by chat.Caller, change nameChange) error {
	for _, nickname := range change.Removed {
		stored, _ := people.Nicknames.Get(tx, scope.Household, nickname.Key())
		if stored.Name != "" && !mayRemove(stored, by.Person) {
			return say.Error("name.not_yours", stored.Name)
		}
		people.Nicknames.Delete(tx, scope.Household, nickname.Key())
	}
	for _, nickname := range change.Added {
		holder, unknown := f.People.FindMember(tx, by, nickname.Name)
		member, _ := f.People.Member(tx, nickname.Person)
		switch {
		case nickname.Name == "" || !chat.IsName(nickname.Name) || bot.IsAny(nickname.Key(), "me", "myself", "我"):
			return say.Error("name.odd")
		case unknown == nil && holder.Person != nickname.Person:
			return say.Error("name.taken", nickname.Name, holder.Name())
		case len(member.Nicknames) >= maxNicknames:
			return say.Error("name.too_many", maxNicknames)
		}
		people.Nicknames.Put(tx, scope.Household, nickname.Key(), nickname)
	}
	return nil
}

func mayRemove(n people.Nickname, person scope.ID) bool {
	return person == n.Person || person == n.SetBy || person == scope.Owner
}

func (f service) undoNames(tx *store.Tx, by chat.Caller, change nameChange) (queue.Message, error) {
	err := f.changeNames(tx, by, change)
	m := queue.Text(by.Lang.Say("job.undone", strings.Join(f.nameLines(tx), "\n")))
	m.Own = true
	return m, err
}

// nameLines lists the members, each with their nicknames.
func (f service) nameLines(tx *store.Tx) (lines []string) {
	for _, m := range f.People.Members(tx) {
		lines = append(lines, strings.Join(slices.Compact(append([]string{m.Name()}, m.Nicknames...)), " = "))
	}
	return lines
}

// prompt tells the model the household's nicknames, if it has any.
func (f service) prompt(tx *store.Tx, call tools.Call) string {
	if !call.May(rights.ReadHousehold) || len(people.Nicknames.List(tx, scope.Household, "")) == 0 {
		return ""
	}
	return "Nicknames: " + strings.Join(f.nameLines(tx), "; ") + "."
}

// namesOf lists the nicknames that a person has or has set.
func namesOf(tx *store.Tx, person scope.ID, holds func(string) bool) []people.Nickname {
	return slices.DeleteFunc(people.Nicknames.List(tx, scope.Household, ""), func(n people.Nickname) bool {
		return n.Person != person && n.SetBy != person || !holds(n.Name)
	})
}

func matchNames(tx *store.Tx, t memory.Target) (found []memory.Match) {
	for _, n := range namesOf(tx, t.Scope, t.Holds) {
		found = append(found, memory.Match{Text: n.Name, Line: t.Lang.Say("name.nickname", n.Name)})
	}
	return found
}

func forgetNames(tx *store.Tx, t memory.Target) {
	for _, n := range namesOf(tx, t.Scope, t.Holds) {
		people.Nicknames.Delete(tx, scope.Household, n.Key())
	}
}

func exportNames(tx *store.Tx, s scope.ID) (files []memory.File) {
	for _, n := range namesOf(tx, s, func(string) bool { return true }) {
		files = append(files, memory.File{Name: "nicknames.md", Text: "- " + n.Name + "\n"})
	}
	return files
}
