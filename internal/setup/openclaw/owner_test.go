package openclaw

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	twoOnTelegram = `channels:{telegram:{allowFrom:[1,"tg:2"]}}`
	twoOnDiscord  = `channels:{discord:{allowFrom:["<@3>","user:4"]}}`
	oneOnEach     = `channels:{telegram:{allowFrom:[1]},discord:{allowFrom:[3]}}`
	linkedPeople  = `session:{identityLinks:{me:["telegram:1","discord:3"]}},`
)

func naming(owners string) string { return `commands:{ownerAllowFrom:[` + owners + `]},` }

// plan plans the import of some settings and jobs into a new home.
func plan(t *testing.T, o Options, settings, jobs string) (*Import, error) {
	t.Helper()
	o.Dir, o.Home, o.HostZone = t.TempDir(), t.TempDir(), "UTC"
	o.JobsFile = filepath.Join(o.Dir, "jobs.json")
	for name, content := range map[string]string{"openclaw.json": "{" + settings + "}", "jobs.json": "[" + jobs + "]"} {
		if err := os.WriteFile(filepath.Join(o.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Plan(o)
}

// roles words each platform's owner and members, Telegram's first.
func roles(im *Import) string {
	t, d := im.cfg.Channel("telegram"), im.cfg.Channel("discord")
	return fmt.Sprintf("%s%v %s%v", t.Owner, t.Allow, d.Owner, d.Allow)
}

func TestTheNamedOwnerIsFoundHoweverTheIDIsSpelt(t *testing.T) {
	const both = `channels:{telegram:{allowFrom:[1,2]},discord:{allowFrom:[3,4]}}`
	for want, spellings := range map[string][]string{
		"2[1] [3 4]": {`2`, `"2"`, `"telegram:2"`, `"tg:2"`, `" Telegram : 2 "`, `"TG:2"`, `"user:2"`, `"telegram:user:2"`, `"tg:2",2,"*"`},
		"[1 2] 4[3]": {`4`, `"discord:4"`, `"user:4"`, `"<@4>"`, `"<@!4>"`, `"Discord:User:4"`, `"discord:<@4>"`},
	} {
		for _, spelling := range spellings {
			im, err := plan(t, Options{}, naming(spelling)+both, "")
			if err != nil {
				t.Fatal(err)
			}
			if got := roles(im); got != want {
				t.Errorf("%s: got %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestNobodyBecomesTheOwnerByAGuess(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		owners   []string
		want     string
		asked    []string
	}{
		"the only person":            {`channels:{telegram:{allowFrom:[1,"tg:1","*"]}}`, nil, "1[] []", nil},
		"two people":                 {twoOnTelegram, nil, "[1 2] []", []string{"telegram"}},
		"an id and a handle":         {`channels:{telegram:{allowFrom:["@me",2]}}`, nil, "[2] []", []string{"telegram"}},
		"two named":                  {naming(`3,4`) + twoOnDiscord, nil, "[] [3 4]", []string{"discord"}},
		"named by a handle":          {naming(`"telegram:@me"`) + `channels:{telegram:{allowFrom:[2]}}`, nil, "[2] []", []string{"telegram"}},
		"named and not listed":       {naming(`9`) + twoOnTelegram, nil, "9[1 2] []", nil},
		"a long id, not listed":      {naming(`12345678901234567`) + oneOnEach, nil, "[1] 12345678901234567[3]", []string{"telegram"}},
		"named on another channel":   {naming(`1555`) + `channels:{whatsapp:{allowFrom:["+1555"]},telegram:{allowFrom:[2]}}`, nil, "[2] []", []string{"telegram"}},
		"named on one platform":      {naming(`"tg:1"`) + oneOnEach, nil, "1[] [3]", []string{"discord"}},
		"one on each platform":       {oneOnEach, nil, "[1] [3]", []string{"discord", "telegram"}},
		"one person on both":         {linkedPeople + oneOnEach, nil, "1[] 3[]", nil},
		"named, and linked":          {naming(`"tg:1"`) + linkedPeople + `channels:{telegram:{},discord:{allowFrom:[4,3]}}`, nil, "1[] 3[4]", nil},
		"chosen":                     {twoOnTelegram, []string{"2"}, "2[1] []", nil},
		"chosen over the named":      {naming(`1`) + twoOnTelegram, []string{"tg:2"}, "2[1] []", nil},
		"chosen, and not the listed": {oneOnEach, []string{"telegram:9"}, "9[1] [3]", []string{"discord"}},
		"none on one platform":       {naming(`1`) + oneOnEach, []string{"discord:none"}, "1[] [3]", nil},
		"none elsewhere":             {oneOnEach, []string{"none", "3"}, "[1] 3[]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			var asked []string
			later := func(platform string, _ []string) (string, error) {
				asked = append(asked, platform)
				return "", nil
			}
			im, err := plan(t, Options{Owners: c.owners, AskOwner: later}, c.settings, "")
			if err != nil {
				t.Fatal(err)
			}
			advice := strings.Count(strings.Join(im.Notes, "\n"), "--owner ID")
			if got := roles(im); got != c.want || !slices.Equal(asked, c.asked) || advice != len(c.asked) {
				t.Errorf("got %s after asking about %v, with the notes %q", got, asked, im.Notes)
			}
		})
	}
}

func TestAnOwnerWhoCannotBeIsRefused(t *testing.T) {
	for want, owners := range map[string][]string{"numeric id": {"@me"}, "no discord channel": {"discord:3"}, "two people": {"1", "2"}} {
		if _, err := plan(t, Options{Owners: owners}, twoOnTelegram, ""); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %q", owners, err, want)
		}
	}
}

func TestAJobGoesToThePersonWhomItWasFor(t *testing.T) {
	const people = `channels:{telegram:{botToken:"1:a",allowFrom:[1,2]},discord:{allowFrom:[3,4]}}`
	for fields, want := range map[string]string{
		`delivery:{channel:"telegram",to:" TG: 2"}`:                   "telegram:2",
		`delivery:{to:"<@!4>"}`:                                       "discord:4",
		`sessionKey:"agent:main:telegram:direct:2"`:                   "telegram:2",
		`sessionKey:"agent:main:discord:work:dm:4"`:                   "discord:4",
		`sessionKey:"agent:main:direct:2"`:                            "telegram:2",
		`sessionKey:"agent:main:telegram:group:-5:topic:7"`:           "telegram:-5/7",
		`sessionKey:"agent:main:telegram:direct:2",delivery:{to:"1"}`: "telegram:1",
		`sessionKey:"agent:main:main"`:                                ":",
	} {
		job := `{schedule:{everyMs:3600000},payload:{text:"water"},` + fields + `}`
		im, err := plan(t, Options{Owners: []string{"1", "3"}}, people, job)
		if err != nil || len(im.Jobs) != 1 || im.Jobs[0].To.String() != want || im.Jobs[0].Paused {
			t.Fatalf("%s: got %+v, %v, want %s", fields, im, err, want)
		}
		im, err = plan(t, Options{}, people, job)
		if forOwner := want == ":"; err != nil || (len(im.Jobs) == 1) != forOwner {
			t.Errorf("%s, with no owner: got %+v, %v", fields, im, err)
		}
	}
}
