//go:build goolm

package matrix

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/crypto"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"brolly/internal/say"
)

const (
	encrypts      = true
	whyUnreadable = say.Phrase("matrix.undecryptable")
)

// cipher is the device's end-to-end encryption. It does one thing at a time, and stores keys before anything that
// depends on them is sent or acknowledged, so that a kill cannot leave it out of step with other devices.
type cipher struct {
	*session
	mu      sync.Mutex
	machine *crypto.OlmMachine
	keys    *keyStore
	// sharedWith lists, for each room, who has been given the key that the bot now uses there.
	sharedWith map[id.RoomID][]id.UserID
	// restocked is true once the one-time keys on the homeserver have been replaced.
	restocked bool
}

func newCipher(ctx context.Context, s *session) (*cipher, error) {
	c := &cipher{session: s, keys: newKeyStore(s), sharedWith: map[id.RoomID][]id.UserID{}}
	client, err := mautrix.NewClient(s.config.Homeserver, s.client.UserID, s.client.AccessToken)
	if err != nil {
		return nil, err
	}
	client.DeviceID, client.Client = s.client.DeviceID, &http.Client{Transport: flushFirst{c.keys, s.client.Client.Transport}, Timeout: callTime}
	c.machine = crypto.NewOlmMachine(client, nil, c.keys, c.keys)
	c.machine.DisableRatchetTracking, c.machine.DisableSharedGroupSessionTracking, c.machine.DisableDecryptKeyFetching = true, true, true
	c.machine.IgnorePostDecryptionParseErrors = true
	c.machine.NeedsUnwedgeCallback = c.mend
	if err := c.machine.Load(ctx); err != nil {
		return nil, fatal{say.Error("matrix.other_keys")}
	}
	published, err := s.client.QueryKeys(ctx, &mautrix.ReqQueryKeys{DeviceKeys: mautrix.DeviceKeysRequest{s.client.UserID: {}}})
	if err != nil {
		return nil, err
	}
	if err := c.publish(ctx, published); err != nil {
		return nil, err
	}
	if err := c.crossSign(ctx, published); err != nil {
		s.log.Warn("brolly's Matrix device is not cross-signed, so apps will show it as unverified", "error", err)
	}
	return c, c.keys.Flush(ctx)
}

// publish gives the homeserver the device's keys if it lacks them. It never replaces others, which apps would refuse.
func (c *cipher) publish(ctx context.Context, published *mautrix.RespQueryKeys) error {
	account := c.machine.GetAccount()
	switch published.DeviceKeys[c.client.UserID][c.client.DeviceID].Keys.GetEd25519(c.client.DeviceID) {
	case account.SigningKey():
		account.Shared = true
		return nil
	case "":
		return c.machine.ShareKeys(ctx, 0)
	}
	return errors.Join(fatal{say.Error("matrix.other_keys")}, forgetLogin(c.host, c.client))
}

// receive takes the keys that a sync brings, and tops up the one-time keys.
func (c *cipher) receive(ctx context.Context, news *mautrix.RespSync) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, user := range slices.Concat(news.DeviceLists.Changed, news.DeviceLists.Left) {
		c.forgetDevices(user)
	}
	for _, e := range news.ToDevice.Events {
		e.Type.Class = event.ToDeviceEventType
		if e.Type == event.ToDeviceEncrypted && e.Content.ParseRaw(e.Type) == nil {
			c.keys.sender = e.Sender
			c.machine.HandleToDeviceEvent(ctx, e)
			c.keys.sender = ""
		}
	}
	if err := c.keys.Flush(ctx); err != nil {
		return err
	}
	c.keys.dropOutsiders(func(user id.UserID) bool { return c.standing(user).Member })
	c.topUp(ctx, news.DeviceOTKCount.SignedCurve25519)
	return c.keys.Flush(ctx)
}

// topUp publishes new one-time keys if the homeserver is short of them. It never offers a key twice: an upload whose
// outcome is unknown may have arrived, and a key that has been claimed since would then go to a second device.
func (c *cipher) topUp(ctx context.Context, count int) {
	account := c.machine.GetAccount().Internal
	account.MarkKeysAsPublished()
	if count >= int(account.MaxNumberOfOneTimeKeys()/2) {
		return
	}
	// A sync's count may be stale, and a surplus would push out keys that are still on offer.
	const askTheHomeserver = -1
	if err := c.machine.ShareKeys(ctx, askTheHomeserver); err != nil {
		c.log.Warn("cannot publish Matrix one-time keys", "error", err)
	}
}

// forgetDevices makes the next message to a user look up their devices again, and use a new key.
func (c *cipher) forgetDevices(user id.UserID) {
	delete(c.keys.Devices, user)
	for roomID, users := range c.sharedWith {
		if slices.Contains(users, user) {
			delete(c.sharedWith, roomID)
		}
	}
}

// mend starts afresh with a device whose message could not be decrypted. That happens after an old backup is restored,
// when the homeserver may also be handing out one-time keys that the backup lacks.
func (c *cipher) mend(ctx context.Context, sender id.UserID, key id.SenderKey) {
	if !c.standing(sender).Member {
		return
	}
	c.machine.UnwedgeDevice(ctx, sender, key)
	if !c.restocked {
		c.machine.GetAccount().Internal.MarkKeysAsPublished()
		c.restocked = c.machine.RepairOneTimeKeys(ctx) == nil
	}
}

func (c *cipher) decrypt(ctx context.Context, e *event.Event) (*event.Event, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, err := c.keys.GetGroupSession(ctx, e.RoomID, e.Content.AsEncrypted().SessionID)
	if err != nil {
		return nil, err
	} else if key != nil && key.SourceUser != e.Sender {
		return nil, errors.New("the message's key came from somebody other than its sender")
	}
	return c.machine.DecryptMegolmEvent(ctx, e)
}

// askForKey asks the sender's devices for a message's key.
func (c *cipher) askForKey(ctx context.Context, e *event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	content := e.Content.AsEncrypted()
	//nolint:staticcheck // Apps still match a request by the sender's key.
	err := c.machine.SendRoomKeyRequest(ctx, e.RoomID, content.SenderKey, content.SessionID, "", map[id.UserID][]id.DeviceID{e.Sender: {"*"}})
	if err != nil {
		c.log.Debug("cannot ask for a Matrix key", "error", err)
	}
}

// encrypt seals a message for those who are in a room now. Whenever they change, so does the key.
func (c *cipher) encrypt(ctx context.Context, v view, content *event.MessageEventContent) (*event.EncryptedEventContent, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// With its own account among them, the library would spend a one-time key on a session with itself.
	readers := slices.DeleteFunc(v.present(), func(user id.UserID) bool { return user == c.client.UserID })
	if !slices.Equal(c.sharedWith[v.id], readers) {
		delete(c.keys.OutGroupSessions, v.id)
	}
	c.keys.rotation = v.encryption
	if err := c.machine.ShareGroupSession(ctx, v.id, readers); err != nil {
		return nil, err
	}
	c.sharedWith[v.id] = readers
	sealed, err := c.machine.EncryptMegolmEvent(ctx, v.id, event.EventMessage, content)
	return sealed, errors.Join(err, c.keys.Flush(ctx))
}

// canReach reports whether a person has a device that can read encrypted messages.
func (c *cipher) canReach(ctx context.Context, person id.UserID) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	devices, err := c.machine.FetchKeys(ctx, []id.UserID{person}, true)
	return len(devices[person]) > 0, err
}
