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
	return r.Report(func(tx *store.Tx) []string {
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
	if bot.IsOff(chosen) && !slices.Contains(names, chosen) {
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
