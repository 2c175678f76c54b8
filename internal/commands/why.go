package commands

import (
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/trace"
)

func (s *Set) why(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		wanted := func(t trace.Trace) bool { return t.Address == r.Caller.Address }
		if quote := r.Event.Quote; quote != nil && quote.Mine {
			delivery, _ := queue.DeliveryAs(tx, r.Caller, quote.MessageID)
			wanted = func(t trace.Trace) bool { return t.ID == delivery.Trace }
		}
		found := trace.Latest(tx, r.Caller.Scope, 1, wanted)
		if len(found) == 0 {
			return queue.Message{}, say.WhyNone.Err(s.Config.TraceDays)
		}
		return queue.Text(s.Explain(tx, r.Caller, found[0])), nil
	})
}

// Explain words one of the caller's traces.
func (s *Set) Explain(tx *store.Tx, by chat.Caller, t trace.Trace) string {
	prefs := s.People.For(tx, by)
	lang := prefs.Lang
	lines := []string{say.WhyTitle.In(lang, t.Title, prefs.Moment(t.At), t.Took.Round(time.Millisecond), s.Ledger.Amount(t.Cost))}
	for _, step := range t.Steps {
		lines = append(lines, "• "+explainStep(step, lang))
	}
	if t.Outside {
		lines = append(lines, say.WhyOutside.In(lang))
	}
	if t.Failure != "" {
		lines = append(lines, say.WhyEnded.In(lang, t.Failure))
	}
	if t.Message != 0 {
		lines = append(lines, say.WhyDelivery.In(lang, queue.DeliveryWords(tx, by.Scope, t.Message, lang)))
	}
	return strings.Join(lines, "\n")
}

// verdicts word the outcomes that a trace stores for an approval.
var verdicts = map[string]say.Phrase{
	"once":    say.WhyAllowed,
	"turn":    say.WhyAllowedTurn,
	"sitting": say.WhyAllowedSitting,
	"job":     say.WhyAllowedJob,
	"denied":  say.WhyDenied,
	"expired": say.WhyExpired,
}

func explainStep(step trace.Step, lang say.Lang) string {
	took, used := step.Took.Round(time.Millisecond), step.Usage
	switch {
	case step.Kind == trace.Tool:
		return say.WhyTool.In(lang, step.Name, step.Detail, took, step.Outcome)
	case step.Kind == trace.Memory:
		return say.WhyMemory.In(lang, step.Detail)
	case step.Kind == trace.Approval:
		if verdict, known := verdicts[step.Outcome]; known {
			return say.WhyApproval.In(lang, step.Name, verdict)
		}
		return say.WhyApproval.In(lang, step.Name, step.Outcome)
	case step.Failed:
		return say.WhyFailed.In(lang, step.Name, step.Outcome)
	case step.Kind == trace.Summary:
		return say.WhySummary.In(lang, step.Name, used.Input, used.Cached, used.Output, took)
	}
	return say.WhyModel.In(lang, step.Name, used.Input, used.Cached, used.Output, took)
}
