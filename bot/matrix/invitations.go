package matrix

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"brolly/internal/stable"
)

const (
	// maxInvitations is how many may wait for their senders to be let in.
	maxInvitations = 100
	// A visit is a stay in a stranger's direct chat, for them to send a code in.
	maxVisits = 5
	visitTime = 15 * time.Minute
)

type invitation struct {
	dated
	From id.UserID `json:"from"`
	// Direct is true if the room looks like a chat of two, which is all that an invitation shows.
	Direct bool `json:"direct,omitempty"`
	// VisitEnds is zero unless a visit has begun.
	VisitEnds time.Time `json:"visit_ends,omitzero"`
}

// noteInvitations stores new invitations, since a homeserver tells of each only once.
func (b *batch) noteInvitations(rooms map[id.RoomID]*mautrix.SyncInvitedRoom) {
	for roomID, invited := range rooms {
		i := slices.IndexFunc(invited.State.Events, b.isOwnInvitation)
		if i < 0 {
			continue
		}
		v := viewOf(roomID, invited.State.Events...)
		own := invited.State.Events[i]
		isDirect := !v.open && len(v.members) <= 2 && (v.title == "" || own.Content.AsMember().IsDirect)
		b.changed[inviteKey+roomID.String()] = encode(invitation{dated: dated{time.Now()}, From: own.Sender, Direct: isDirect})
	}
}

func (s *session) isOwnInvitation(e *event.Event) bool {
	return e.Type.Type == event.StateMember.Type && e.GetStateKey() == s.client.UserID.String() && e.Content.Raw["membership"] == string(event.MembershipInvite)
}

// answerInvitations joins the rooms that a member has invited the bot to, and those that the config names. Whoever has
// a code needs a chat to send it in, so while one is unused the bot also visits a few strangers' direct chats.
func (s *session) answerInvitations(ctx context.Context) error {
	waiting, visits := map[id.RoomID]invitation{}, 0
	for _, key := range s.state.keys(inviteKey) {
		invited, _ := read[invitation](s.state, key)
		waiting[id.RoomID(strings.TrimPrefix(key, inviteKey))] = invited
		if !invited.VisitEnds.IsZero() {
			visits++
		}
	}
	newestFirst := func(a, b id.RoomID) int { return waiting[b].At.Compare(waiting[a].At) }
	for _, roomID := range stable.Sorted(maps.Keys(waiting), newestFirst) {
		invited, key := waiting[roomID], inviteKey+roomID.String()
		sender := s.standing(invited.From)
		if !sender.Member && sender.Expected && invited.Direct && invited.VisitEnds.IsZero() && visits < maxVisits {
			invited.VisitEnds = time.Now().Add(visitTime)
			visits++
			if err := s.state.put(key, encode(invited)); err != nil {
				return err
			}
		}
		var settled bool
		if sender.Member || slices.Contains(s.config.Groups, roomID.String()) {
			settled = s.join(ctx, roomID)
		} else if !invited.VisitEnds.IsZero() {
			settled = s.visit(ctx, roomID, invited)
		}
		if !settled {
			continue
		}
		if err := s.state.put(key, ""); err != nil {
			return err
		}
	}
	return s.trimInvitations()
}

// join reports whether it need not be tried again. One room's server must not hold up the others, so it does not fail.
func (s *session) join(ctx context.Context, roomID id.RoomID) (settled bool) {
	_, err := s.client.JoinRoomByID(ctx, roomID)
	if err != nil {
		s.log.Warn("cannot join a Matrix room", "room", roomID, "error", err)
	}
	return err == nil || !willPass(err)
}

// visit joins a stranger's room. It leaves again once their time is up, or as soon as the room proves to be a group.
func (s *session) visit(ctx context.Context, roomID id.RoomID, invited invitation) (over bool) {
	r, joined := read[room](s.state, roomKey+roomID.String())
	if time.Now().After(invited.VisitEnds) || joined && r.Peer != invited.From {
		_, err := s.client.LeaveRoom(ctx, roomID)
		return err == nil || !willPass(err)
	}
	if !joined {
		s.join(ctx, roomID)
	}
	return false
}

// trimInvitations drops the oldest invitations if too many wait. It keeps the visits, which have yet to be ended.
func (s *session) trimInvitations() error {
	dropped := s.state.trim(inviteKey, maxInvitations)
	maps.DeleteFunc(dropped, func(key, _ string) bool {
		invited, _ := read[invitation](s.state, key)
		return !invited.VisitEnds.IsZero()
	})
	return s.state.commit(nil, dropped)
}

func isDirectInvitation(e *event.Event) bool {
	return e.Type.Type == event.StateMember.Type && e.Content.Raw["is_direct"] == true
}
