package people

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
)

// NoteMessage records where and in which language a caller wrote, and returns the language to answer in. A word or two
// in Latin letters does not change the language, nor does a member's name. In the web app, such a message is answered
// in the page's language.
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
	if heard == say.Unknown && command {
		heard = "" // a command's text may be only names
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
