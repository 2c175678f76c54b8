//go:build goolm

package matrix

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"time"

	"maunium.net/go/mautrix/crypto"
	"maunium.net/go/mautrix/crypto/olm"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"
)

const (
	// olmKey is followed by the device's id, and then by "account" or by another device's key.
	olmKey  = "olm/"
	hashKey = "decrypted/"
	// maxHashes is more messages from devices than one sync brings.
	maxHashes = 500
	// maxRemembered limits the list of decrypted room messages, by which a replay is told.
	maxRemembered = 5000
)

// shelf holds the latest keys to rooms' messages from one kind of sender. Anybody can send the bot a key, so each kind
// pushes out only its own.
type shelf struct {
	prefix string
	limit  int
}

var (
	membersShelf   = shelf{"megolm/", 2000}
	guestsShelf    = shelf{"megolm-guest/", 500}
	strangersShelf = shelf{"megolm-stranger/", 100}
	shelves        = [...]shelf{membersShelf, guestsShelf, strangersShelf}
)

func (s shelf) key(roomID id.RoomID, session id.SessionID) string {
	return s.prefix + roomID.String() + " " + session.String()
}

func (s *session) shelfFor(sender id.UserID, roomID id.RoomID) shelf {
	if sender == s.client.UserID || s.standing(sender).Member {
		return membersShelf
	}
	if r, known := read[room](s.state, roomKey+roomID.String()); known && r.Peer == "" {
		return guestsShelf
	}
	return strangersShelf
}

// pickleKey is no secret. The library's format needs one, and the database is guarded as .env is.
var pickleKey = []byte("brolly")

// keyStore keeps the keys that cannot be had again in the channel's state: the device's own, its sessions with other
// devices, and the keys to rooms' messages. The rest lives in the MemoryStore. So after a restart other people's
// devices are looked up again, and the bot sends with new keys, which a restored backup cannot have used before.
type keyStore struct {
	*crypto.MemoryStore
	state    *state
	shelfFor func(sender id.UserID, roomID id.RoomID) shelf
	// prefix starts the keys of this device's records.
	prefix string
	// unsaved is what Flush will store. Nothing else does, so a session is never saved without the key that it brought.
	unsaved changes
	opened  time.Time
	// rotation is the setting of the room for which a message is being encrypted.
	rotation *event.EncryptionEventContent
	// sender is who sent the message from a device that is being read, if any.
	sender id.UserID
	// grown is true if a session has been added since dropOutsiders last ran.
	grown bool
}

func newKeyStore(s *session) *keyStore {
	k := &keyStore{
		MemoryStore: crypto.NewMemoryStore(nil), state: s.state, shelfFor: s.shelfFor,
		prefix: olmKey + s.client.DeviceID.String() + "/", unsaved: changes{}, opened: time.Now(),
	}
	for _, key := range s.state.keys(olmKey) {
		if !strings.HasPrefix(key, k.prefix) { // an earlier device's
			k.unsaved[key] = ""
		}
	}
	return k
}

func (k *keyStore) Flush(context.Context) error {
	if len(k.unsaved) == 0 {
		return nil
	}
	for _, s := range shelves {
		maps.Copy(k.unsaved, k.state.trim(s.prefix, s.limit))
	}
	maps.Copy(k.unsaved, k.state.trim(hashKey, maxHashes))
	err := k.state.commit(nil, k.unsaved)
	if err == nil {
		clear(k.unsaved)
	}
	return err
}

// flushFirst is the cipher's way to the homeserver. It stores the keys before each call, so that no other device can
// learn of a key or a session that a kill or a full disk would take from the bot.
type flushFirst struct {
	keys *keyStore
	next http.RoundTripper
}

func (f flushFirst) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := f.keys.Flush(request.Context()); err != nil {
		return nil, err
	}
	return f.next.RoundTrip(request)
}

// pickled is a key or a session in the library's format, with what the library keeps beside it.
type pickled struct {
	dated
	Pickle string `json:"pickle"`

	Decrypted time.Time `json:"decrypted,omitzero"`

	From       id.UserID    `json:"from,omitempty"`
	SenderKey  id.SenderKey `json:"sender_key,omitempty"`
	SigningKey id.Ed25519   `json:"signing_key,omitempty"`
	Source     id.KeySource `json:"source,omitempty"`
}

// get decodes a record, saved or not, and reports whether there is one.
func (k *keyStore) get(key string) (record pickled, found bool) {
	err := json.Unmarshal([]byte(cmp.Or(k.unsaved[key], k.state.get(key))), &record)
	return record, err == nil
}

func (k *keyStore) put(key string, pickle func([]byte) ([]byte, error), record pickled) error {
	text, err := pickle(pickleKey)
	if err == nil {
		record.Pickle = string(text)
		k.unsaved[key] = encode(record)
	}
	return err
}

func (k *keyStore) GetAccount(context.Context) (*crypto.OlmAccount, error) {
	record, found := k.get(k.prefix + "account")
	if !found {
		return nil, nil
	}
	account, err := olm.AccountFromPickled([]byte(record.Pickle), pickleKey)
	return &crypto.OlmAccount{Internal: account}, err
}

func (k *keyStore) PutAccount(_ context.Context, account *crypto.OlmAccount) error {
	return k.put(k.prefix+"account", account.Internal.Pickle, pickled{})
}

func (k *keyStore) PutGroupSession(_ context.Context, key *crypto.InboundGroupSession) error {
	return k.put(k.shelfFor(key.SourceUser, key.RoomID).key(key.RoomID, key.ID()), key.Internal.Pickle, pickled{
		dated: dated{time.Now()}, From: key.SourceUser, SenderKey: key.SenderKey, SigningKey: key.SigningKey, Source: key.KeySource,
	})
}

// findRoomKey looks on every shelf. It moves the key of somebody who has been let in since they sent it.
func (k *keyStore) findRoomKey(roomID id.RoomID, session id.SessionID) (record pickled, found bool) {
	for _, s := range shelves {
		if record, found = k.get(s.key(roomID, session)); !found {
			continue
		}
		if s != membersShelf && k.shelfFor(record.From, roomID) == membersShelf {
			k.unsaved[s.key(roomID, session)], k.unsaved[membersShelf.key(roomID, session)] = "", encode(record)
		}
		break
	}
	return record, found
}

func (k *keyStore) GetGroupSession(_ context.Context, roomID id.RoomID, session id.SessionID) (*crypto.InboundGroupSession, error) {
	record, found := k.findRoomKey(roomID, session)
	if !found {
		return nil, nil
	}
	inner, err := olm.InboundGroupSessionFromPickled([]byte(record.Pickle), pickleKey)
	return &crypto.InboundGroupSession{
		Internal: inner, RoomID: roomID, ReceivedAt: record.At,
		SourceUser: record.From, SenderKey: record.SenderKey, SigningKey: record.SigningKey, KeySource: record.Source,
	}, err
}

func (k *keyStore) ValidateMessageIndex(ctx context.Context, session id.SessionID, eventID id.EventID, index uint, sent int64) (bool, error) {
	if len(k.MessageIndices) >= maxRemembered {
		clear(k.MessageIndices)
	}
	return k.MemoryStore.ValidateMessageIndex(ctx, session, eventID, index, sent)
}

// PutOlmHash notes a message from a device. A sync that is fetched again after a kill repeats it, and it would
// otherwise pass for a sign of a broken session.
func (k *keyStore) PutOlmHash(_ context.Context, hash [32]byte, received time.Time) error {
	k.unsaved[hashKey+hex.EncodeToString(hash[:])] = encode(dated{received})
	return nil
}

func (k *keyStore) GetOlmHash(_ context.Context, hash [32]byte) (time.Time, error) {
	record, _ := k.get(hashKey + hex.EncodeToString(hash[:]))
	return record.At, nil
}

// The methods below make it a crypto.StateStore. The cipher itself follows who is in each room.

func (*keyStore) IsEncrypted(context.Context, id.RoomID) (bool, error) { return true, nil }

func (*keyStore) FindSharedRooms(context.Context, id.UserID) ([]id.RoomID, error) { return nil, nil }

func (k *keyStore) GetEncryptionEvent(context.Context, id.RoomID) (*event.EncryptionEventContent, error) {
	return k.rotation, nil
}

// GetHistoryVisibility keeps apps from passing the bot's keys on to people who join later.
func (*keyStore) GetHistoryVisibility(context.Context, id.RoomID) (*event.HistoryVisibilityEventContent, error) {
	return &event.HistoryVisibilityEventContent{HistoryVisibility: event.HistoryVisibilityJoined}, nil
}
