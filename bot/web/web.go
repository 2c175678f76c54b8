// Package web is the channel of the web app's chat. It plays the part of a platform's server too: a message is
// delivered once it is in the person's transcript, where any of their browsers can read it.
package web

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/people"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Channel implements chat.Channel, chat.ButtonHandler, chat.Downloader and chat.Screen.
type Channel struct {
	db      *store.DB
	secrets *secret.Redactor
	// Arrived, if set before Run, is called in the transaction that adds one of brolly's messages to a transcript.
	Arrived func(*store.Tx, scope.ID, Bubble)
	// Shown, if set before Run, returns as much of a person's text as their transcript may keep.
	Shown func(*store.Tx, chat.Event) string

	running chan struct{}
	host    chat.Host

	mu   sync.Mutex
	tabs []*Tab
	// drafts holds the preview of the turn under way in each person's chat.
	drafts map[scope.ID]*preview
}

// New returns a channel that keeps its transcripts in db.
func New(db *store.DB, secrets *secret.Redactor) *Channel {
	return &Channel{db: db, secrets: secrets, running: make(chan struct{}), drafts: map[scope.ID]*preview{}}
}

// Run records the host that Say and Tap pass events to, and waits for ctx to end. Call it only once.
func (c *Channel) Run(ctx context.Context, host chat.Host) error {
	c.host = host
	close(c.running)
	<-ctx.Done()
	return nil
}

// Post is a message from a person. Their browser picks the ID, and sends the post again until it is acknowledged.
type Post struct {
	ID, Text string
	Files    []chat.File
}

// Say adds a post to the person's transcript and passes it to the bot. It returns once both are stored.
func (c *Channel) Say(ctx context.Context, by chat.Caller, p Post) error {
	b := Bubble{ID: "m" + p.ID, Mine: true}
	e := chat.Event{Kind: chat.Message, MessageID: b.ID, Text: p.Text, Own: true, Addressed: true}
	for _, f := range p.Files {
		if _, _, isClient := secret.GoogleClient(f.Data); isClient {
			f.Name = "client_secret.json" // the bot knows it by its name
		}
		e.Attachments = append(e.Attachments, chat.Attachment{
			Kind: f.Kind, Name: f.Name, Size: int64(len(f.Data)), MIME: http.DetectContentType(f.Data), Own: f.Kind == chat.Voice,
		})
	}
	text := p.Text
	e.Address, e.From = by.Address, by.User
	if c.Shown != nil {
		if err := c.db.Write(func(tx *store.Tx) { text = c.Shown(tx, e) }); err != nil {
			return err
		}
	}
	hidden := text != p.Text && strings.HasSuffix(text, secret.Hidden)
	for n, f := range p.Files {
		if hidden {
			e.Attachments[n].Ref = unsaved + base64.StdEncoding.EncodeToString(f.Data)
			continue
		}
		saved, err := saveFile(c.db.Home(), by.Person, b.ID, n, f)
		if err != nil {
			return err
		}
		b.Files, e.Attachments[n].Ref = append(b.Files, saved), string(by.Person)+"/"+saved.Key
	}
	err := c.db.Write(func(tx *store.Tx) {
		b.Doc = markup.Plain(people.WithoutCodes(tx, c.secrets.Clean(by.Person, text)))
		add(tx, by.Person, b)
	})
	if err != nil {
		return err
	}
	return c.accept(ctx, by, b.ID, e)
}

// Tap presses a button of a bubble. id is the same each time that the browser sends this press.
func (c *Channel) Tap(ctx context.Context, by chat.Caller, id, bubbleID, data string) error {
	token := string(by.Person) + "/" + bubbleID
	return c.accept(ctx, by, "t"+id, chat.Event{Kind: chat.Tap, MessageID: bubbleID, Data: data, TapToken: token})
}

func (c *Channel) accept(ctx context.Context, by chat.Caller, id string, e chat.Event) error {
	select {
	case <-c.running:
	case <-ctx.Done():
		return ctx.Err()
	}
	e.ID, e.At, e.Address, e.From = string(by.Person)+"/"+id, time.Now(), by.Address, by.User
	return c.host.Accept([]chat.Event{e}, nil)
}

// Split leaves a document whole.
func (*Channel) Split(doc markup.Doc) []markup.Doc { return []markup.Doc{doc} }

// Send adds a message to a person's transcript, or edits one.
func (c *Channel) Send(_ context.Context, to chat.Address, part chat.Part) (string, error) {
	person := scope.ID(to.Chat)
	if part.Replace != "" {
		return part.Replace, c.edit(person, part.Replace, func(b *Bubble) { b.Doc, b.Buttons = part.Doc, part.Buttons })
	}
	b := Bubble{ID: "b" + part.Key, Doc: part.Doc, Buttons: part.Buttons, Failed: part.Failed, Unasked: part.Unasked, Trace: part.Trace}
	if part.File != nil {
		saved, err := saveFile(c.db.Home(), person, b.ID, 0, *part.File)
		if err != nil {
			return "", temporary(err)
		}
		b.Files = []File{saved}
	}
	return b.ID, temporary(c.db.Write(func(tx *store.Tx) {
		if add(tx, person, b) && c.Arrived != nil {
			c.Arrived(tx, person, b)
		}
	}))
}

// SetButtons replaces a bubble's buttons.
func (c *Channel) SetButtons(_ context.Context, to chat.Address, messageID string, buttons [][]chat.Button) error {
	return c.edit(scope.ID(to.Chat), messageID, func(b *Bubble) { b.Buttons = buttons })
}

// AnswerTap shows the note, if there is one, under the bubble whose button was pressed.
func (c *Channel) AnswerTap(_ context.Context, tapToken, note string) error {
	if note == "" {
		return nil
	}
	person, bubbleID, _ := strings.Cut(tapToken, "/")
	return c.edit(scope.ID(person), bubbleID, func(b *Bubble) { b.Note = note })
}

func (c *Channel) edit(person scope.ID, id string, edit func(*Bubble)) error {
	var found bool
	if err := c.db.Write(func(tx *store.Tx) { found = change(tx, person, id, edit) }); err != nil || found {
		return temporary(err)
	}
	return &chat.SendError{Failure: chat.Gone, Err: errors.New("the message is no longer in the chat")}
}

func temporary(err error) error {
	if err == nil {
		return nil
	}
	return &chat.SendError{Failure: chat.Temporary, Err: err}
}
