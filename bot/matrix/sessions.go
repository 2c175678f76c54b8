//go:build goolm

package matrix

import (
	"cmp"
	"context"
	"slices"
	"time"

	"maunium.net/go/mautrix/crypto"
	"maunium.net/go/mautrix/crypto/olm"
	"maunium.net/go/mautrix/id"
)

// The methods in this file keep the Olm sessions, over which devices pass each other the keys to rooms.

const (
	// maxSessions is how many are kept with one device. The library would cut any more down to five.
	maxSessions = 2 * crypto.MaxOlmSessionsPerDevice
	// maxOutsiders is how many sessions are kept, in all, with the devices of people who are not members.
	maxOutsiders = 500
)

func (k *keyStore) sessionKey(device id.SenderKey, session id.SessionID) string {
	return k.prefix + device.String() + " " + session.String()
}

// GetSessions returns the sessions with a device, reading them from the state the first time.
func (k *keyStore) GetSessions(_ context.Context, device id.SenderKey) (crypto.OlmSessionList, error) {
	if _, loaded := k.Sessions[device]; !loaded {
		for _, key := range k.state.keys(k.sessionKey(device, "")) {
			record, _ := k.get(key)
			if inner, err := olm.SessionFromPickled([]byte(record.Pickle), pickleKey); err == nil {
				session := &crypto.OlmSession{Internal: inner}
				session.CreationTime, session.LastDecryptedTime = record.At, record.Decrypted
				k.Sessions[device] = append(k.Sessions[device], session)
			}
		}
	}
	return slices.Clone(k.Sessions[device]), nil
}

func (k *keyStore) AddSession(ctx context.Context, device id.SenderKey, session *crypto.OlmSession) error {
	if sessions, _ := k.GetSessions(ctx, device); len(sessions) >= maxSessions { // it cannot fail
		idlest := slices.MinFunc(sessions, func(a, b *crypto.OlmSession) int { return a.LastDecryptedTime.Compare(b.LastDecryptedTime) })
		if err := k.DeleteSession(ctx, device, idlest); err != nil {
			return err
		}
	}
	k.Sessions[device], k.grown = append(k.Sessions[device], session), true
	return k.UpdateSession(ctx, device, session)
}

func (k *keyStore) UpdateSession(_ context.Context, device id.SenderKey, session *crypto.OlmSession) error {
	key := k.sessionKey(device, session.ID())
	record, _ := k.get(key)
	record.At, record.Decrypted, record.SenderKey = session.CreationTime, session.LastDecryptedTime, device
	if record.From == "" {
		record.From = k.ownerOf(device)
	}
	return k.put(key, session.Internal.Pickle, record)
}

// ownerOf returns whose a device is: the sender of the message in hand, or else the user who lists it.
func (k *keyStore) ownerOf(device id.SenderKey) id.UserID {
	if k.sender != "" {
		return k.sender
	}
	for user, devices := range k.Devices {
		for _, listed := range devices {
			if listed.IdentityKey == device {
				return user
			}
		}
	}
	return ""
}

// dropOutsiders deletes the oldest sessions with people who are not members, if there are too many. Anybody can start
// one, from any number of devices.
func (k *keyStore) dropOutsiders(isMember func(id.UserID) bool) {
	if !k.grown {
		return
	}
	k.grown = false
	theirs := slices.DeleteFunc(k.state.keys(k.prefix), func(key string) bool {
		record, _ := k.get(key)
		return record.From == "" || isMember(record.From)
	})
	for key := range k.state.trimKeys(theirs, maxOutsiders) {
		record, _ := k.get(key)
		delete(k.Sessions, record.SenderKey) // any that are left are read again
		k.unsaved[key] = ""
	}
}

func (k *keyStore) DeleteSession(ctx context.Context, device id.SenderKey, session *crypto.OlmSession) error {
	k.unsaved[k.sessionKey(device, session.ID())] = ""
	return k.MemoryStore.DeleteSession(ctx, device, session)
}

// GetLatestSession returns the session to send with, which is never one from before this start.
func (k *keyStore) GetLatestSession(_ context.Context, device id.SenderKey) (*crypto.OlmSession, error) {
	if all := k.Sessions[device]; len(all) > 0 && !all[len(all)-1].CreationTime.Before(k.opened) {
		return all[len(all)-1], nil
	}
	return nil, nil
}

func (k *keyStore) HasSession(ctx context.Context, device id.SenderKey) bool {
	latest, _ := k.GetLatestSession(ctx, device) // it cannot fail
	return latest != nil
}

func (k *keyStore) GetNewestSessionCreationTS(ctx context.Context, device id.SenderKey) (time.Time, error) {
	latest, err := k.GetLatestSession(ctx, device)
	return cmp.Or(latest, &crypto.OlmSession{}).CreationTime, err
}
