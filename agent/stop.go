package agent

import (
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// Stop carries out /stop. It ends the chat's work that was queued before the command, and all its sub-agents.
func (a *Agent) Stop(command queue.Item) error {
	by := command.Caller
	seat, err := store.Read(a.DB, func(tx *store.Tx) rights.Seat { return people.Seat(tx, by) })
	if err != nil {
		return err
	}
	// A guest stops only their own.
	reaches := func(work queue.Item) bool {
		return work.In().Serves(by) && (by.Is(work.Caller) || seat.May(rights.ChangeOthersJobs))
	}
	stops := func(work queue.Item) bool { return reaches(work) && (work.ID < command.ID || work.Task.Delegated()) }
	defer a.holdWork(reaches)()
	return a.DB.Write(func(tx *store.Tx) {
		stopped, answered := a.stopTurns(tx, command, stops)
		stopped += a.stopSubtasks(tx, by, stops)
		if seat.May(rights.ChangeOthersJobs) {
			stopped += a.stopFiles(tx, by)
		}
		reply := queue.Text(by.Lang.Say("stopped"))
		if stopped == 0 && !a.stopNextMessage(tx, command) {
			reply = queue.Text(by.Lang.Say("stop.nothing"))
		}
		a.Inbox.Done(tx, command)
		if !answered {
			reply.Answers, reply.Reply = []string{command.Event.MessageID}, true
			a.Outbox.Post(tx, by, reply)
		}
	})
}

// stopTurns ends the turns that have begun. answered is true if one of their notices also serves as the command's
// reply.
func (a *Agent) stopTurns(tx *store.Tx, command queue.Item, stops func(queue.Item) bool) (count int, answered bool) {
	by := command.Caller
	var lanes []string
	for lane, t := range turns.Scan(tx, by.Scope, by.Address.String(), "") {
		if stops(queue.Item{ID: t.Item, Lane: lane, Caller: t.Caller, Task: t.Task}) {
			lanes = append(lanes, lane)
		}
	}
	for _, lane := range lanes {
		r := a.newRun(&queue.Item{Caller: by, Lane: lane})
		r.load(tx)
		// The turn's own notice will do, unless it goes to another terminal.
		if !r.background() && r.TerminalID == command.Event.TerminalID {
			r.Answers = append(r.Answers, command.Event.MessageID)
			answered = true
		}
		r.withdrawApproval(tx)
		r.close(tx, queue.Message{}, say.Error("stopped"))
	}
	return len(lanes), answered
}

// stopSubtasks drops the tasks and sub-agents that have not begun.
func (a *Agent) stopSubtasks(tx *store.Tx, by chat.Caller, stops func(queue.Item) bool) (count int) {
	for _, item := range a.Inbox.All(tx, by.Scope) {
		if item.Kind == queue.Subtask && stops(item) {
			a.refuse(tx, item, say.Error("stopped"))
			count++
		}
	}
	return count
}

// stopFiles drops the files that the chat's turns have queued and that have not gone yet.
func (a *Agent) stopFiles(tx *store.Tx, by chat.Caller) (count int) {
	for _, m := range a.Outbox.Waiting(tx, by.Scope) {
		if m.To == by.Address && m.File != nil && m.Trace != 0 {
			queue.Drop(tx, m)
			count++
		}
	}
	return count
}

// stopNextMessage drops a message that has been accepted and has no turn yet.
func (a *Agent) stopNextMessage(tx *store.Tx, command queue.Item) bool {
	waiting := a.Inbox.Waiting(tx, queue.SessionLane(command.Caller))
	if len(waiting) == 0 {
		return false
	}
	next := waiting[0]
	if next.Kind != queue.Said || next.ID > command.ID || !command.Caller.Is(next.Caller) {
		return false
	}
	a.refuse(tx, next, say.Error("stopped"))
	return true
}
