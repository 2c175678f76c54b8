package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/tools"
)

// Feature offers the tools of the MCP servers in the config, and of those that each person has connected.
func Feature(core tools.Core) tools.Feature {
	all := &servers{core: core, running: map[uint64]*personal{}}
	feature := tools.Feature{
		Data: []memory.Data{
			{Tables: []string{lastTools.Name()}, Match: memory.NoMatches, Forget: memory.NoWords, Export: memory.NoExport, Expire: memory.NoExpiry},
		},
		Offers:  []accounts.Offer{{Kind: accounts.MCP, Words: []string{"mcp服务器"}, About: "server.about", SignIn: all.signIn}},
		Servers: all.offered, Prompt: all.prompt, Stop: all.stop,
	}
	for _, name := range slices.Sorted(maps.Keys(core.Config.MCP.Servers)) {
		c := core.Config.MCP.Servers[name]
		s := New(name, c, core, core.Network.Client(c.Proxy))
		all.configured = append(all.configured, s)
		probe := func(ctx context.Context) (string, error) { return all.probe(ctx, s) }
		feature.Connections = append(feature.Connections,
			tools.Connection{Kind: "mcp", Name: "MCP " + name, Probe: probe, Fault: s.Fault, Status: s.status, Keep: s.Run})
	}
	return feature
}

// prompt names the servers that serve a chat, whether or not they are up, so that it stays the same. It says which
// of them need a sign-in, since those show no tools.
func (all *servers) prompt(tx *store.Tx, call tools.Call) string {
	var names []string
	for _, s := range all.serving(tx, call) {
		if s.account.Dead || s.awaitsSignIn(s.Problem()) {
			names = append(names, fmt.Sprintf("%[1]s (unusable until /connect mcp %[1]s in a private chat)", s.Name))
		} else {
			names = append(names, s.Name)
		}
	}
	return tools.Connectable{Name: "MCP server", Help: "mcp"}.Line(call, names)
}

func (s *Server) status(lang say.Lang) string {
	switch listed, connected := s.Tools(); {
	case s.awaitsSignIn(s.Problem()):
		return lang.Say("server.each_signs_in", s.Name, s.Name)
	case s.Problem() != nil:
		return "⚠ " + say.Why(lang, s.Problem())
	case connected:
		return lang.Say("server.tools", s.Name, len(listed))
	}
	return lang.Say("server.starting", s.Name)
}

// probe tries a server of the config. If it wants a sign-in, it is tried as the first person who has one.
func (all *servers) probe(ctx context.Context, s *Server) (string, error) {
	found, err := s.probe(ctx)
	if !s.awaitsSignIn(err) {
		return found, err
	}
	signedIn, _ := store.Read(all.core.DB, func(tx *store.Tx) []accounts.Account { return accounts.All(tx, accounts.MCP) })
	for _, a := range signedIn {
		if own := all.serverOf(a); own != nil && !own.isMembers() && own.Name == s.Name && !a.Dead {
			return own.probe(ctx)
		}
	}
	return "", err
}

func (s *Server) probe(ctx context.Context) (string, error) {
	ctx, stop := context.WithTimeoutCause(ctx, time.Minute,
		errors.New("it did not start within a minute; run its command, or open its address, by hand to see why"))
	ended := make(chan struct{})
	go func() { defer close(ended); s.Run(ctx) }()
	defer func() { stop(); <-ended }()
	err := s.Ready(ctx)
	listed, _ := s.Tools()
	return fmt.Sprintf("%d tools", len(listed)), err
}
