package bot

import (
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const (
	// longOutage is how long a chat may be down before its messages go by the fallback.
	longOutage = 5 * time.Minute
	// A closed chat is tried again after as long as it has been closed, within these bounds.
	soonestRetry, latestRetry = 30 * time.Second, 30 * time.Minute
)

// Push is the fallback that is the web app's chat with its notifications. Any other is the name of a platform.
const Push = "push"

// otherChats lists a person's private chats that are in service, apart from one.
func (b *Bot) otherChats(tx *store.Tx, person scope.ID, besides chat.Address) []chat.Caller {
	return slices.DeleteFunc(b.People.Chats(tx, person), func(c chat.Caller) bool { return c.Address == besides.WholeChat() })
}

// fallbackOf returns a person on the route that they have chosen for when a chat of theirs cannot take a message.
func (b *Bot) fallbackOf(tx *store.Tx, person scope.ID, failing chat.Address) (chat.Caller, bool) {
	prefs := b.People.Prefs(tx, person)
	platform := chat.Platform(prefs.Fallback)
	switch {
	case prefs.Fallback == "" || failing.Group || prefs.Fallback == Push && !b.Notified(tx, person):
		return chat.Caller{}, false
	case platform == chat.Mail:
		by, _ := b.People.Reach(tx, person) // somebody who has no chat has no mailbox either
		_, none := b.OwnAddress(tx, by)
		at := chat.Address{Platform: chat.Mail, Chat: string(person)}
		return chat.Caller{Scope: person, Person: person, Address: at, Lang: prefs.Lang}, none == nil
	case prefs.Fallback == Push:
		platform = chat.Web
	}
	for _, to := range b.otherChats(tx, person, failing) {
		if to.Address.Platform == platform {
			return to, true
		}
	}
	return chat.Caller{}, false
}

// FallbackOn returns the platform on which a person's fallback reaches them now, or "" if it does not.
func (b *Bot) FallbackOn(tx *store.Tx, person scope.ID) chat.Platform {
	if to, found := b.fallbackOf(tx, person, chat.Address{}); found {
		return to.Address.Platform
	}
	return ""
}

// detour moves a message that its chat cannot take to its person's fallback, or back from there. It reports whether
// the message has moved.
func (b *Bot) detour(tx *store.Tx, m queue.Message) bool {
	if m.Detoured() {
		b.unsent.Delete(m.To)
		b.Outbox.Return(tx, m)
		return true
	}
	to, found := b.fallbackOf(tx, m.Scope, m.To)
	if !found || !m.MayDetour(tx) || m.File != nil && to.Address.Platform == chat.Mail {
		return false
	}
	b.unsent.Delete(m.To)
	b.Outbox.Detour(tx, m, to)
	return true
}

// detourAll is detour for everything that waits for a message's chat. It returns what stays.
func (b *Bot) detourAll(tx *store.Tx, m queue.Message) []queue.Message {
	return slices.DeleteFunc(queue.Queue(tx, m, 0), func(waiting queue.Message) bool { return b.detour(tx, waiting) })
}

// hold deals with a chat that is closed: what can go by the fallback does, and the rest waits. It returns when to try
// the chat again, if its person has not written by then.
func (b *Bot) hold(tx *store.Tx, m queue.Message) time.Time {
	var latest time.Time
	for _, waiting := range b.detourAll(tx, m) {
		if waiting.Held.IsZero() {
			// Reading it aloud would be paid for again at each try.
			waiting.Held, waiting.Speak = time.Now(), false
			b.Outbox.Save(tx, waiting)
		}
		if waiting.Held.After(latest) {
			latest = waiting.Held
		}
	}
	return time.Now().Add(min(max(time.Since(latest), soonestRetry), latestRetry))
}

// downForLong reports whether messages have waited long enough for the link to work again.
func (l *link) downForLong() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	unheard := l.problem != nil && !l.working.IsZero() && time.Since(l.working) >= longOutage
	return l.stopped || unheard || !l.failing.IsZero() && time.Since(l.failing) >= longOutage
}

// noteOutcome keeps the time since which the link has been failing, given how a send ended.
func (l *link) noteOutcome(failure error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if failure == nil || failureOf(failure).Failure != chat.Temporary {
		l.failing = time.Time{}
	} else if l.failing.IsZero() {
		l.failing = time.Now()
	}
}
