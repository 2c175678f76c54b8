package memory

import (
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// A group's messages are stored once, by time. A conversation only points at them, so that one which expires or is
// deleted leaves no copy behind.

var (
	// said is keyed by time and then thread.
	said = store.NewTable[Said]("said")
	// saidKeys maps the platform's id for a message to its key in said.
	saidKeys = store.NewTable[string]("said_keys")
)

// Said is a message that somebody wrote in a group.
type Said struct {
	// At differs for each of a group's messages.
	At     time.Time `json:"at"`
	Thread string    `json:"thread,omitempty"`
	// Unseen is true for a stranger's message, of which nothing else is stored.
	Unseen    bool   `json:"unseen,omitempty"`
	MessageID string `json:"message_id,omitempty"`
	UserID    string `json:"user_id,omitempty"`
	Speaker   string `json:"speaker,omitempty"`
	Guest     bool   `json:"guest,omitempty"`
	// RepliesTo names the author of the message that it replies to.
	RepliesTo string `json:"replies_to,omitempty"`
	Text      string `json:"text,omitempty"`
	// Own is true if Text is a member's own words.
	Own bool `json:"own,omitempty"`
	// Answered is true if it was passed on to be answered, which puts it in the chat's conversation too.
	Answered bool `json:"answered,omitempty"`
}

func secondKey(at time.Time) string { return store.Key(uint64(max(at.Unix(), 0))) }

func timeKey(at time.Time) string { return secondKey(at) + store.Key(uint64(at.Nanosecond())) }

func threadOf(key string) string { return key[2*len(store.Key(0)):] }

func (m *Said) key() string { return timeKey(m.At) + m.Thread }

// Keep stores a group's message. It goes after the others of the same second.
func Keep(tx *store.Tx, s scope.ID, m Said) {
	for _, latest := range said.Backward(tx, s, secondKey(m.At)) {
		if !m.At.After(latest.At) {
			m.At = latest.At.Add(time.Nanosecond)
		}
		break
	}
	said.Put(tx, s, m.key(), m)
	if m.MessageID != "" {
		saidKeys.Put(tx, s, m.MessageID, m.key())
	}
}

func findSaid(tx *store.Tx, s scope.ID, messageID string) (Said, bool) {
	key, _ := saidKeys.Get(tx, s, messageID)
	return said.Get(tx, s, key)
}

// KeepEdit changes the text of a message, if that is still stored.
func KeepEdit(tx *store.Tx, s scope.ID, edited Said) {
	if m, found := findSaid(tx, s, edited.MessageID); found && m.UserID == edited.UserID && m.Text != edited.Text {
		m.Text, m.Own = edited.Text, m.Own && edited.Own
		said.Put(tx, s, m.key(), m)
	}
}

func dropSaid(tx *store.Tx, s scope.ID, m Said) {
	said.Delete(tx, s, m.key())
	// A group that becomes a supergroup numbers its messages afresh, so the id may be a later message's by now.
	if key, _ := saidKeys.Get(tx, s, m.MessageID); key == m.key() {
		saidKeys.Delete(tx, s, m.MessageID)
	}
}

// DropSaidBefore removes a group's oldest messages from before a time, at most some number of them, and returns how
// many went.
func DropSaidBefore(tx *store.Tx, s scope.ID, before time.Time, most int) int {
	var old []Said
	for _, m := range said.Scan(tx, s, "", "") {
		if !m.At.Before(before) || len(old) == most {
			break
		}
		old = append(old, m)
	}
	for _, m := range old {
		dropSaid(tx, s, m)
	}
	return len(old)
}

// ExpireSaid removes all of a group's messages from before a time, in short transactions.
func ExpireSaid(db *store.DB, s scope.ID, before time.Time) error {
	const batch = 1000
	for {
		due, err := store.Read(db, func(tx *store.Tx) bool {
			for key := range said.Bucket.Scan(tx, s, "", "") {
				return key < timeKey(before)
			}
			return false
		})
		if err != nil || !due {
			return err
		}
		if err := db.Write(func(tx *store.Tx) { DropSaidBefore(tx, s, before, batch) }); err != nil {
			return err
		}
	}
}

func (m *Said) matches(t *Target) bool { return t.Holds(m.Text) || t.Holds(m.Speaker) }

func forgetSaid(tx *store.Tx, t Target) {
	var unwanted []Said
	said.Revise(tx, t.Scope, func(m *Said) bool {
		if m.matches(&t) {
			unwanted = append(unwanted, *m)
		} else if t.Holds(m.RepliesTo) {
			m.RepliesTo = ""
			return true
		}
		return false
	})
	for _, m := range unwanted {
		dropSaid(tx, t.Scope, m)
	}
}

// ForgetDeleted removes a message that was deleted in a group. If brolly had answered it, it also leaves the
// conversation and the daily log.
func ForgetDeleted(tx *store.Tx, c chat.Caller, messageID string) {
	m, found := findSaid(tx, c.Scope, messageID)
	if !found {
		return
	}
	dropSaid(tx, c.Scope, m)
	if !m.Answered {
		return
	}
	copies := map[string]Entry{}
	for key, e := range entriesIn(tx, c.Scope, chat.PeriodSince(m.At.Add(-time.Minute))) {
		if e.SourceID == messageID {
			copies[key] = e
		}
	}
	for key, e := range copies {
		eraseEntry(tx, c.Scope, key, e)
	}
}

// LastWrote returns a user's latest message from before a time.
func LastWrote(tx *store.Tx, c chat.Caller, before time.Time) (Said, bool) {
	within := chat.Period{Thread: c.Address.Thread}
	for _, m := range said.Backward(tx, c.Scope, "") {
		if m.UserID == c.User.ID && within.Covers(m.Thread) && m.At.Before(before) {
			return m, true
		}
	}
	return Said{}, false
}

// byline says who wrote the message, and to whom and where if that is known.
func (m *Said) byline() string {
	parts := []string{m.Speaker}
	if m.Guest {
		parts = append(parts, "(guest)")
	}
	if m.RepliesTo != "" {
		parts = append(parts, "to", m.RepliesTo)
	}
	if m.Thread != "" {
		parts = append(parts, "in topic", m.Thread)
	}
	return strings.Join(parts, " ")
}
