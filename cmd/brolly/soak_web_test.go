package main

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
)

// soakBrowser is a person who has only the web app, over real HTTP. Like the app's script, it repeats each post until
// that is acknowledged.
type soakBrowser struct {
	// Platform is nil, since the web app lacks the rest of it.
	fakechat.Platform
	soak   *soak
	client *http.Client
	// token is what the person's program calls the API with.
	token string
	posts int
	// unsent starts with the post that is tried next.
	unsent []webPost
	// losesAnswer is true if the next acknowledgement is to be lost.
	losesAnswer bool

	// mu guards shown, to which the program adds what it is answered.
	mu    sync.Mutex
	shown []fakechat.Shown
}

type webPost struct {
	path string
	form url.Values
}

var (
	bubblePattern = regexp.MustCompile(`(?s)<div id="([^"]+)" class="bubble(?: failed)?">.*?<div class="words">(.*?)</div>(.*?)<time`)
	choicePattern = regexp.MustCompile(`(?s)<button[^>]* name="data" value="([^"]*)"[^>]*>(.*?)</button>`)
	tagPattern    = regexp.MustCompile(`<[^>]*>`)
)

func withoutTags(page string) string {
	return html.UnescapeString(tagPattern.ReplaceAllString(page, ""))
}

// joinOnWeb has the owner invite somebody, who joins and makes a token.
func (s *soak) joinOnWeb(name string) *soakBrowser {
	jar, err := cookiejar.New(nil)
	must(s.T, err)
	// With a connection for each request, one that was refused is known not to have arrived.
	b := &soakBrowser{soak: s, client: &http.Client{Jar: jar, Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}}
	invitation, err := exec.CommandContext(s.Context(), "brolly", "ask", "/invite", "--home", s.home).Output()
	must(s.T, err)
	_, err = b.submit(webPost{regexp.MustCompile(`/join/\w+`).FindString(string(invitation)), url.Values{"name": {name}}})
	must(s.T, err)
	page, err := b.submit(webPost{"/devices/token", url.Values{"name": {"program"}}})
	must(s.T, err)
	b.token = regexp.MustCompile(`brolly_\w+`).FindString(page)
	return b
}

// request returns an answer's body. Its error is that of the connection, since a refusal fails the soak.
func (b *soakBrowser) request(method, path, body string, header http.Header) (string, error) {
	request, err := http.NewRequestWithContext(b.soak.Context(), method, "http://"+b.soak.listen+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = header
	response, err := b.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		b.soak.Errorf("%s %s %s was answered %s: %.300s", method, path, body, response.Status, answer)
	}
	return string(answer), err
}

func (b *soakBrowser) submit(p webPost) (string, error) {
	return b.request(http.MethodPost, p.path, p.form.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Brolly": {"1"}})
}

func (b *soakBrowser) queue(path string, form url.Values) string {
	b.posts++
	form.Set("id", strconv.Itoa(b.posts))
	b.unsent = append(b.unsent, webPost{path, form})
	return form.Get("id")
}

func (b *soakBrowser) Post(p fakechat.Post) string {
	return b.queue("/chat/send", url.Values{"text": {p.Text}})
}

func (b *soakBrowser) Tap(_ chat.Address, _, messageID, data string) string {
	return b.queue("/chat/tap", url.Values{"message": {messageID}, "data": {data}})
}

// Fail loses an acknowledgement, whatever the fault.
func (b *soakBrowser) Fail(fakechat.Fault) { b.losesAnswer = true }

// Shown sends what is unsent, reads the chat's page if the daemon is up, and returns all that has ever been shown.
func (b *soakBrowser) Shown(chat.Address) []fakechat.Shown {
	for len(b.unsent) > 0 {
		if _, err := b.submit(b.unsent[0]); err != nil || b.losesAnswer {
			b.losesAnswer = false
			break
		}
		b.unsent = b.unsent[1:]
	}
	page, _ := b.request(http.MethodGet, "/chat", "", http.Header{}) // a bubble that is cut short does not match
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, bubble := range bubblePattern.FindAllStringSubmatch(page, -1) {
		m := fakechat.Shown{ID: bubble[1], Text: withoutTags(bubble[2]), At: time.Now()}
		for _, choice := range choicePattern.FindAllStringSubmatch(bubble[3], -1) {
			m.Buttons = append(m.Buttons, chat.Button{Data: html.UnescapeString(choice[1]), Label: withoutTags(choice[2])})
		}
		if !slices.ContainsFunc(b.shown, func(seen fakechat.Shown) bool { return seen.ID == m.ID }) {
			b.shown = append(b.shown, m)
		}
	}
	return slices.Clone(b.shown)
}

// A program adds one of these to what its person is shown, as each of its calls ends.
const callAnswered, callCutOff = "the call was answered", "the call was cut off"

const soakBook = "/api/v1/books/expenses"

func (b *soakBrowser) callAPI(method, path, body string) (string, error) {
	return b.request(method, path, body, http.Header{"Authorization": {"Bearer " + b.token}})
}

var contentPattern = regexp.MustCompile(`"content": ?("(?:[^"\\]|\\.)*")`)

// calls makes a call in the background, so that a kill can cut it off. Only one that could not connect is repeated.
func (b *soakBrowser) calls(m mark, path, body string) func() {
	call := func() {
		answer, err := b.callAPI(http.MethodPost, path, body)
		for isRefused(err) && b.soak.Context().Err() == nil {
			time.Sleep(20 * time.Millisecond)
			answer, err = b.callAPI(http.MethodPost, path, body)
		}
		ending := callAnswered
		if err != nil {
			ending, answer = callCutOff, ""
			b.soak.locked(func() { b.soak.actions[m].cutOff = time.Now() })
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		// A question goes to the chat as well, and is counted there.
		if reply := contentPattern.FindStringSubmatch(answer); reply != nil && m.kind() != programApproval {
			text, _ := strconv.Unquote(reply[1]) // without its text, the action counts as unanswered
			b.shown = append(b.shown, fakechat.Shown{Text: text, At: time.Now()})
		}
		b.shown = append(b.shown, fakechat.Shown{Text: ending, At: time.Now()})
	}
	return func() { b.soak.programs.Go(call) }
}

func isRefused(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && failure.Op == "dial"
}

// planCall returns the script of an action that a program takes.
func (s *soak) planCall(a *actor, m mark) []step {
	ended := pattern("%s|%s", callAnswered, callCutOff)
	switch m.kind() {
	case programReminder:
		return []step{{do: a.program.calls(m, "/api/v1/jobs", fmt.Sprintf(`{"when":"in 2s","text":"%s"}`, m)), await: ended},
			{do: func() {}, await: pattern("%s|%s", said("reminder.due", m), callCutOff)}}
	case programEntry:
		return []step{{do: a.program.calls(m, soakBook, fmt.Sprintf(`{"amount":"1","note":"%s"}`, m)), await: ended}}
	}
	// A reply that misses the program goes to the chat, ahead of the reply to the person's next message.
	next := s.newMark(a, plainMessage)
	message := fmt.Sprintf(`{"messages":[{"role":"user","content":%q}]}`, a.please(m))
	ask := step{do: a.program.calls(m, "/v1/chat/completions", message), await: ended}
	if m.kind() == programApproval {
		ask.then = func() { a.script = slices.Insert(a.script, 1, s.allowInChat(a, m)...) }
	}
	return []step{ask, {do: a.says("", a.please(next)), await: done(next)}}
}

// allowInChat returns the steps that answer a program's question. If a kill cut its call off, nobody does.
func (s *soak) allowInChat(a *actor, m mark) (script []step) {
	allow := func() {
		s.locked(func() { setOnce(&s.actions[m].approved) })
		a.taps("", "approval.allow")()
	}
	s.locked(func() {
		if s.actions[m].cutOff.IsZero() {
			script = []step{{do: func() {}, await: question("echo", m)}, {do: allow, await: done(m)}}
		}
	})
	return script
}

// readThroughWeb notes what only the running daemon can show: the last bubbles, and each program's entries.
func (s *soak) readThroughWeb() {
	for _, a := range s.actors {
		a.app.Shown(a.at)
		if a.program != nil {
			entries, err := a.program.callAPI(http.MethodGet, soakBook, "")
			must(s.T, err)
			s.locked(func() { s.noteEffect(entries, effect{chat: a.at}) })
		}
	}
}
