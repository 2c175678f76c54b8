package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/phrase"
)

// inFlight is how long after a kill a request that was on its way can still arrive.
const inFlight = 200 * time.Millisecond

// breaches lists all that the evidence shows to be wrong.
func (e *evidence) breaches() []string {
	results, misplaced := e.results()
	_, repeated := e.repeats()
	all := slices.Concat(e.stuck, e.leaks, misplaced, repeated)
	for _, m := range slices.Sorted(maps.Keys(e.actions)) {
		a := e.actions[m]
		for _, fault := range []string{resultFault(m, a, results[m]), e.effectFault(m, a)} {
			if fault != "" {
				all = append(all, fmt.Sprintf("%s %s, in %v: %+v, runs %d", m, fault, a.chat, results[m], len(a.effects)))
			}
		}
	}
	for _, log := range e.logs {
		if at := max(strings.Index(log, "panic"), strings.Index(log, "DATA RACE")); at >= 0 {
			all = append(all, "the log has a panic or a race:\n"+log[at:min(at+2000, len(log))])
		}
	}
	return all
}

// result counts the messages that ended an action. One that straight follows its twin counts once.
type result struct{ answers, rings, retirements int }

// partsOf returns what a message says. Where sends are scarce, each paragraph may have been a message of its own.
func partsOf(at chat.Address, m fakechat.Shown) []string {
	if at.Platform.Traits().ScarceSends {
		return strings.Split(m.Text, "\n\n")
	}
	return []string{m.Text}
}

// freshParts returns what a chat was told, less what straight follows its twin.
func freshParts(at chat.Address, shown []fakechat.Shown) (fresh []string) {
	var previous []string
	for _, m := range shown {
		parts := partsOf(at, m)
		fresh = append(fresh, slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(previous, part) })...)
		previous = parts
	}
	return fresh
}

// results reads the chats. It also lists the messages that had no place where they were shown.
func (e *evidence) results() (all map[mark]result, misplaced []string) {
	all = map[mark]result{}
	for at, shown := range e.shown {
		for _, text := range freshParts(at, shown) {
			// The line about a call that a kill cut off names the call's mark, but is no answer.
			lines := strings.Split(text, "\n")
			text = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return phrase.Holds(line, unsureNotice) }), "\n")
			marks, retired := marksIn(text), phrase.Holds(text, retiredNotice)
			if retired && (len(marks) == 0 || marks[0].kind() != poisonMessage) {
				misplaced = append(misplaced, fmt.Sprintf("%v had something innocent retired: %q", at, text))
			}
			for _, m := range marks {
				r := all[m]
				switch {
				case e.actions[m].chat != at:
					misplaced = append(misplaced, fmt.Sprintf("%v was shown another chat's mark: %q", at, text))
				case retired:
					r.retirements++
				case strings.HasPrefix(text, "done"):
					r.answers++
				case m.kind() == programApproval && e.actions[m].approved.IsZero():
					r.answers++ // a kill cut its call off, so it ends with its question
				case phrase.Holds(text, en("reminder.due", m)):
					r.rings++
				}
				all[m] = r
			}
		}
	}
	return all, misplaced
}

// resultFault says what is wrong with how an action ended, if anything is.
func resultFault(m mark, a *action, got result) string {
	switch k := m.kind(); {
	// A call that a kill cuts off may not have arrived, or its reply may have been on its way. One that is taken up
	// again afterwards has to be answered in the chat.
	case got == result{} && (k == programEntry || a.cutOff.After(a.lastAsked)):
	case k == reminder || k == programReminder:
		if got != (result{rings: 1}) {
			return "did not ring once"
		}
	case k == poisonMessage && got != result{retirements: 1}:
		return "was not retired once"
	case k == poisonMessage && a.crashes < 2: // the crash that made it a suspect may have been another message's
		return "was retired before its second crash"
	case k != poisonMessage && got != result{answers: 1}:
		return "was not answered once"
	case k == forgottenFact && !a.forgotten:
		return "was not forgotten"
	}
	return ""
}

// effectFault says what is wrong with the runs of an action's call, if anything is.
func (e *evidence) effectFault(m mark, a *action) string {
	k, runs := m.kind(), len(a.effects)
	began := a.called
	if k != fileWrite {
		began = a.approved
	}
	switch {
	case k == programEntry:
		if runs > 1 || runs == 0 && a.cutOff.IsZero() || runs == 1 && a.effects[0].chat != a.chat {
			return "is not in its person's book once"
		}
	case k != fileWrite && k != approvedCall && k != guestRequest && (k != programApproval || a.approved.IsZero()):
		if runs > 0 {
			return "had an effect that nobody allowed"
		}
	case runs == 0:
		if e.killsBetween(began, a.toldUnknown) == 0 {
			return "never ran"
		}
	case k != fileWrite && (a.approved.IsZero() || a.effects[0].at.Before(a.approved)):
		return "ran without a member's approval"
	case k == guestRequest:
		// A fetch is safe to repeat, so one that a kill cuts off is made again.
		if runs > 1+e.killsBetween(a.approved, a.effects[runs-1].at) {
			return "ran again with no kill to explain it"
		}
	case runs > 1:
		return "ran twice"
	case k == fileWrite && a.effects[0].chat != a.chat:
		return "is in another chat's file"
	}
	return ""
}

func (e *evidence) killsBetween(from, to time.Time) (count int) {
	for _, kill := range e.kills {
		if kill.After(from) && kill.Before(to) {
			count++
		}
	}
	return count
}

// repeats counts the messages that came again, as does a notice of a wait when the work has got no further.
// One is excused only if it straight follows its twin, whose send was cut off or was the chat's last before a kill.
// The web app stores a message as it sends it, and so has no excuse.
func (e *evidence) repeats() (count int, unexcused []string) {
	for at, shown := range e.shown {
		drops, last := len(slices.DeleteFunc(slices.Clone(e.drops), func(other chat.Address) bool { return other != at })), map[string]int{}
		for i, m := range shown {
			twin, part, repeated := noteParts(last, i, partsOf(at, m))
			if !repeated {
				continue
			}
			count++
			killed := e.killsBetween(shown[twin].At.Add(-inFlight), m.At) > 0
			if !killed {
				drops--
			}
			if at.Platform == chat.Web || twin != i-1 || !slices.Contains(partsOf(at, shown[twin]), part) || !killed && drops < 0 {
				unexcused = append(unexcused, fmt.Sprintf("%v was sent %q again, for no reason, in %+v", at, part, shown[twin:i+1]))
			}
		}
	}
	return count, unexcused
}

// noteParts records in last that message i had some parts. It returns the earliest message that one of them repeats.
func noteParts(last map[string]int, i int, parts []string) (twin int, repeat string, repeated bool) {
	for _, part := range parts {
		key := part
		switch {
		case phrase.Holds(part, waitNotice):
			key = waitNotice
		case markPattern.MatchString(part):
			delete(last, waitNotice)
		default:
			continue
		}
		if earlier, found := last[key]; found && (!repeated || earlier < twin) {
			twin, repeat, repeated = earlier, part, true
		}
		last[key] = i
	}
	return twin, repeat, repeated
}

// counts words the figures of a soak.
func (e *evidence) counts() string {
	kinds, said := map[string]int{}, map[string]int{}
	var crashes, mostCrashes, unknown, neverRan, cutOff int
	for m, a := range e.actions {
		kinds[kindNames[m.kind()]]++
		crashes, mostCrashes = crashes+a.crashes, max(mostCrashes, a.crashes)
		if !a.cutOff.IsZero() {
			cutOff++
		}
		if !a.toldUnknown.IsZero() {
			unknown++
			if len(a.effects) == 0 {
				neverRan++
			}
		}
	}
	for _, m := range slices.Concat(slices.Collect(maps.Values(e.shown))...) {
		for _, notice := range []string{waitNotice, unseenNotice, unsureNotice} {
			said[notice] += phrase.Count(m.Text, notice)
		}
	}
	duplicates, _ := e.repeats()
	return fmt.Sprintf("actions %d %v, crashes %d (at most %d for one message), calls with an unknown outcome %d (%d had not run, %d told to the person), "+
		"calls to the API cut off %d, notices of a wait %d, typed answers refused as too early %d, duplicates %d, drafts left in workspaces %d",
		len(e.actions), kinds, crashes, mostCrashes, unknown, neverRan, said[unsureNotice], cutOff, said[waitNotice], said[unseenNotice], duplicates, e.drafts)
}
