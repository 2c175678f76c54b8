package daemon

import (
	"strings"

	"brolly/agent"
	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/budget"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/trace"
	"brolly/internal/workspace"
	"brolly/memory"
	"brolly/tools"
)

// Data describes every table, in the order in which they forget. The queues and the agent
// go first, since ending a turn writes to the others.
func (d *Daemon) Data() []memory.Data {
	core := func(tables string, forget func(*store.Tx, memory.Target), expire func(*store.DB) error) memory.Data {
		return memory.Data{Tables: strings.Fields(tables), Match: memory.NoMatches, Forget: forget, Export: memory.NoExport, Expire: expire}
	}
	return append([]memory.Data{
		core("inbox outbox offers finals seen deliveries last_delivered failures on_trial",
			func(tx *store.Tx, t memory.Target) { queue.Forget(tx, t.Scope, t.Derived) }, queue.Expire),
		core("turns approvals allowances previews waits", d.Agent.Forget, agent.Expire),
		core("latest_texts published_menus albums channel_state peers", bot.Forget, bot.Expire),
		// Memory is exported apart, since it can be too large to hold at once.
		core("conversations current history notes said said_keys said_taken logs ever_shared index_cursors keywords vectors", memory.Forget, d.expireHistory),
		core("traces", func(tx *store.Tx, t memory.Target) { trace.Forget(tx, t.Scope, t.Derived) }, d.expireTraces),
		core("accounts profiles groups group_first_ids agent_bindings codes passes requests unreachable_chats",
			func(tx *store.Tx, t memory.Target) { people.Forget(tx, t.Scope, t.Holds) }, people.Expire),
		core("marks", func(tx *store.Tx, t memory.Target) { workspace.ForgetMarks(tx, t.Scope, t.Holds) }, d.expireMedia),
		core("damaged damage meta", func(tx *store.Tx, t memory.Target) { store.DropDamaged(tx, t.Scope) }, store.ExpireDamage),
		core("spend_days spend_months spend_today spend_teams", memory.NoWords, budget.Expire),
		core("forgetting incidents imported_jobs", memory.NoWords, memory.NoExpiry),
	}, tools.Gather(d.Features, func(f tools.Feature) []memory.Data { return f.Data })...)
}

// exported returns the files of a scope's export, apart from its memory.
func (d *Daemon) exported(tx *store.Tx, s scope.ID) (files []memory.File) {
	for _, data := range d.Data() {
		files = append(files, data.Export(tx, s)...)
	}
	return files
}

// isEmpty reports whether a scope holds nothing that a person would miss.
func (d *Daemon) isEmpty(tx *store.Tx, s scope.ID) bool {
	facts, err := d.Memory.Facts.List(s)
	return err == nil && len(facts) == 0 && !memory.HasHistory(tx, s) && len(d.exported(tx, s)) == 0 && len(accounts.Of(tx, s)) == 0
}
