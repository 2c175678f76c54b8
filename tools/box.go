package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/memory/index"
)

const (
	// The most that skills and servers' tools may add to every request.
	maxSkillListBytes = 3500
	maxToolListBytes  = 8500
	maxFound          = 6
	searchTool        = "search_tools"
)

func init() { rights.Allow(rights.Anyone, rights.Read, rights.Tool(searchTool)) }

// Box holds all the tools that a turn can have. Some are listed in every request. The model finds the rest with
// search_tools.
type Box struct {
	features []Feature
	builtIn  []Tool
	search   Tool
}

// NewBox returns the box of some features' tools.
func NewBox(features []Feature) *Box {
	b := &Box{
		features: features,
		builtIn:  Gather(features, func(f Feature) []Tool { return f.Tools }),
	}
	b.search = New(Spec[searchArgs]{
		Name:        searchTool,
		Description: "Find unlisted tools and skills, by English keywords or name. They can then be called.",
		Run:         b.find,
	})
	return b
}

// usable reports whether a turn may call a built-in tool.
func usable(t Tool, call Call) bool {
	return call.MayCall(t.Name) && (t.Offered == nil || t.Offered(call))
}

func (b *Box) skills(call Call) []Skill {
	return Gather(b.features, func(f Feature) []Skill {
		if f.Skills == nil {
			return nil
		}
		return f.Skills(call)
	})
}

func (b *Box) servers(call Call) []Server {
	return Gather(b.features, func(f Feature) []Server {
		if f.Servers == nil {
			return nil
		}
		return f.Servers(call)
	})
}

// Offer is what a turn's model is told of the tools.
type Offer struct {
	// Listed are described in full. They are sorted by name, which keeps the prompt the same from turn to turn.
	Listed []llm.Tool
	// Guide is the part of the prompt that tells about the rest.
	Guide string
	// Missing names the built-in tools that the turn may not call.
	Missing []string
}

// Offer returns the offer for a turn.
func (b *Box) Offer(call Call) Offer {
	var listed []llm.Tool
	var waiting, sections, missing []string
	for _, t := range b.builtIn {
		if !usable(t, call) {
			missing = append(missing, t.Name)
			continue
		}
		if t.Deferred {
			waiting = append(waiting, t.Name)
		}
		if !t.Deferred || slices.Contains(call.Found, t.Name) {
			listed = append(listed, t.Tool)
		}
	}
	var lines string
	skills := b.skills(call)
	for _, s := range skills {
		lines += "\n- " + s.Name + ": " + plaintext.Line(s.Description, 250)
	}
	if len(lines) > maxSkillListBytes {
		waiting = append(waiting, fmt.Sprintf("%d skills", len(skills)))
	} else if lines != "" {
		sections = append(sections, "# Skills\n\nCall load_skill first when one fits."+lines)
	}
	room := maxToolListBytes
	for _, server := range b.servers(call) {
		offered, size := server.Tools(call), 0
		for _, t := range offered {
			size += t.Bytes()
		}
		for _, t := range offered {
			if size <= room || slices.Contains(call.Found, t.Name) {
				listed = append(listed, t.Tool)
			}
		}
		if size > room {
			waiting = append(waiting, fmt.Sprintf("%d tools of %s", len(offered), server.Name))
		} else {
			room -= size
		}
	}
	if len(waiting) > 0 {
		listed = append(listed, b.search.Tool)
		sections = append(sections, "# More tools\n\nBefore you say that you cannot do something, try "+searchTool+
			". It finds "+plaintext.Line(strings.Join(waiting, ", "), 1000)+".")
	}
	stable.Sort(listed, func(a, b llm.Tool) int { return strings.Compare(a.Name, b.Name) })
	return Offer{Listed: listed, Guide: strings.Join(sections, "\n\n"), Missing: missing}
}

// Find returns a tool that a turn may call, whether or not it was listed.
func (b *Box) Find(call Call, name string) (Tool, bool) {
	if name == searchTool {
		return b.search, call.May(rights.Tool(searchTool))
	}
	for _, server := range b.servers(call) {
		if t, found := server.Find(call, name); found {
			return t, true
		}
	}
	for _, t := range b.builtIn {
		if t.Name == name && usable(t, call) {
			return t, true
		}
	}
	return Tool{}, false
}

type searchArgs struct {
	Query string `json:"query"`
}

func (b *Box) find(_ context.Context, call Call, args searchArgs) (Result, error) {
	type entry struct{ kind, name, about string }
	var entries []entry
	for _, s := range b.skills(call) {
		entries = append(entries, entry{"skill", s.Name, s.Description})
	}
	unlisted := slices.DeleteFunc(slices.Clone(b.builtIn), func(t Tool) bool { return !t.Deferred || !usable(t, call) })
	for _, server := range b.servers(call) {
		unlisted = append(unlisted, server.Tools(call)...)
	}
	for _, t := range unlisted {
		entries = append(entries, entry{"tool", t.Name, t.Description})
	}
	var texts, lines []string
	var order []int
	apart := strings.NewReplacer("_", " ", "-", " ")
	for i, e := range entries {
		texts = append(texts, strings.Repeat(apart.Replace(e.name)+" ", 2)+e.about) // the name counts double
		if query := strings.TrimSpace(args.Query); strings.EqualFold(e.name, query) || strings.HasSuffix(e.name, "__"+query) {
			order = append(order, i)
		}
	}
	for _, i := range index.Rank(texts, apart.Replace(args.Query)) {
		if len(order) < maxFound && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	// The result counts as own words: the owner or the person added these skills and servers, and the prompt shows
	// their descriptions too.
	result := Result{Own: true, SkipIndex: true}
	for _, i := range order {
		e := entries[i]
		lines = append(lines, e.kind+" "+e.name+": "+plaintext.Line(e.about, 200))
		if e.kind == "tool" {
			result.Found = append(result.Found, e.name)
		}
	}
	result.Text = cmp.Or(strings.Join(lines, "\n"), "Nothing matches. Try other words.")
	return result, nil
}

// Prompt returns what the features tell the model about a chat, one line each.
func (b *Box) Prompt(tx *store.Tx, call Call) string {
	var lines []string
	for _, f := range b.features {
		if f.Prompt != nil {
			lines = append(lines, f.Prompt(tx, call))
		}
	}
	return plaintext.Join("\n", lines...)
}
