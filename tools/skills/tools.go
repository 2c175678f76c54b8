package skills

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/workspace"
	"brolly/tools"
)

const maxBodyBytes = 30 << 10

func (f Service) tools() []tools.Tool {
	return []tools.Tool{
		tools.New(tools.Spec[loadArgs]{
			Name:        "load_skill",
			OwnErrors:   true,
			Run:         f.load,
			Offered:     func(call tools.Call) bool { return len(f.usableSkills(call)) > 0 },
			Description: "Read a skill's instructions, or one of its files.",
		}),
		tools.New(tools.Spec[saveArgs]{
			Name:        "save_skill",
			Deferred:    true,
			Assess:      f.assessSave,
			Describe:    f.describeSave,
			Run:         f.save,
			OwnErrors:   true,
			Description: "Keep a procedure as a new skill, or change a skill after reading it. The person is shown it first.",
		}),
	}
}

func (f Service) usableSkills(call tools.Call) (usable []tools.Skill) {
	if !call.MayUse("load_skill") {
		return nil
	}
	for _, s := range f.Library.All() {
		if s.For(call.Caller).Problem == nil && !s.ByHandOnly && call.MayLoad(s.Name) {
			usable = append(usable, tools.Skill{Name: s.Name, Description: s.Description})
		}
	}
	return usable
}

type loadArgs struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	From int    `json:"from,omitempty" jsonschema:"First line"`
}

func (f Service) load(_ context.Context, call tools.Call, args loadArgs) (tools.Result, error) {
	s, err := f.Library.Find(args.Name, call.Caller)
	switch {
	case err != nil:
		return tools.Result{}, err
	case !call.MayLoad(s.Name):
		return tools.Result{}, say.Error("skill.unknown", s.Name)
	case s.Dir == "" && (args.File != "" || args.From > 1):
		return tools.Result{}, errors.New("this skill is built in and has no files; give only its name")
	case args.File == "" && args.From > 1:
		return tools.Result{}, fmt.Errorf("from needs a file, such as %s", skillFile)
	case args.File != "":
		name := strings.TrimPrefix(strings.TrimPrefix(args.File, s.Mount()+"/"), "{baseDir}/")
		text, err := workspace.New(s.Dir, 0).Read(name, args.From, 0)
		return tools.Result{Text: text, Own: true, SkipIndex: true, MayFetchLinks: true}, err
	case s.ByHandOnly:
		return tools.Result{}, fmt.Errorf("only the person can start this skill, with /skill %s", s.Name)
	}
	text := s.Instructions(call)
	if head := plaintext.Head(text, maxBodyBytes); head != text {
		text = fmt.Sprintf("%s\n[cut; the rest is in the file SKILL.md, from about line %d]", head, strings.Count(head, "\n"))
	}
	return tools.Result{Text: text, Own: true, SkipIndex: true, MayFetchLinks: true, Found: toolsNamedIn(text)}, nil
}
