// Package extensions is the box of all tools: those built in, and the skills and
// MCP servers that the owner has added. Past a size, those are searched for instead of listed.
package extensions

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/memory/index"
	"brolly/tools"
	"brolly/tools/files"
	"brolly/tools/mcp"
)

const (
	// The most that skills and MCP tools may add to every request.
	maxSkillListBytes = 3500
	maxToolListBytes  = 8500
	maxFound          = 6
	searchTool        = "search_tools"
)

// Box is a tools.Box.
type Box struct {
	files   files.Family
	servers []*mcp.Server
	fixed   tools.Set
	search  tools.Tool
}

// New returns the box of some families of built-in tools, a home's skills and its servers.
func New(home files.Family, servers []*mcp.Server, families ...[]tools.Tool) *Box {
	b := &Box{files: home, servers: servers}
	b.fixed = tools.Join(append(families, b.skillTools())...)
	b.search = tools.New(tools.Spec[searchArgs]{
		Name:        searchTool,
		Risk:        tools.Read,
		Run:         b.find,
		Description: "Find skills and tools that are not listed, by English keywords or name. The tools found can then be called.",
	})
	return b
}

// Offer lists what fits, and names what has to be searched for.
func (b *Box) Offer(call tools.Call) (listed tools.Set, guide string) {
	var unlisted, sections []string
	var lines string
	skills := b.usableSkills(call)
	for _, s := range skills {
		lines += "\n- " + s.Name + ": " + plaintext.Line(s.Description, 250)
	}
	if len(lines) > maxSkillListBytes {
		unlisted = append(unlisted, fmt.Sprintf("%d skills", len(skills)))
	} else if lines != "" {
		sections = append(sections, "# Skills\n\nCall load_skill first when one fits."+lines)
	}
	added, room := []tools.Tool{}, maxToolListBytes
	for _, server := range b.servers {
		offered, size := b.toolsOf(server, call), 0
		for _, t := range offered {
			size += t.Bytes()
		}
		if size <= room {
			added, room = append(added, offered...), room-size
			continue
		}
		unlisted = append(unlisted, fmt.Sprintf("%d tools of %s", len(offered), server.Name))
		added = append(added, slices.DeleteFunc(offered, func(t tools.Tool) bool {
			return !slices.Contains(call.Found, t.Name)
		})...)
	}
	if len(unlisted) > 0 {
		added = append(added, b.search)
		sections = append(sections,
			"# More tools\n\nBefore you say that you cannot do something, try "+searchTool+". It finds "+plaintext.Line(strings.Join(unlisted, ", "), 1000)+".")
	}
	return tools.Join(b.fixed.For(call), added), strings.Join(sections, "\n\n")
}

// Find returns a tool by name, whether or not it was listed.
func (b *Box) Find(call tools.Call, name string) (tools.Tool, bool) {
	if name == searchTool {
		return b.search, call.May(rights.Tool(searchTool))
	}
	for _, server := range b.servers {
		if !strings.HasPrefix(name, server.Prefix()) || !serves(server, call) {
			continue
		}
		// What a server that is not connected has is known only once it is.
		if _, connected := server.Tools(); !connected && call.MayUse(name) {
			return b.remote(server, name), true
		}
		return b.toolsOf(server, call).Find(name)
	}
	return b.fixed.For(call).Find(name)
}

type searchArgs struct {
	Query string `json:"query"`
}

func (b *Box) find(_ context.Context, call tools.Call, args searchArgs) (result tools.Result, err error) {
	type entry struct{ kind, name, about string }
	var entries []entry
	for _, s := range b.usableSkills(call) {
		entries = append(entries, entry{"skill", s.Name, s.Description})
	}
	for _, server := range b.servers {
		for _, t := range b.toolsOf(server, call) {
			entries = append(entries, entry{"tool", t.Name, t.Description})
		}
	}
	var texts, lines []string
	var order []int
	apart := strings.NewReplacer("_", " ", "-", " ")
	for i, e := range entries {
		texts = append(texts, strings.Repeat(apart.Replace(e.name)+" ", 2)+e.about) // twice, since a name says most
		if query := strings.TrimSpace(args.Query); strings.EqualFold(e.name, query) || strings.HasSuffix(e.name, "__"+query) {
			order = append(order, i)
		}
	}
	for _, hit := range index.Rank(texts, apart.Replace(args.Query)) {
		if i, _ := strconv.Atoi(hit.Ref); len(order) < maxFound && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	for _, i := range order {
		e := entries[i]
		lines = append(lines, e.kind+" "+e.name+": "+plaintext.Line(e.about, 200))
		if e.kind == "tool" {
			result.Found = append(result.Found, e.name)
		}
	}
	// The owner added these skills and servers, and the prompt shows their descriptions too.
	result.Text, result.Own, result.Echo = strings.Join(lines, "\n"), true, true
	if len(lines) == 0 {
		result.Text = "Nothing matches. Try other words."
	}
	return result, nil
}
