package commands

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"brolly/bot"
	"brolly/internal/config"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

const maxErrands = 8

func allows(agent config.Agent, skill string) bool {
	return agent.Name == "" || config.Matches(agent.Skills, skill)
}

func (s *Set) skills(r *bot.Request) error {
	var usable, others []string
	for _, skill := range s.Files.Skills.All() {
		switch problem := skill.For(r.Caller).Problem; {
		case !allows(r.Prefs.Agent, skill.Name):
		case problem == nil:
			usable = append(usable, "• "+skill.Name+" · "+plaintext.Line(skill.About(r.Lang), 100))
		case r.Caller.OwnerInPrivate(): // the reasons are about the owner's machine
			others = append(others, "• "+skill.Name+" · "+say.Why(r.Lang, problem))
		}
	}
	m := queue.Text(say.SkillsTitle.In(r.Lang), strings.Join(usable, "\n"))
	if len(others) > 0 {
		m = m.WithText(say.SkillsUnavailable.In(r.Lang), strings.Join(others, "\n"))
	}
	return r.Say(m)
}

func (s *Set) skill(r *bot.Request) error {
	name, rest := firstWord(r.Text)
	if name == "" {
		return s.skills(r)
	}
	skill, err := s.Files.Skills.Find(name, r.Caller)
	switch {
	case err != nil:
		return err
	case !allows(r.Prefs.Agent, skill.Name):
		return say.SkillUnknown.Err(skill.Name)
	case skill.ByModelOnly:
		return say.SkillByModelOnly.Err(skill.Name)
	}
	return r.Requeue(queue.Said, rest, "They chose the skill "+skill.Name+". Follow it:\n\n"+skill.Instructions(r.Caller))
}

func (s *Set) background(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		switch {
		case r.Text == "":
			return queue.Message{}, say.BackgroundHow.Err()
		case len(s.Scheduler.Models) == 0:
			return queue.Message{}, s.noModel(r)
		case len(s.Turns.Errands(tx, r.Caller)) >= maxErrands:
			return queue.Message{}, say.BackgroundFull.Err(maxErrands)
		}
		s.Inbox.Add(tx, queue.SideLane(r.Caller, "bg"+strconv.FormatUint(r.ID, 10)), queue.Item{
			Kind:   queue.Errand,
			Caller: r.Caller,
			Task:   queue.Task{Title: plaintext.Line(r.Text, 60), Prompt: r.Text, Own: true, Model: r.Event.Model, Asked: true},
		})
		m := queue.Text(say.BackgroundBegun.In(r.Lang))
		if s.Scheduler.Passing {
			m = m.WithText(say.StatusNoDaemon.In(r.Lang))
		}
		return m, nil
	})
}

func (s *Set) tasks(r *bot.Request) error {
	return report(r, func(tx *store.Tx) []string {
		lines := []string{say.TasksTitle.In(r.Lang)}
		for _, e := range s.Turns.Errands(tx, r.Caller) {
			began := r.Prefs.Moment(e.Began)
			if e.AwaitsApproval {
				lines = append(lines, say.TaskAwaits.In(r.Lang, e.Title, began))
			} else {
				lines = append(lines, say.TaskAtStep.In(r.Lang, e.Title, began, e.Steps))
			}
		}
		if len(lines) == 1 {
			return []string{say.TasksNone.In(r.Lang)}
		}
		return lines
	})
}

func (s *Set) agent(r *bot.Request) error {
	if len(s.Config.Agents) == 0 {
		return say.AgentsNone.Err()
	}
	names := []string{config.DefaultAgent}
	lines := []string{"• " + config.DefaultAgent}
	for _, a := range s.Config.Agents {
		names = append(names, a.Name)
		lines = append(lines, strings.TrimSuffix("• "+a.Name+" · "+a.Description, " · "))
	}
	chosen := strings.ToLower(r.Text)
	current := cmp.Or(r.Prefs.Agent.Name, config.DefaultAgent)
	if isOff(chosen) && !slices.Contains(names, chosen) {
		chosen = config.DefaultAgent
	}
	switch {
	case chosen == "":
		var choices []queue.Choice
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == current }) {
			choices = append(choices, queue.Typed(name, "/agent "+name))
		}
		m := queue.Text(say.SettingIs.In(r.Lang, say.SettingAgent, current), strings.Join(lines, "\n"))
		m.Offer = queue.Pick(choices...)
		return r.Say(m)
	case !slices.Contains(names, chosen):
		return say.AgentUnknown.Err(chosen, say.List(names))
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		people.Bind(tx, r.Caller, chosen)
		return queue.Text(say.SettingSaved.In(r.Lang, say.SettingAgent, chosen)), nil
	})
}
