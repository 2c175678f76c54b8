package tools_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/tools"
)

// mottos holds each chat's motto.
var mottos = store.NewTable[string]("mottos")

func init() {
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("motto"))
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("get_motto"))
}

// Motto is the operation. It replaces the chat's motto, if it is given one, and returns it.
func Motto(tx *store.Tx, by chat.Caller, replacement string) string {
	if replacement != "" {
		mottos.Put(tx, by.Scope, "", replacement)
	}
	motto, _ := mottos.Get(tx, by.Scope, "")
	return motto
}

func Feature(core tools.Core) tools.Feature {
	return tools.Feature{
		Commands: []bot.Command{{Name: "motto", About: "motto.help", Run: func(r *bot.Request) error {
			return r.Report(func(tx *store.Tx) []string { return []string{r.Lang.Say("motto.is", Motto(tx, r.Caller, r.Text))} })
		}}},
		Tools: []tools.Tool{tools.New(tools.Spec[struct{}]{
			Name: "get_motto", Description: "Read the chat's motto.", Deferred: true,
			Run: func(_ context.Context, call tools.Call, _ struct{}) (tools.Result, error) {
				motto, err := store.Read(core.DB, func(tx *store.Tx) string { return Motto(tx, call.Caller, "") })
				return tools.Result{Text: motto}, err
			},
		})},
		Data: []memory.Data{memory.TextData(mottos, "motto.md", func(motto string) string { return motto })},
	}
}

func TestTheFeatureInContributingWorks(t *testing.T) {
	guide, guideErr := os.ReadFile("../CONTRIBUTING.md")
	source, sourceErr := os.ReadFile("example_test.go")
	db, err := store.Open(store.Path(t.TempDir()), 0)
	if err := errors.Join(guideErr, sourceErr, err); err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if example := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(guide)[1]; !strings.Contains(string(source), string(example)) {
		t.Errorf("the guide's example is not the one compiled here:\n%s", example)
	}
	feature := Feature(tools.Core{DB: db})
	box, data := tools.NewBox([]tools.Feature{feature}), feature.Data[0]
	run := func(name, arguments string) tools.Result {
		tool, _ := box.Find(owner, name)
		call, err := tool.Prepare(owner, arguments)
		result, runErr := call.Run(t.Context(), false)
		if err != nil || runErr != nil {
			t.Fatal(err, runErr)
		}
		return result
	}
	if o := box.Offer(owner); len(o.Listed) != 1 || o.Listed[0].Name != "search_tools" || !strings.Contains(o.Guide, "get_motto") {
		t.Errorf("a deferred tool is offered as %v and %q", o.Listed, o.Guide)
	}
	if found := run("search_tools", `{"query":"motto"}`).Found; !slices.Equal(found, []string{"get_motto"}) {
		t.Errorf("the search found %v", found)
	}
	target := memory.Target{Scope: scope.Owner, Holds: func(text string) bool { return strings.Contains(text, "dry") }}
	_ = db.Write(func(tx *store.Tx) {
		Motto(tx, owner.Caller, "Stay dry")
		if len(data.Match(tx, target)) != 1 || data.Export(tx, scope.Owner)[0].Text != "- Stay dry\n" {
			t.Error("the motto is not matched or not exported")
		}
	})
	before := run("get_motto", `{}`).Text
	_ = db.Write(func(tx *store.Tx) { data.Forget(tx, target) })
	if after := run("get_motto", `{}`).Text; before != "Stay dry" || after != "" {
		t.Errorf("the motto was %q, and after /forget %q", before, after)
	}
}

var owner = tools.Call{
	Caller: chat.Caller{Scope: scope.Owner},
	Prefs:  people.Prefs{Seat: rights.Seat{Role: chat.Owner, Place: rights.Private | rights.Conversation}},
}

func TestAToolIsUntrustedByDefault(t *testing.T) {
	naive := tools.New(tools.Spec[struct{}]{Name: "naive", Run: func(context.Context, tools.Call, struct{}) (tools.Result, error) {
		return tools.Result{Text: "from anywhere"}, nil
	}})
	call, err := naive.Prepare(tools.Call{}, `{}`)
	if err != nil {
		t.Fatal(err)
	}
	result, _ := call.Run(t.Context(), false)
	_, callable := tools.NewBox([]tools.Feature{{Tools: []tools.Tool{naive}}}).Find(owner, "naive")
	if call.Risk != rights.Grave || call.OwnErrors || result.Own || callable {
		t.Errorf("it is trusted: %+v, %+v", call, result)
	}
}
