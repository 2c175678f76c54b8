package matrix

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/stable"
)

// The keys of what the channel stores. Those that end in a slash are followed by an id.
const (
	accountKey = "account"
	deviceKey  = "device"
	loginKey   = "login/"
	sinceKey   = "since"
	roomKey    = "room/"
	directKey  = "direct/"
	inviteKey  = "invite/"
	choicesKey = "choices/"
	heldKey    = "held/"
	tappedKey  = "tapped/"
	// encryptedKey is followed by a private room's id. It outlasts the bot's stay there.
	encryptedKey = "encrypted/"
)

// changes are values to store. An empty one deletes its key.
type changes map[string]string

// storage is the part of a chat.Host that keeps the state.
type storage interface {
	Accept(events []chat.Event, state map[string]string) error
	State() (map[string]string, error)
}

// state is a copy of what the host stores for the channel. It changes only after the host's has.
type state struct {
	host   storage
	mu     sync.Mutex
	values map[string]string
}

func loadState(host storage) (*state, error) {
	values, err := host.State()
	return &state{host: host, values: values}, err
}

func (s *state) get(key string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values[key]
}

// keys lists, in order, the keys that start with a prefix.
func (s *state) keys(prefix string) (found []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.values {
		if strings.HasPrefix(key, prefix) {
			found = append(found, key)
		}
	}
	slices.Sort(found)
	return found
}

// commit stores events and changes in one transaction.
func (s *state) commit(events []chat.Event, changed changes) error {
	maps.DeleteFunc(changed, func(key, value string) bool { return s.get(key) == value })
	if len(events) == 0 && len(changed) == 0 {
		return nil
	}
	if err := s.host.Accept(events, changed); err != nil {
		return say.Error("matrix.not_stored", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, value := range changed {
		if s.values[key] = value; value == "" {
			delete(s.values, key)
		}
	}
	return nil
}

func (s *state) put(key, value string) error { return s.commit(nil, changes{key: value}) }

// useDevice notes which device the state is for. A new one syncs from the start, and a new account keeps nothing but
// its sign-in.
func (s *state) useDevice(user, device string) error {
	changed := changes{}
	if s.get(accountKey) != user {
		for _, old := range s.keys("") {
			changed[old] = ""
		}
		delete(changed, loginKey+user)
	}
	if s.get(deviceKey) != device {
		changed[sinceKey] = ""
	}
	changed[accountKey], changed[deviceKey] = user, device
	return s.commit(nil, changed)
}

// dated is the part of a record that says when it was stored.
type dated struct {
	At time.Time `json:"at"`
}

// trim returns the changes that make room under a prefix. Once it has reached the limit, its oldest tenth goes.
func (s *state) trim(prefix string, limit int) changes { return s.trimKeys(s.keys(prefix), limit) }

// trimKeys is trim for the records that have some keys.
func (s *state) trimKeys(keys []string, limit int) changes {
	deleted := changes{}
	if len(keys) < limit {
		return deleted
	}
	stored := map[string]dated{}
	for _, key := range keys {
		stored[key], _ = read[dated](s, key)
	}
	stable.Sort(keys, func(a, b string) int { return stored[a].At.Compare(stored[b].At) })
	for _, key := range keys[:len(keys)-limit*9/10] {
		deleted[key] = ""
	}
	return deleted
}

// read decodes a record. A damaged one counts as missing.
func read[T any](s *state, key string) (record T, found bool) {
	err := json.Unmarshal([]byte(s.get(key)), &record)
	return record, err == nil
}

func encode[T any](record T) string {
	text, _ := json.Marshal(record) // the records hold only what JSON can
	return string(text)
}
