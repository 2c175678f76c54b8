package daemon_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"brolly/internal/webapp"
)

// mostLines keeps a script within what one person may send at once.
const mostLines = 30

// survived checks that no handler panicked, and that no phrase was given the wrong arguments.
func (w *world) survived(input, output string) {
	w.Helper()
	if !strings.Contains(input, "panic") {
		w.has(w.log.String(), "!panic")
	}
	if !strings.Contains(input, "%") {
		w.has(output, "!%!")
	}
}

// A member sends each line of a script, in private or in a group.
func FuzzCommands(f *testing.F) {
	f.Add(false, "/remind every weekday 9:00 until March tea\n/reminders move 1 10:00\n/reminders pause 1 for 2 weeks\n/reminders history last month\n"+
		"/checkin daily 8:00 Weight? | weight | kg\n/brief 7:30 Shanghai with list shopping\n/travel Tokyo until Friday\n/watch rain Shanghai every 3h\n/watch edit 4 daily")
	f.Add(false, "/list 购物：鸡蛋，牛奶\n/list shopping done 鸡蛋\n/records 支出 昨天 35.5 午饭 #餐饮\n/records 支出 预算 3000\n/remember I like tea\n/memory drop tea\n"+
		"/name me Bo, 小波\n/tell owner hello\n/quiet 晚上11点到早上7点\n/holidays CN\n/usage 7\n/log yesterday\n/help time zones\n/fallback off\n/free 1h tomorrow\n/undo")
	f.Add(true, "/poll Lunch? | Pizza | Noodles\n/poll vote Pizza\n/signup 周六羽毛球，限8人\n/standup every weekday 9:30 until 10:00\n/rota every Monday 8:00 bins @ann @bo\n"+
		"/rota skip @bo next week\n/records trip 90 dinner split Ann 2, Bo 1\n/records trip settle\n/command add wifi ask hello\n/catchup 3h\n/1")
	f.Fuzz(func(t *testing.T, inGroup bool, script string) {
		tellOn(t, "telegram", func(w *world) {
			sender := w.member
			if inGroup {
				_, sender, _ = w.group("")
			}
			lines := strings.Split(strings.ToValidUTF8(script, "?"), "\n")
			for _, line := range lines[:min(len(lines), mostLines)] {
				w.survived(script, sender.ask(line))
			}
		})
	})
}

// postPaths returns the path of each route that takes a body from such a visitor.
func (w *world) postPaths(access webapp.Access) (paths []string) {
	for _, route := range w.daemon.Current().App.Routes {
		if path, posts := strings.CutPrefix(route.Pattern, "POST "); posts && route.Access == access {
			paths = append(paths, wildcard.ReplaceAllString(path, "things"))
		}
	}
	return paths
}

// Each line is sent to every route of the API, which answers in JSON and never with a server's error.
func FuzzAPIBodies(f *testing.F) {
	f.Add(`{"when":"every day 9:00","text":"tea","kind":"reminder","timezone":"Asia/Tokyo","nag":true}` + "\n" + `{"items":["eggs"],"done":[]}` + "\n" + `{"text":"I like tea"}`)
	f.Add(`{"amount":12.5e1,"unit":"kg","at":"1999-12-01T12:00:00+08:00"}` + "\n" + `{"messages":[{"role":"user","content":[{"type":"text","text":"/list"}]}]}`)
	f.Fuzz(func(t *testing.T, bodies string) {
		tellOn(t, "telegram", func(w *world) {
			client := w.member.program()
			for _, body := range strings.SplitN(bodies, "\n", mostLines) {
				for _, path := range w.postPaths(webapp.Program) {
					got := client.send(client.request(http.MethodPost, path, "application/json", strings.NewReader(body)))
					streamed := got.Header.Get("Content-Type") == "text/event-stream"
					if got.Status >= http.StatusInternalServerError || !streamed && !json.Valid([]byte(got.HTML)) {
						w.Errorf("%s answered %d: %s", path, got.Status, got.HTML)
					}
					w.survived(body, got.HTML)
				}
			}
		}, "http", withApp)
	})
}

// The same fields go to each of a member's forms and pages. None breaks, and none shows a field as HTML.
func FuzzWebForms(f *testing.F) {
	const tag = "<blink>"
	f.Add("name=shopping&text=<blink>+5&when=in+10m&kind=reminder&id=1&do=add&q=tea&before=2&period=last+month&path=a/b&setting=tz&date=2000-01-01&category=food")
	f.Fuzz(func(t *testing.T, form string) {
		fields, _ := url.ParseQuery(form) // the fields that can be read are enough
		tellOn(t, "telegram", func(w *world) {
			b := w.member.signIn()
			check := func(got answer) {
				w.has(got.HTML, "!"+tag)
				w.survived(form, got.Text)
			}
			for _, path := range slices.DeleteFunc(w.postPaths(webapp.Person), func(path string) bool { return path == "/devices/end" }) {
				check(b.send(b.request(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(fields.Encode()))))
			}
			for _, route := range w.daemon.Current().App.Routes {
				if path, gets := strings.CutPrefix(route.Pattern, "GET "); gets && route.Access == webapp.Person && !wildcard.MatchString(path) {
					check(visit{method: http.MethodGet, path: path + "?" + fields.Encode()}.by(b))
				}
			}
		}, "http", withApp)
	})
}
