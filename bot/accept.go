package bot

import (
	"cmp"
	"strconv"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// accept decides who is speaking and what to do with an event. Nothing is downloaded and no model is called for
// someone who has no access.
func (b *Bot) accept(tx *store.Tx, table Table, e chat.Event) {
	e.Address = people.Canonical(tx, e.Address)
	e.At = cmp.Or(e.At, time.Now())
	e, keep := b.screen(tx, table, e)
	if !keep {
		return
	}
	heard := b.listen(tx, table, e)
	if heard.Taken {
		return
	}
	e.StandsFor = heard.Command
	switch e.Kind {
	case chat.Moved:
		b.People.Move(tx, e.Address, e.MovedTo)
	case chat.Deleted:
		b.forgetDeleted(tx, e)
	case chat.Untap: // it is only for the listeners
	case chat.Anonymous:
		b.answerAnonymous(tx, table, e)
	case chat.Departed:
		if g, allowed := b.People.Group(tx, e.Address); allowed && g.Scope != "" {
			b.Departed(tx, chat.Caller{Scope: g.Scope, User: e.From, Address: g.Chat})
		}
	default:
		b.acceptFromPerson(tx, table, e)
	}
}

func (b *Bot) acceptFromPerson(tx *store.Tx, table Table, e chat.Event) {
	account, known := b.People.Identify(tx, e.Address.Platform, e.From)
	switch {
	case e.Kind == chat.Left:
		b.leave(tx, e, account, known)
	case e.Address.Group:
		b.acceptInGroup(tx, table, e, account, known)
	case !known:
		b.meetStranger(tx, e)
	default:
		by := b.People.InPrivate(tx, people.WroteIn(tx, account, e.Address))
		by.Address = e.Address
		by.Lang = b.People.NoteMessage(tx, by, e)
		if !b.redeemForMember(tx, by, e) {
			b.enqueue(tx, table.In(tx, by.Scope), by, e)
		}
	}
}

// leave notes that the bot has been blocked, or removed from a group.
func (b *Bot) leave(tx *store.Tx, e chat.Event, account people.Account, known bool) {
	if g, _ := b.People.Group(tx, e.Address); e.Address.Group && g.Scope != "" {
		b.ChatLost(tx, chat.Caller{Scope: g.Scope, Address: g.Chat})
	} else if !e.Address.Group && known {
		b.ChatLost(tx, chat.Caller{Scope: account.Person, Address: e.Address.WholeChat()})
	}
}

func (b *Bot) acceptInGroup(tx *store.Tx, table Table, e chat.Event, account people.Account, known bool) {
	name, isCommand := commandIn(e)
	if isCommand {
		g, _ := b.People.Group(tx, e.Address)
		table = table.In(tx, g.Scope)
	}
	forOthers := isForOthers(table, e)
	called := e.Kind == chat.Tap || e.Kind == chat.Joined || e.Addressed && !forOthers
	g, allowed := b.People.Enter(tx, e, known && called)
	by := people.Speaker(g, e, account, known)
	var earlier []chat.Event
	if allowed && (known || g.Open) && !g.Always {
		earlier, called = joinAlbum(tx, by, e, called)
	}
	wakes := (known || g.Open || e.Kind == chat.Tap) && (called || g.Always && !forOthers)
	if !allowed && (!known || !called) {
		return
	}
	e.Addressed = e.Addressed || called
	if allowed && (!isCommand || forOthers) {
		b.keep(tx, g, by, e, wakes)
	}
	if !wakes {
		return
	}
	by.Lang = b.languageIn(tx, by, e)
	switch {
	case !allowed && name != "group" && name != "whoami":
		if b.guards.hints.allow(g.Chat.String(), time.Now()) {
			b.Outbox.Post(tx, by, queue.Text(by.Lang.Say("group.off"), CommandHint(by)))
		}
	case e.Kind == chat.Joined:
		b.Outbox.Post(tx, by, queue.Text(by.Lang.Say("group.hello"), CommandHint(by), b.ListeningNotice(tx, by), b.GroupPrivacyHint(by)))
	default:
		for _, part := range append(earlier, e) {
			part.Addressed = e.Addressed
			b.enqueue(tx, table, by, part)
		}
	}
}

// languageIn returns the language in which to answer somebody in a group: the group's, or else their own.
func (b *Bot) languageIn(tx *store.Tx, by chat.Caller, e chat.Event) say.Lang {
	own := b.People.NoteMessage(tx, by, e)
	return cmp.Or(b.People.Prefs(tx, by.Scope).Language, own)
}

// isForOthers reports whether a message is a command for one of a group's other bots.
func isForOthers(table Table, e chat.Event) bool {
	name, isCommand := commandIn(e)
	_, ours := table.find(name)
	return isCommand && (!e.Addressed || !ours && !e.Targeted && table.nearest(name) == "")
}

// answerAnonymous tells someone who wrote in a chat's name why nothing is done. They could be anybody, so their
// words are neither obeyed nor stored. Where the bot is off, it answers only the commands that would switch it on.
func (b *Bot) answerAnonymous(tx *store.Tx, table Table, e chat.Event) {
	g, allowed := b.People.Group(tx, e.Address)
	name, _ := commandIn(e)
	if isForOthers(table, e) || !allowed && name != "group" && name != "whoami" {
		return
	}
	if now := time.Now(); b.guards.stranger.allow(g.Chat.String(), now) && b.guards.allStrangers.allow("", now) {
		to := chat.Caller{Scope: cmp.Or(g.Scope, scope.System), Address: e.Address}
		to.Lang = b.People.Prefs(tx, to.Scope).Lang
		reason := queue.Text(to.Lang.Say("group.anonymous"))
		reason.ReplyTo = e.MessageID
		b.Outbox.Post(tx, to, reason)
	}
}

// enqueue puts an event in the lane in which it has to wait. It returns false if it drops the event.
func (b *Bot) enqueue(tx *store.Tx, table Table, by chat.Caller, e chat.Event) bool {
	e.Text = people.WithoutCodes(tx, b.Secrets.Clean(by.Person, e.Text))
	if e.Quote != nil {
		quote := completeQuote(tx, by, *e.Quote)
		quote.Text = people.WithoutCodes(tx, quote.Text)
		e.Quote = &quote
	}
	e.Card = people.WithoutCodes(tx, b.Secrets.Clean(by.Person, e.Card))
	if !by.Address.Platform.Traits().NoLogin && (b.floods(tx, by, e) || !noteText(tx, by, e)) {
		return false
	}
	if e.Kind == chat.Reaction {
		if e.Kind = chat.Message; !answersQuestion(tx, by, e) {
			return false
		}
	}
	e.Text = cmp.Or(e.StandsFor, e.Text)
	e = b.readChoice(tx, by, e)
	item := queue.Item{Kind: queue.Command, Caller: by, Event: e}
	lane := Aside.of(by)
	if name, isCommand := commandIn(e); isCommand {
		command, _ := table.find(name)
		lane = command.Lane.of(by)
		if e.Kind == chat.Edit && !command.Replaces {
			b.Inbox.Add(tx, Aside.of(by), queue.Item{Kind: queue.Revert, Caller: by, Event: e})
		}
	} else if e.Kind != chat.Tap && e.Location == nil && !answersQuestion(tx, by, e) {
		item.Kind, lane = queue.Said, InTurn.of(by)
	}
	b.Inbox.Add(tx, lane, item)
	return true
}

// floods reports whether a message is over the rate limit, and if so counts it for a notice. It uses the time at which
// the message was written, so that catching up after downtime does not count as a flood.
func (b *Bot) floods(tx *store.Tx, by chat.Caller, e chat.Event) bool {
	if b.guards.messages.allow(accountKey(e), e.At) {
		return false
	}
	lane := queue.SideLane(by, "skipped"+by.User.ID)
	if waiting := b.Inbox.Waiting(tx, lane); len(waiting) > 0 {
		b.Inbox.Amend(tx, waiting[0], func(notice *queue.Item) {
			count, _ := strconv.Atoi(notice.Arg) // it was written below
			notice.Arg = strconv.Itoa(count + 1)
		})
	} else {
		b.Inbox.Add(tx, lane, queue.Item{Kind: queue.Skipped, Caller: by, Arg: "1", Delay: queue.DelayUntil(time.Now().Add(floodNoticeAfter))})
	}
	return true
}

// TellSkipped handles an item of the kind queue.Skipped.
func (b *Bot) TellSkipped(item *queue.Item) error {
	return b.DB.Write(func(tx *store.Tx) {
		for _, notice := range b.Inbox.Waiting(tx, item.In()) { // the count may have grown since it was read
			b.Inbox.Done(tx, notice)
			m := queue.Text(item.Caller.Lang.Say("flood", notice.Arg, floodBurst, floodPerMinute))
			m.Reply = true
			b.Outbox.Post(tx, item.Caller, m)
		}
	})
}

func accountKey(e chat.Event) string {
	return people.Account{Platform: e.Address.Platform, User: e.From}.Key()
}
