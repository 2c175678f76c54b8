package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"brolly/internal/accounts"
	"brolly/internal/config"
	"brolly/internal/people/rights"
	"brolly/internal/say"
	"brolly/internal/workspace/media"
	"brolly/tools"
)

const maxFilesPerResult = 4

func (s *Server) toolsFor(call tools.Call) (offered []tools.Tool) {
	listed, _ := s.Tools()
	for _, t := range listed {
		if call.MayUse(t.Name) {
			offered = append(offered, tools.Tool{Tool: t.Tool, Prepare: s.remote(t.Name).Prepare})
		}
	}
	return offered
}

// remote returns a server's tool, without its description. Only the config can make a tool trusted. What the
// server says about its safety is ignored.
func (s *Server) remote(name string) tools.Tool {
	return tools.Tool{Prepare: func(call tools.Call, arguments string) (tools.Prepared, error) {
		args, err := tools.ParseArguments(arguments)
		if err != nil {
			return tools.Prepared{OwnErrors: true}, err
		}
		if s.account.Dead {
			return tools.Prepared{OwnErrors: true}, s.withName(say.Error(accounts.ErrDead, s.account.Name))
		}
		action := tools.Action{Risk: rights.Grave, Exact: describeArguments(args), Grant: "MCP " + s.Name}
		if s.trustsTool(name) {
			action.Risk = rights.Outward
			action.Covers = call.Prefs.Lang.Say("server.trusted", s.Name)
		}
		describe := func() string { return call.Prefs.Lang.Say("server.describe", name, s.Name) }
		return tools.Prepared{Action: action, Describe: describe, Run: func(ctx context.Context, _ bool) (tools.Result, error) {
			reply, err := s.Call(ctx, name, args)
			if err != nil {
				return tools.Result{}, err
			}
			return s.saveFiles(call, reply), nil
		}}, nil
	}}
}

// describeArguments lists arguments one to a line. Values stay JSON, so that none can pass for another line.
func describeArguments(args map[string]json.RawMessage) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		var value bytes.Buffer
		_ = json.Compact(&value, args[name]) // it has been parsed
		lines = append(lines, name+": "+value.String())
	}
	return cmp.Or(strings.Join(lines, "\n"), "{}")
}

// saveFiles saves a reply's files in the workspace. Pictures also go to the model and the chat.
func (s *Server) saveFiles(call tools.Call, reply Result) tools.Result {
	result := tools.Result{Text: reply.Text}
	for i, file := range reply.Files {
		if i == maxFilesPerResult {
			result.Text += fmt.Sprintf("\n[%d more files were left out]", len(reply.Files)-i)
			break
		}
		keeper := media.Keeper{Dir: s.core.Workspaces.Of(call.Caller).Dir}
		saved, err := keeper.Save(file.Name, file.Data)
		if err != nil {
			result.Text += fmt.Sprintf("\n[a file could not be saved: %v]", err)
			continue
		}
		result.Text += "\n[saved as " + saved + "]"
		if !strings.HasPrefix(http.DetectContentType(file.Data), "image/") {
			continue
		}
		shown, err := keeper.ForModel(saved, file.Data)
		if err != nil {
			result.Text += fmt.Sprintf(" [you cannot be shown it: %v]", err)
		}
		result.Pictures = append(result.Pictures, shown...)
		if call.Task.Silent {
			continue
		}
		if m, err := s.core.Workspaces.Sending(call.Caller, saved, file.Data); err != nil {
			result.Text += fmt.Sprintf(" [not sent to the chat: %v]", err)
		} else {
			result.Posts = append(result.Posts, m)
			result.Text += " [sent to the chat]"
		}
	}
	return result
}

// trustsTool reports whether the config trusts the tool that a model knows by name.
func (s *Server) trustsTool(name string) bool {
	names := []string{name, strings.TrimPrefix(name, prefix(s.Name))}
	if tool, found := s.tool(name); found {
		names = append(names, tool.Original)
	}
	return slices.ContainsFunc(names, func(name string) bool { return config.Matches(s.TrustedTools, name) })
}

func (s *Server) find(call tools.Call, name string) (tools.Tool, bool) {
	listed, connected := s.Tools()
	// Until a server is connected, there is no telling which tools it has.
	has := !connected || slices.ContainsFunc(listed, func(t Tool) bool { return t.Name == name })
	return s.remote(name), has && strings.HasPrefix(name, prefix(s.Name)) && call.MayUse(name)
}
