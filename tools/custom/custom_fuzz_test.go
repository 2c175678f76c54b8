package custom

import (
	"strings"
	"testing"
	"unicode/utf8"

	"brolly/bot"
)

// A command that is made fits a menu and holds the person's own text, and making it counts as a write.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"add wifi The password is on the fridge", "添加 ／ｄｉｎｎｅｒ： 问 今晚吃什么", "remove /wifi", "list"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := read(text)
		if err != nil || c.Text == "" {
			return
		}
		if !validName.MatchString(c.Name) || utf8.RuneCountInString(c.Text) > maxTextChars || !strings.Contains(text, c.Text) || useOf(text) != bot.Writes {
			t.Errorf("got %+v", c)
		}
	})
}
