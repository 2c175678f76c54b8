package shelf

import (
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Share gives the household a place with the name of the caller's own, unless it has one. The caller of Share moves
// the contents.
func (s Shelf) Share(tx *store.Tx, by chat.Caller, own Place) (shared Place, isNew bool, err error) {
	if !SeesShared(tx, by) {
		return shared, false, say.Error("shelf.not_here")
	} else if own.IsShared() {
		return shared, false, say.Error("shelf.is_shared", own.Name)
	}
	if isNew = !s.IsShared(tx, own.Name); isNew {
		s.Shared.Put(tx, scope.Household, own.Name, true)
	}
	return Place{scope.Household, own.Name}, isNew, nil
}

// CheckMerge refuses to merge a place if the household has none of its name, since that would share it unasked.
func (s Shelf) CheckMerge(tx *store.Tx, by chat.Caller, own Place, typedName string) error {
	if !SeesShared(tx, by) {
		return say.Error("shelf.not_here")
	} else if !s.IsShared(tx, own.Name) {
		return say.Error("shelf.nothing_to_merge", s.Command, typedName)
	}
	return nil
}

// Unshare ends the sharing of a name, and returns the place whose contents must now be handed back.
func (s Shelf) Unshare(tx *store.Tx, by chat.Caller, name string) (Place, error) {
	shared, err := s.openShared(tx, by, name)
	if err != nil {
		return shared, err
	}
	for _, name := range s.Spellings(name) {
		s.Shared.Delete(tx, scope.Household, name)
	}
	return shared, nil
}

// CheckRename says why one place's contents may not move to another, if so. Only sharing moves things between scopes.
func (s Shelf) CheckRename(tx *store.Tx, from, to Place) error {
	switch {
	case from.IsShared() || !s.Holds(tx, from):
		return say.Error("shelf.rename_own")
	case s.Exists(tx, to):
		return say.Error("shelf.name_taken", to.Name)
	}
	return nil
}

var renaming = lazy.CompileWords(`(?i)^(?:rename to\s|改名[为成]|重命名为)\s*(\S.*)$`)

// NewName reads the words that rename a list or a book.
func NewName(text string) (name string, found bool) {
	if parts := renaming.FindStringSubmatch(text); parts != nil {
		return parts[1], true
	}
	return "", false
}

// IsShareWord reports whether a word asks to share or to merge, which is to share under a name that the household has.
func IsShareWord(word string) bool { return bot.IsAny(word, "share", "共享", "merge", "合并") }

// The words that share a list or a book, that merge it and that end its sharing, as patterns.
const (
	withWhom       = `(?: it)?(?: with (?:everyone|(?:the |my )?(?:family|household)))?`
	ShareEnglish   = `share` + withWhom + `|make (?:it )?shared|start sharing`
	ShareChinese   = `(?:共享|分享)(?:给(?:大家|家人|全家))?|[设改][为成]共享`
	MergeEnglish   = `merge` + withWhom
	MergeChinese   = `合并`
	UnshareEnglish = `(?:unshare|stop sharing|don't share)(?: it| this)?|make (?:it )?private`
	UnshareChinese = `(?:取消|停止|关闭|不再|不要)(?:共享|分享)|[设改][为成](?:私有|私人|私密)`
)

var (
	sharing       = lazy.CompileWords(`(?i)^(?:` + ShareEnglish + `|` + ShareChinese + `)$`)
	merging       = lazy.CompileWords(`(?i)^(?:` + MergeEnglish + `|` + MergeChinese + `)$`)
	unsharing     = lazy.CompileWords(`(?i)^(?:` + UnshareEnglish + `|` + UnshareChinese + `)$`)
	endsInSharing = lazy.CompileWords(` (?:` + ShareEnglish + `|` + ShareChinese + `|` + MergeEnglish + `|` + MergeChinese + `)$`)
)

// SharingVerb returns "share", "merge" or "unshare" if a whole text asks for that, and otherwise "".
func SharingVerb(text string) string {
	switch {
	case sharing.MatchString(text):
		return "share"
	case merging.MatchString(text):
		return "merge"
	case unsharing.MatchString(text):
		return "unshare"
	}
	return ""
}

// MayShare reports whether a command's text could turn out to share something, once its name has been joined.
func MayShare(text string) bool {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(text), "：", " "))
	return endsInSharing.MatchString(strings.Join(words, " "))
}

// Title is a name, and says if its place is shared.
func Title(p Place, name string, lang say.Lang) string {
	if p.IsShared() {
		return lang.Say("list.shared", name)
	}
	return name
}

// Clashes reports whether a place is the chat's own, and hides one of the household's that the chat may use.
func (s Shelf) Clashes(tx *store.Tx, by chat.Caller, p Place) bool {
	return !p.IsShared() && s.IsShared(tx, p.Name) && SeesShared(tx, by)
}

// Notice tells a member that they are using the chat's own place although the household has one of that name. It is
// empty otherwise.
func (s Shelf) Notice(tx *store.Tx, by chat.Caller, p Place) string {
	switch {
	case s.Clashes(tx, by, p):
		return by.Lang.Say("shelf.clash", s.Command, p.Name)
	case !p.IsShared() && by.Trusted() && s.IsShared(tx, p.Name):
		return by.Lang.Say("shelf.not_here")
	}
	return ""
}

// WithNotice adds the Notice to a reply, with a button that merges.
func (s Shelf) WithNotice(tx *store.Tx, by chat.Caller, p Place, m queue.Message) queue.Message {
	m = m.WithText(s.Notice(tx, by, p))
	if !s.Clashes(tx, by, p) {
		return m
	}
	merge := queue.Typed(by.Lang.Say("shelf.merge"), s.Command+" "+p.Name+" merge")
	if m.Offer == nil {
		m.Offer = &queue.Offer{}
	}
	if rows := m.Offer.Rows; len(rows) < queue.MaxRows {
		m.Offer.Rows = append(m.Offer.Rows, []queue.Choice{merge})
	} else if last := &rows[len(rows)-1]; len(*last) < queue.MaxColumns {
		*last = append(*last, merge)
	}
	return m
}

// UndoBy returns an Undo that runs the shelf's command on a place.
func (s Shelf) UndoBy(p Place, text string) queue.Choice {
	return queue.Choice{Action: queue.Type, Arg: s.Command + " " + p.Address() + " " + text, Word: "undo"}
}

// Unshared is the reply to unsharing. It also tells each of the other people whose things went back to them.
func (s Shelf) Unshared(tx *store.Tx, r *bot.Request, name string, returnedTo []scope.ID) queue.Message {
	reply := queue.Message{Own: true, Final: true}.WithText(r.Lang.Say("shelf.unshared", name)) // the name was typed
	told := map[scope.ID]bool{r.Caller.Person: true}
	for _, person := range returnedTo {
		if told[person] {
			continue
		}
		told[person] = true
		if to, found := r.Bot.People.Reach(tx, person); found {
			m := queue.Message{Own: chat.IsName(name)}
			r.Bot.Outbox.Post(tx, to, m.WithText(to.Lang.Say("shelf.returned", s.Command, name)))
		}
	}
	return reply
}
