package extensions

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/workspace"
	"brolly/tools"
	"brolly/tools/skills"
)

const (
	// maxDraftBytes is about what a person will read in an approval.
	maxDraftBytes = 8000
	maxBodyBytes  = 30 << 10
)

func (b *Box) skillTools() []tools.Tool {
	return []tools.Tool{
		tools.New(tools.Spec[loadArgs]{
			Name:        "load_skill",
			Risk:        tools.Read,
			OwnErrors:   true,
			Run:         b.load,
			Offered:     func(call tools.Call) bool { return len(b.usableSkills(call)) > 0 },
			Description: "Read a skill's instructions, or one of its files.",
		}),
		tools.New(tools.Spec[saveArgs]{
			Name:        "save_skill",
			Assess:      b.assessSave,
			Replayable:  true,
			Run:         b.save,
			OwnErrors:   true,
			Description: "Keep a procedure as a skill, when asked to.",
		}),
	}
}

func (b *Box) usableSkills(call tools.Call) (usable []skills.Skill) {
	if !call.MayUse("load_skill") {
		return nil
	}
	for _, s := range b.files.Skills.All() {
		if s.For(call.Caller).Problem == nil && !s.ByHandOnly && call.MayLoad(s.Name) {
			usable = append(usable, s)
		}
	}
	return usable
}

type loadArgs struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	From int    `json:"from,omitempty" jsonschema:"First line"`
}

func (b *Box) load(_ context.Context, call tools.Call, args loadArgs) (tools.Result, error) {
	s, err := b.files.Skills.Find(args.Name, call.Caller)
	switch {
	case err != nil:
		return tools.Result{}, err
	case !call.MayLoad(s.Name):
		return tools.Result{}, say.SkillUnknown.Err(s.Name)
	case args.File != "" && s.Dir != "":
		name := strings.TrimPrefix(strings.TrimPrefix(args.File, s.Mount()+"/"), "{baseDir}/")
		text, err := workspace.New(s.Dir, 0).Read(name, max(args.From, 1), 0)
		return tools.Result{Text: text, Own: true, Echo: true, Linkable: true}, err
	case s.ByHandOnly:
		return tools.Result{}, fmt.Errorf("only the person can start this skill, with /skill %s", s.Name)
	}
	text := s.Instructions(call.Caller)
	if head := plaintext.Head(text, maxBodyBytes); head != text {
		text = fmt.Sprintf("%s\n[cut; the rest is in the file SKILL.md, from about line %d]", head, strings.Count(head, "\n"))
	}
	return tools.Result{Text: text, Own: true, Echo: true, Linkable: true}, nil
}

type saveArgs struct {
	Name        string `json:"name"`
	Description string `json:"description" jsonschema:"When to use it"`
	Body        string `json:"body"`
}

func (b *Box) assessSave(call tools.Call, args saveArgs) (tools.Action, error) {
	name, wording := skills.Slug(args.Name), say.SkillToInstall
	switch {
	case name == "" || strings.TrimSpace(args.Description) == "" || strings.TrimSpace(args.Body) == "":
		return tools.Action{}, errors.New("a skill needs a name, a description and a body")
	case len(args.Description)+len(args.Body) > maxDraftBytes:
		return tools.Action{}, fmt.Errorf("the person has to read it all, so keep it under %d bytes", maxDraftBytes)
	}
	if _, exists := b.files.Skills.Installed(name); exists {
		wording = say.SkillToReplace
	}
	return tools.Action{Risk: tools.Grave, Exact: wording.In(call.Prefs.Lang, name, args.Description, args.Body)}, nil
}

func (b *Box) save(_ context.Context, call tools.Call, args saveArgs) (tools.Result, error) {
	name := skills.Slug(args.Name)
	if err := b.files.Skills.Write(name, args.Description, args.Body); err != nil {
		return tools.Result{}, err
	}
	return tools.Result{
		Text:    "Installed.",
		Own:     true,
		Echo:    true,
		Receipt: queue.Receipt{Text: say.SkillSaved.In(call.Prefs.Lang, name)},
	}, nil
}
