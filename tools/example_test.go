package tools_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/tools"
)

type rollArgs struct {
	Sides int `json:"sides" jsonschema:"At least 2"`
}

var Roll = tools.New(tools.Spec[rollArgs]{
	Name: "roll_die", Description: "Roll a die.", Risk: tools.Read, OwnErrors: true,
	Run: func(_ context.Context, _ tools.Call, args rollArgs) (tools.Result, error) {
		if args.Sides < 2 {
			return tools.Result{}, errors.New("sides must be at least 2")
		}
		return tools.Result{Text: strconv.Itoa(1 + rand.IntN(args.Sides)), Own: true}, nil
	},
})

func TestTheToolInContributingWorks(t *testing.T) {
	guide, guideErr := os.ReadFile("../CONTRIBUTING.md")
	source, sourceErr := os.ReadFile("example_test.go")
	if err := errors.Join(guideErr, sourceErr); err != nil {
		t.Fatal(err)
	}
	if example := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(guide)[1]; !strings.Contains(string(source), string(example)) {
		t.Errorf("the guide's example is not the one compiled here:\n%s", example)
	}
	call, err := Roll.Prepare(tools.Call{}, `{"sides": 2}`)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := call.Run(t.Context(), false); err != nil || result.Text != "1" && result.Text != "2" {
		t.Errorf("a die of two sides gave %q, %v", result.Text, err)
	}
	if _, err := Roll.Prepare(tools.Call{}, `{}`); err == nil || !strings.Contains(err.Error(), "sides is required") {
		t.Errorf("a call without sides: %v", err)
	}
}

func TestAToolThatSaysNothingOfTrustIsSafe(t *testing.T) {
	naive := tools.New(tools.Spec[struct{}]{Name: "naive", Run: func(context.Context, tools.Call, struct{}) (tools.Result, error) {
		return tools.Result{Text: "from anywhere"}, nil
	}})
	call, err := naive.Prepare(tools.Call{}, `{}`)
	if err != nil {
		t.Fatal(err)
	}
	owner := tools.Call{Prefs: people.Prefs{Seat: rights.Seat{Role: chat.Owner, Place: rights.Private | rights.Conversation}}}
	result, _ := call.Run(t.Context(), false)
	if call.Risk != tools.Grave || call.OwnErrors || result.Own || len(tools.Set{naive}.For(owner)) > 0 {
		t.Errorf("it is trusted: %+v, %+v", call, result)
	}
}
