package matrix

import (
	"context"
	"maps"
	"slices"
	"time"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"brolly/internal/chat"
)

const (
	pollTime = 30 * time.Second
	// pollGrace is how much longer than pollTime a sync may take before its connection counts as dead.
	pollGrace = time.Minute
	pageSize  = 100
	// clockSkew is how far apart the clocks of a room's servers are taken to be.
	clockSkew = 10 * time.Minute
	// syncFilter leaves out what brolly never reads.
	syncFilter = `{"presence":{"not_types":["*"]},"account_data":{"not_types":["*"]},` +
		`"room":{"ephemeral":{"not_types":["*"]},"account_data":{"not_types":["*"]},"timeline":{"limit":20}}}`
)

// batch is what one sync brings. It is stored whole, or fetched again.
type batch struct {
	*session
	events  []chat.Event
	changed changes
	// toTell has, for each room, a message there that cannot be read.
	toTell map[id.RoomID]*event.Event
	// newlyHeld counts its messages that wait for their keys.
	newlyHeld int
}

// poll makes one sync, and stores its events with the position after them.
func (s *session) poll(ctx context.Context, wait bool) error {
	since := s.state.get(sinceKey)
	news, err := s.sync(ctx, since, wait)
	if err != nil {
		return err
	}
	if err := s.cipher.receive(ctx, news); err != nil {
		return err
	}
	b := &batch{session: s, changed: changes{}, toTell: map[id.RoomID]*event.Event{}}
	if err := b.retryHeld(ctx); err != nil {
		return err
	}
	for _, roomID := range slices.Sorted(maps.Keys(news.Rooms.Join)) {
		if err := b.readRoom(ctx, roomID, news.Rooms.Join[roomID], since == ""); err != nil {
			return err
		}
	}
	for roomID := range news.Rooms.Leave {
		b.leave(roomID, news.NextBatch)
	}
	b.noteInvitations(news.Rooms.Invite)
	if err := b.tellUnreadable(ctx); err != nil {
		return err
	}
	b.changed[sinceKey] = news.NextBatch
	if err := b.store(); err != nil {
		return err
	}
	for roomID := range news.Rooms.Join {
		s.moveMark(ctx, roomID)
	}
	return s.answerInvitations(ctx)
}

func (b *batch) store() error {
	b.choosing.Lock()
	defer b.choosing.Unlock()
	return b.state.commit(b.events, b.changed)
}

func (s *session) sync(ctx context.Context, since string, wait bool) (*mautrix.RespSync, error) {
	ctx, cancel := context.WithTimeout(ctx, pollTime+pollGrace)
	defer cancel()
	request := mautrix.ReqSync{Since: since, FilterID: syncFilter}
	if wait {
		request.Timeout = int(pollTime.Milliseconds())
	}
	return s.client.FullSyncRequest(ctx, request)
}

// readRoom handles what has happened in a room. The very first sync only notes where each room's history ends.
func (b *batch) readRoom(ctx context.Context, roomID id.RoomID, news *mautrix.SyncJoinedRoom, isFirstSync bool) error {
	timeline := news.Timeline.Events
	if len(timeline) == 0 {
		return nil
	}
	if news.Timeline.Limited || slices.ContainsFunc(timeline, func(e *event.Event) bool { return e.StateKey != nil }) {
		delete(b.views, roomID)
	}
	v, err := b.cachedView(ctx, roomID)
	if err != nil {
		return err
	}
	r, known := read[room](b.state, roomKey+roomID.String())
	if !known && len(v.members) < 2 { // it is still being made, and will be read from its start
		return nil
	}
	var missed []*event.Event
	if known || !isFirstSync {
		if missed, err = b.closeGap(ctx, roomID, r, news.Timeline); err != nil {
			return err
		}
	}
	if !known {
		r.Peer, r.Direct = b.peerIn(v), slices.ContainsFunc(missed, isDirectInvitation)
		if err := b.followUpgrade(ctx, v, &r); err != nil {
			return err
		}
	}
	if slices.Contains(b.config.Groups, roomID.String()) || r.isNamedIn(v) {
		r.Peer = ""
	}
	if r.Peer != "" {
		if err := b.notePrivate(ctx, v, r.Peer); err != nil {
			return err
		}
	}
	if err := b.readMissed(ctx, v, &r, missed); err != nil {
		return err
	}
	last := timeline[len(timeline)-1]
	r.Last, r.LastAt = last.ID, min(last.Timestamp, time.Now().UnixMilli())
	b.changed[roomKey+roomID.String()] = encode(r)
	return nil
}

// readMissed handles a room's new events. Of those up to the room's mark, it follows only who came and went.
func (b *batch) readMissed(ctx context.Context, v view, r *room, missed []*event.Event) error {
	mark, err := b.markOf(ctx, v.id)
	if err != nil {
		return err
	}
	marked := slices.IndexFunc(missed, func(e *event.Event) bool { return e.ID == mark })
	for i, e := range missed {
		if r.Replaced {
			break
		}
		e.RoomID = v.id
		if e.StateKey != nil {
			b.readState(v, r, e)
			continue
		}
		if e.Sender != b.client.UserID {
			r.Heard = e.ID
		}
		if i <= marked {
			continue
		}
		if err := b.readEvent(ctx, v, r, e); err != nil {
			return err
		}
	}
	return nil
}

// cachedView returns a room's view, which is empty if the bot has been removed meanwhile.
func (s *session) cachedView(ctx context.Context, roomID id.RoomID) (view, error) {
	if v, found := s.views[roomID]; found {
		return v, nil
	}
	v, err := s.look(ctx, roomID)
	if isGone(err) {
		return v, nil
	} else if err == nil {
		s.views[roomID] = v
	}
	return v, err
}

// closeGap returns a room's new events, oldest first. It pages back from a timeline that is not whole, as far as the
// last event that was handled or, in a new room, the bot's invitation.
func (s *session) closeGap(ctx context.Context, roomID id.RoomID, r room, timeline mautrix.SyncTimeline) ([]*event.Event, error) {
	var missed []*event.Event
	page, from := slices.Clone(timeline.Events), timeline.PrevBatch
	slices.Reverse(page)
	isWhole := !timeline.Limited && r.Last != ""
	for {
		for _, e := range page {
			if e.ID == r.Last || !isWhole && e.Timestamp < r.LastAt-clockSkew.Milliseconds() && len(missed) >= len(timeline.Events) {
				from = ""
				break
			}
			if missed = append(missed, e); s.isOwnInvitation(e) {
				from = ""
				break
			}
		}
		if isWhole || from == "" {
			slices.Reverse(missed)
			return missed, nil
		}
		earlier, err := s.client.Messages(ctx, roomID, from, "", mautrix.DirectionBackward, nil, pageSize)
		switch {
		case isGone(err):
			page, from = nil, ""
		case err != nil:
			return nil, err
		case earlier.End == from:
			page, from = earlier.Chunk, ""
		default:
			page, from = earlier.Chunk, earlier.End
		}
	}
}

// readState follows who comes and goes. A private chat is a group from the event that lets a third person in.
func (b *batch) readState(v view, r *room, e *event.Event) {
	change := viewOf(v.id, e)
	who := id.UserID(e.GetStateKey())
	member := change.members[who]
	gainsThird := member != nil && who != r.Peer && who != b.client.UserID
	switch {
	case r.Peer != "" && (gainsThird || change.open):
		r.Peer = ""
		b.add(v, r.Peer, e, chat.Event{Kind: chat.Joined})
	case r.Peer == "" && change.successor != "":
		b.noteUpgrade(v, r, e, change.successor)
	case r.Peer == "" && b.isOwnInvitation(e):
		b.add(v, r.Peer, e, chat.Event{Kind: chat.Joined})
	case member == nil || who == b.client.UserID || !member.Membership.IsLeaveOrBan():
	case r.Peer == "":
		b.add(v, r.Peer, e, chat.Event{Kind: chat.Departed, From: b.userIn(v, who)})
	case b.directOf(who) == v.id.String():
		b.add(v, r.Peer, e, chat.Event{Kind: chat.Left, From: b.userIn(v, who)})
	}
}

// get returns a value of the state as it will be once the batch is stored.
func (b *batch) get(key string) string {
	if value, changed := b.changed[key]; changed {
		return value
	}
	return b.state.get(key)
}

// directOf returns a person's main room, which may have ceased to be private.
func (b *batch) directOf(person id.UserID) string { return b.get(directKey + person.String()) }

// leave forgets a room that the bot has been removed from, or an invitation that was taken back.
func (b *batch) leave(roomID id.RoomID, position string) {
	r, known := read[room](b.state, roomKey+roomID.String())
	if known && !r.Replaced && (r.Peer == "" || b.directOf(r.Peer) == roomID.String()) {
		b.events = append(b.events, chat.Event{
			ID: "left" + roomID.String() + position, Kind: chat.Left, Address: addressOf(roomID, r.Peer), From: chat.User{ID: r.Peer.String()},
		})
	}
	if r.Peer != "" && !b.standing(r.Peer).Member { // nothing is kept of a stranger
		b.changed[encryptedKey+roomID.String()] = ""
		if b.directOf(r.Peer) == roomID.String() {
			b.changed[directKey+r.Peer.String()] = ""
		}
	}
	delete(b.views, roomID)
	delete(b.marks, roomID)
	b.changed[roomKey+roomID.String()], b.changed[inviteKey+roomID.String()] = "", ""
}

// add completes an event with what its source and its room say, and puts it in the batch.
func (b *batch) add(v view, peer id.UserID, source *event.Event, e chat.Event) {
	at := addressOf(v.id, peer)
	at.Thread = e.Address.Thread
	e.ID, e.At, e.Address = b.client.UserID.String()+source.ID.String(), time.UnixMilli(source.Timestamp), at
	if e.From.ID == "" && e.Kind != chat.Deleted {
		e.From = b.userIn(v, source.Sender)
	}
	if at.Group {
		e.Title = v.title
	}
	b.events = append(b.events, e)
}
