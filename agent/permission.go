package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"brolly/internal/llm"
	"brolly/internal/store"
	"brolly/internal/web"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

// mustAsk is the one place that decides whether a call needs an approval. A call
// is marked if the model wrote it in sight of outside content.
func (r *run) mustAsk(c *pendingCall, marked bool) (bool, error) {
	switch {
	case c.Risk <= tools.Local, c.Risk < tools.Grave && !marked:
		return false, nil
	// If what the call would do has changed since it was shown, as an attachment can, it asks again.
	case r.view[c.at].State == memory.Allowed && r.Allowed == c.grant(), r.allowedInSitting(c.grant()):
		return false, nil
	case c.Risk != tools.Outward:
		return true, nil
	}
	byJob, err := store.Read(r.DB, func(tx *store.Tx) bool { return schedules.Allows(tx, r.Task.Run, c.grant()) })
	return !byJob && !slices.Contains(r.Grants, c.grant()), err
}

// grant names what a wider approval of the call covers. For a grave call, that
// is only the very same call again.
func (c *pendingCall) grant() string {
	if c.Risk == tools.Grave {
		return fmt.Sprintf("%s %x", c.Name, sha256.Sum256([]byte(c.Exact)))
	}
	return c.Grant
}

// sitting is one run of a terminal chat that works in a folder.
type sitting struct {
	id     string
	grants []string
}

func (r *run) inSitting() bool { return r.Sitting != "" && r.Caller.Address.Folder() != "" }

func (r *run) allowedInSitting(grant string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sittings[r.Caller.Address]
	return r.inSitting() && s.id == r.Sitting && slices.Contains(s.grants, grant)
}

func (r *run) allowInSitting(grant string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sittings[r.Caller.Address]
	if s.id != r.Sitting {
		s = sitting{id: r.Sitting}
	}
	s.grants = append(s.grants, grant)
	r.sittings[r.Caller.Address] = s
}

// given reports whether a person or a result gave a URL. Fetching such a one
// tells its server nothing that the model chose to put in it.
func (r *run) given(address string) bool {
	holds := func(text string) bool {
		return slices.ContainsFunc(web.Links(text), func(link string) bool { return web.Canonical(link) == address })
	}
	return slices.ContainsFunc(r.view, func(e memory.Entry) bool {
		typed := e.Role == llm.User && !e.Noted && !e.Outside
		return (typed || e.Linkable) && holds(e.Text) || e.Linkable && (holds(e.Foreign) || holds(e.Context))
	})
}
