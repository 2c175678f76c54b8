// Package delegate holds the tool that hands work to a sub-agent.
package delegate

import (
	"errors"
	"strings"

	"brolly/internal/config"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/tools"
)

type arguments struct {
	Task  string `json:"task"`
	Agent string `json:"agent,omitempty"`
}

func init() { rights.Allow(rights.AnyoneInChat, rights.Local, rights.Tool("delegate")) }

// Feature is the tool delegate. It has no Run, since the agent carries out its Subtask.
func Feature(core tools.Core) tools.Feature {
	cfg := core.Config
	about := "Hand a large piece of work to a sub-agent, which sees only task. Calls in one step run side by side."
	names := []string{config.DefaultAgent}
	for _, a := range cfg.Agents {
		about += "\nagent " + a.Name + ": " + plaintext.Line(a.Description, 200)
		names = append(names, a.Name)
	}
	return tools.Feature{Tools: []tools.Tool{tools.New(tools.Spec[arguments]{
		Name:        "delegate",
		Deferred:    true,
		Description: about,
		OwnErrors:   true,
		Describe: func(call tools.Call, args arguments) string {
			if agent, named := cfg.Agent(args.Agent); named && agent.Name != "" {
				return call.Prefs.Lang.Say("delegate.to_agent", agent.Name)
			}
			return call.Prefs.Lang.Say("delegate.to_helper")
		},
		Assess: func(_ tools.Call, args arguments) (tools.Action, error) {
			agent, known := cfg.Agent(args.Agent)
			switch {
			case strings.TrimSpace(args.Task) == "":
				return tools.Action{}, errors.New("task is empty; say what to do, with all that the sub-agent needs to know")
			case !known && args.Agent != "" && args.Agent != config.DefaultAgent:
				return tools.Action{}, say.Error("agent.unknown", args.Agent, say.List(names))
			}
			return tools.Action{
				Effect:  tools.SubAgent,
				Exact:   args.Task,
				Subtask: &queue.Task{Title: plaintext.Line(args.Task, 60), Prompt: args.Task, Agent: agent.Name},
			}, nil
		},
	})}}
}
