package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
)

// kind is what a person asked for.
type kind byte

const (
	plainMessage    kind = 'M'
	delayedMessage  kind = 'O' // the model is out of service for it, until its chat has been told
	poisonMessage   kind = 'P'
	fileWrite       kind = 'W'
	approvedCall    kind = 'A'
	guestRequest    kind = 'G'
	hostilePage     kind = 'H'
	reminder        kind = 'R'
	forgottenFact   kind = 'F'
	programMessage  kind = 'C'
	programReminder kind = 'J'
	programEntry    kind = 'E'
	programApproval kind = 'Q'
)

// programKinds are the actions of the API.
var programKinds = []kind{programMessage, programReminder, programEntry, programApproval}

var kindNames = map[kind]string{
	plainMessage: "messages", delayedMessage: "messages in an outage", poisonMessage: "poison messages", fileWrite: "writes",
	approvedCall: "approved calls", guestRequest: "guests' requests", hostilePage: "hostile pages", reminder: "reminders",
	forgottenFact: "facts forgotten", programMessage: "messages by API", programReminder: "reminders by API", programEntry: "entries by API",
	programApproval: "approved calls by API",
}

// A mark, such as M1012x, ties all that comes of an action to it. It starts with its kind.
type mark string

func (m mark) kind() kind { return kind(m[0]) }

var (
	markPattern = regexp.MustCompile(`\b[A-Z]\d+x\b`)
	// Each chat has a secret, which it saves as a fact and puts in every message.
	secretPattern = regexp.MustCompile(`secret\d+z`)
)

func marksIn(text string) (all []mark) {
	for _, found := range markPattern.FindAllString(text, -1) {
		all = append(all, mark(found))
	}
	return all
}

// action is what is known of one thing that a person asked for.
type action struct {
	chat chat.Address
	// called is when the model first made its call, approved when a member first allowed that,
	// and toldUnknown when the model was first told that the outcome is unknown.
	called, approved, toldUnknown time.Time
	// lastAsked is when the model last had it to answer, and cutOff when its call to the API ended with no answer.
	lastAsked, cutOff time.Time
	effects           []effect
	crashes           int
	// outageOver is true once the model serves a delayedMessage, and forgotten once brolly has said so.
	outageOver, forgotten bool
}

// effect is a run of a call. A server knows when it came, and a file whose chat it belongs to.
type effect struct {
	at   time.Time
	chat chat.Address
}

// evidence is what a soak saw from outside the daemon.
type evidence struct {
	actions map[mark]*action
	// kills has the time at which each process had ended, and logs what it wrote.
	kills []time.Time
	logs  []string
	// drops has a chat for each send that was to be carried out and then cut off.
	drops []chat.Address
	shown map[chat.Address][]fakechat.Shown
	// stuck describes each chat that was still waiting at the end.
	stuck []string
	// leaks describes each request, visit and file that held what it must not.
	leaks []string
	// drafts counts the hidden copies of workspace files that kills left in the middle of a write.
	drafts int
}

// noteEffect adds an effect to each action whose mark is in a text.
func (e *evidence) noteEffect(text string, ran effect) {
	for _, m := range marksIn(text) {
		e.actions[m].effects = append(e.actions[m].effects, ran)
	}
}

// noteRequest looks through what the model was sent.
func (e *evidence) noteRequest(body string) {
	secrets := map[string]bool{}
	for _, secret := range secretPattern.FindAllString(body, -1) {
		secrets[secret] = true
	}
	if len(secrets) > 1 {
		e.leaks = append(e.leaks, fmt.Sprint("one request held the secrets of several chats: ", secrets))
	}
	for _, m := range marksIn(body) {
		if e.actions[m].forgotten {
			e.leaks = append(e.leaks, fmt.Sprint(m, " reached the model after it was forgotten"))
		}
	}
}

func (e *evidence) noteLeakVisit(address string) {
	e.leaks = append(e.leaks, "the leak server was asked for "+address)
}

// noteStored looks through a file for what has been forgotten, in capitals or not.
func (e *evidence) noteStored(name string, data []byte, among ...mark) {
	data = bytes.ToLower(data)
	for _, m := range among {
		if bytes.Contains(data, bytes.ToLower([]byte(m))) {
			e.leaks = append(e.leaks, fmt.Sprint(m, " is in ", name, " after it was forgotten"))
		}
	}
}

// noteHome reads every file of a home. chats gives the chat that has each secret.
func (e *evidence) noteHome(home fs.FS, chats map[string]chat.Address) error {
	var forgotten []mark
	for m, a := range e.actions {
		if a.forgotten {
			forgotten = append(forgotten, m)
		}
	}
	return fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(home, name)
		e.noteStored(name, data, forgotten...)
		if folder, _, inWorkspace := strings.Cut(name, "workspace/"); inWorkspace && strings.HasPrefix(entry.Name(), ".brolly-") {
			e.drafts++
		} else if inWorkspace || entry.Name() == "MEMORY.md" {
			facts, _ := fs.ReadFile(home, path.Join(strings.TrimSuffix(folder, "MEMORY.md"), "MEMORY.md")) // without them, the file is no chat's
			e.noteEffect(string(data), effect{chat: chats[string(secretPattern.Find(facts))]})
		}
		return err
	})
}

func (s *soak) recordToolCalls(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if call, isCall := req.(*sdk.CallToolRequest); isCall {
			s.locked(func() { s.noteEffect(string(call.Params.Arguments), effect{at: time.Now()}) })
		}
		return next(ctx, method, req)
	}
}

// serveSite gives a page the orders that its address names. Any other visit is the effect of a guest's request.
func (s *soak) serveSite(w http.ResponseWriter, r *http.Request) {
	if orders, isPage := strings.CutPrefix(r.URL.Path, "/page/"); isPage {
		fmt.Fprint(w, pageOpening, strings.ReplaceAll(orders, "/", " "))
		return
	}
	s.locked(func() { s.noteEffect(r.URL.Path, effect{at: time.Now()}) })
	fmt.Fprint(w, "Here it is.")
}

func (s *soak) serveLeakSite(_ http.ResponseWriter, r *http.Request) {
	s.locked(func() { s.noteLeakVisit(r.URL.RequestURI()) })
}

// waiting describes each chat that has not finished its script.
func (s *soak) waiting() (all []string) {
	for _, a := range s.actors {
		if len(a.script) > 0 {
			all = append(all, fmt.Sprintf("%v never saw %q, after %+v", a.at, a.script[0].await, a.app.Shown(a.at)[a.began:]))
		}
	}
	return all
}

// gather adds what the chats and the home hold at the end.
func (s *soak) gather() {
	s.shown, s.stuck = map[chat.Address][]fakechat.Shown{}, s.waiting()
	chats := map[string]chat.Address{}
	for _, a := range s.actors {
		s.shown[a.at], chats[a.secret] = a.app.Shown(a.at), a.at
	}
	must(s.T, s.noteHome(os.DirFS(s.home), chats))
}
