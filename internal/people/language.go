package people

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
)

// NoteMessage records where and in which language a caller wrote, and returns the language to answer in. A word or two
// in Latin letters does not change the language, nor does a member's name or a Chinese word among English ones. In the
// web app, such a message is answered in the page's language.
func (d *Directory) NoteMessage(tx *store.Tx, c chat.Caller, e chat.Event) say.Lang {
	var heard say.Lang
	if e.Own {
		heard = say.Guess(e.Text)
	}
	if heard != "" && (c.Person == "" || heard != d.Prefs(tx, c.Person).Spoke) {
		heard = say.Guess(d.withoutNames(tx, e.Text))
	}
	app := cmp.Or(say.Lang(d.cfg.Language), say.OfTag(e.From.Language))
	command := strings.HasPrefix(e.Text, "/")
	if heard == say.Unknown && command || heard == say.Chinese && onlyQuotesChinese(e.Text) {
		heard = "" // these may be only names
	} else if heard == say.Unknown && app != say.Chinese && app != say.English {
		heard = cmp.Or(app, heard)
	}
	if c.Person == "" {
		return cmp.Or(heard, app)
	}
	Change(tx, c.Person, func(p *Profile) {
		switch {
		case heard == "":
		case command && heard == say.English && p.Spoke != say.Chinese:
			// Commands are read only in English and Chinese, so a Spanish writer's are in English too.
			heard, p.Spoke, p.Tried = "", cmp.Or(p.Spoke, app, say.English), ""
		case (command || utf8.RuneCountInString(e.Text) == 1) && p.Spoke != "" && p.Spoke != heard && p.Tried != heard:
			p.Tried = heard // one command, or one character, is answered in its language but changes nothing
		default:
			p.Spoke, p.Tried = heard, ""
		}
		p.Spoke = cmp.Or(p.Spoke, app)
		if !c.Address.Group && !c.Address.Platform.Traits().Attended {
			p.Home = c.Address.WholeChat()
		}
	})
	if c.Address.Platform == chat.Web {
		heard = cmp.Or(heard, say.OfTag(e.From.Language))
	}
	prefs := d.Prefs(tx, c.Person)
	return cmp.Or(prefs.Language, heard, prefs.Lang)
}

var (
	latinWord = lazy.Compile(`(?:^|\s)@?[A-Za-z]`)
	// hanNames matches as much Chinese as a name or an item usually has, or a list of such.
	hanNames = lazy.Compile(`\p{Han}{1,4}(?:[,，、]\s*\p{Han}{1,4})*`)
)

// onlyQuotesChinese reports whether a text starts in Latin letters, and has more words in them than it has Chinese
// names. A command's own name is one of the words, but is not the start.
func onlyQuotesChinese(text string) bool {
	words := 0
	if strings.HasPrefix(text, "/") {
		words, text = 1, strings.TrimLeftFunc(text, func(r rune) bool { return !EndsName(r) && r < utf8.RuneSelf })
	}
	latin, han := latinWord.FindAllStringIndex(text, -1), hanNames.FindAllStringIndex(text, -1)
	return len(han) > 0 && len(latin) > 0 && latin[0][0] < han[0][0] && words+len(latin) > len(han)
}

// withoutNames removes those of the members' names that could be taken for writing in another script.
func (d *Directory) withoutNames(tx *store.Tx, text string) string {
	isASCII := func(s string) bool { return utf8.RuneCountInString(s) == len(s) }
	if isASCII(text) {
		return text
	}
	var names []string
	for _, m := range d.Members(tx) {
		names = append(names, slices.DeleteFunc(m.names(), isASCII)...)
	}
	stable.Sort(names, func(a, b string) int { return len(b) - len(a) }) // one name may hold another
	for _, name := range names {
		text = strings.ReplaceAll(text, name, "")
	}
	return text
}
