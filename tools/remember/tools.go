// Package remember holds the tools that save, search and forget.
package remember

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brolly/internal/people/rights"
	"brolly/memory"
	"brolly/tools"
)

const (
	recallHits  = 10
	maxHitChars = 600
)

func (f Service) tools() []tools.Tool {
	return []tools.Tool{
		tools.New(tools.Spec[rememberArgs]{
			Name:        "remember",
			Assess:      f.assessRemember,
			Describe:    f.describeRemember,
			OwnErrors:   true,
			Replayable:  true,
			Run:         f.remember,
			Description: "Save a lasting fact as one self-contained sentence, in their exact words if those will do.",
		}),
		tools.New(tools.Spec[recallArgs]{
			Name:        memory.RecallTool,
			Run:         f.recall,
			Description: "Search saved facts, past conversations and daily logs.",
		}),
		tools.New(tools.Spec[logArgs]{
			Name:        memory.ReadLogTool,
			OwnErrors:   true,
			Deferred:    true,
			Run:         f.readLog,
			Description: "Read the messages of this chat or group for a day or any range of time, whole and in order, with the daily log of what was done. For a report, digest, summary or catch-up.",
		}),
		tools.New(tools.Spec[forgetArgs]{
			Name:     "forget",
			Deferred: true,
			Effect:   tools.Send,
			Describe: func(call tools.Call, args forgetArgs) string {
				return call.Prefs.Lang.Say("describe.forget", args.Words)
			},
			OwnErrors:   true,
			Replayable:  true,
			Run:         f.forget,
			Description: "Ask the person to confirm erasing everything stored that holds some words.",
		}),
	}
}

type rememberArgs struct {
	Text     string `json:"text"`
	Replaces string `json:"replaces,omitempty" jsonschema:"Words of a saved fact that this one outdates"`
}

func (f Service) assessRemember(call tools.Call, args rememberArgs) (tools.Action, error) {
	_, err := f.draft(call.Caller, call.Prefs, args.Text, args.Replaces)
	if call.Owns(args.Text, args.Replaces) {
		return tools.Action{Risk: rights.Local}, err
	}
	return tools.Action{Risk: rights.Lasting}, err
}

func (f Service) describeRemember(call tools.Call, args rememberArgs) string {
	if change, _ := f.draft(call.Caller, call.Prefs, args.Text, args.Replaces); change.Removed.Text != "" {
		return call.Prefs.Lang.Say("describe.replace_fact", args.Text, change.Removed.Full())
	}
	return call.Prefs.Lang.Say("describe.remember", args.Text)
}

func (f Service) remember(_ context.Context, call tools.Call, args rememberArgs) (tools.Result, error) {
	change, receipt, err := f.Remember(call.Caller, call.Prefs, args.Text, args.Replaces)
	result := tools.Result{Text: "Saved.", Own: true, Receipt: receipt, SkipIndex: true}
	if receipt.Undo.Action != "" && change.Removed.Text == "" {
		result.Learned = change.Added.Text
	}
	if change.Removed.Text != "" {
		result.Text = fmt.Sprintf("Saved. The fact was %q and is now %q.", change.Removed.Full(), change.Added.Full())
	}
	return result, err
}

type recallArgs struct {
	Query string `json:"query" jsonschema:"Keywords, names or dates"`
}

func (f Service) recall(ctx context.Context, call tools.Call, args recallArgs) (tools.Result, error) {
	if strings.TrimSpace(args.Query) == "" {
		return tools.Result{Own: true}, errors.New("query is empty; give some keywords, names or dates")
	}
	hits, err := f.Memory.Search(ctx, memory.Query{
		Scope:     call.Caller.Scope,
		Household: call.May(rights.ReadHousehold),
		Text:      args.Query,
		Now:       call.Prefs.Now(),
		Limit:     recallHits,
	})
	// Someone who may not use accounts gets no tool results, since a tool may have returned more than the group
	// was told.
	hits = slices.DeleteFunc(hits, func(hit memory.Hit) bool { return hit.Result && !call.May(rights.UseAccounts) })
	result := tools.Result{Own: true, SkipIndex: true}
	for _, hit := range hits {
		result.Transient = result.Transient || hit.Overheard
		result.Text += hit.Line(maxHitChars) + "\n"
		result.Own = result.Own && hit.Own
	}
	if len(hits) == 0 {
		result.Text = "Nothing matches. Try other words, or the other language."
	}
	return result, err
}

type forgetArgs struct {
	Words string `json:"words" jsonschema:"The fewest words that single it out"`
}

func (f Service) forget(_ context.Context, call tools.Call, args forgetArgs) (tools.Result, error) {
	question, err := f.finder.Ask(call.Caller, call.Prefs.Seat, args.Words)
	return tools.Result{
		Text:      "The person is asked to confirm after your reply. Nothing is erased until they do.",
		Receipt:   question.AsQuestion(),
		Own:       true,
		SkipIndex: true,
	}, err
}
