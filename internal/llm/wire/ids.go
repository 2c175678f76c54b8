package wire

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"brolly/internal/llm"
)

const (
	// maxOwnID is the longest id that is sent back to the model that issued it, whose signatures may refer
	// to it. maxForeignID is the longest that every server accepts.
	maxOwnID     = 64
	maxForeignID = 40
	// generatedIDLen is the one length that Mistral accepts.
	generatedIDLen = 9
)

// takenIDs is the set of call ids in a conversation.
type takenIDs map[string]bool

// claim reserves id if it is valid and unused. Otherwise it reserves a new one, derived from seed.
func (taken takenIDs) claim(id string, most int, seed string) string {
	for id == "" || len(id) > most || taken[id] || strings.ContainsFunc(id, notInID) {
		sum := sha256.Sum256([]byte(seed + id))
		id = hex.EncodeToString(sum[:])[:generatedIDLen]
	}
	taken[id] = true
	return id
}

func notInID(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", r)
}

// assignIDs replaces each id of a new reply's calls that is missing, invalid or
// already used, in the reply or in history.
func assignIDs(calls []llm.Call, history []llm.Message) {
	if len(calls) == 0 {
		return
	}
	taken := takenIDs{}
	for _, m := range history {
		for _, call := range m.Calls {
			taken[call.ID] = true
		}
	}
	// A random seed also avoids the ids of history that was compacted away.
	seed := rand.Text()
	for i := range calls {
		calls[i].ID = taken.claim(calls[i].ID, maxOwnID, seed)
	}
}
