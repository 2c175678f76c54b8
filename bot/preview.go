package bot

import (
	"context"
	"strings"
	"sync"
	"time"

	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
)

const (
	// typingAfter spares the platform a call when the reply is about to come anyway.
	typingAfter  = 100 * time.Millisecond
	typingEvery  = 4 * time.Second
	previewEvery = time.Second
	// editAfter is how long a reply may take before it gets a preview. A quick reply is sent as a new message, because
	// an edit does not make the phone ring.
	editAfter = 2 * time.Second
	// draftLife is how long a draft is shown, less a margin.
	draftLife = 20 * time.Second
	// maxEditBytes is more than any one message can show.
	maxEditBytes = 16 << 10
)

// Preview shows a turn at work in its chat.
func (b *Bot) Preview(ctx context.Context, of chat.PreviewFor) chat.Preview {
	if program, waits := b.programs.Load(of.TerminalID); waits {
		return program.(chat.Preview)
	}
	l := b.linkFor(of.Caller.Address)
	if screen, ok := l.Channel.(chat.Screen); ok {
		return screen.Preview(of)
	}
	open, stop := context.WithCancel(ctx)
	p := &preview{PreviewFor: of, bot: b, channel: l.Channel, gate: l.gate, stop: stop, ended: make(chan struct{})}
	go func() {
		if err := queue.Guard(func() error { p.run(open, context.WithoutCancel(ctx)); return nil }); err != nil {
			b.Log.Error("a preview failed", "error", err)
		}
	}()
	return p
}

// draft is a Preview that only keeps the reply so far, and the name of the tool at work.
type draft struct {
	chat.NoPreview
	mu   sync.Mutex
	text strings.Builder
	tool string
}

func (d *draft) Write(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.text.WriteString(text)
	d.tool = ""
}

func (d *draft) Restart() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.text.Reset()
}

func (d *draft) Working(tool string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tool = tool
}

func (d *draft) soFar() (text, tool string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.String(), d.tool
}

// preview shows "typing", and then the growing reply as a draft or an edited message, if the channel can do those.
type preview struct {
	chat.PreviewFor
	draft
	bot     *Bot
	channel chat.Channel
	gate    *gate
	stop    context.CancelFunc
	ended   chan struct{}
}

// Close waits for a draft or an edit that is on its way, which could otherwise land after the reply.
func (p *preview) Close() {
	p.stop()
	<-p.ended
}

func (p *preview) content() (text, working string) {
	text, tool := p.soFar()
	if tool != "" {
		working = p.Caller.Lang.Say("working", tool)
	}
	return p.bot.Secrets.CleanPartial(p.Caller.Scope, text), working
}

func (p *preview) run(open, calls context.Context) {
	defer close(p.ended)
	if !queue.Sleep(open, typingAfter) {
		return
	}
	at, began := p.Caller.Address, time.Now()
	to := p.bot.currentAddress(at)
	typer, types := p.channel.(chat.Typer)
	drafter, drafts := p.channel.(chat.Drafter)
	drafts, edits := drafts && !at.Group && p.MessageID == "", p.channel != nil && at.Platform.Traits().Edits
	var typed, drafted time.Time
	var shown string
	for types || drafts || edits {
		if types && time.Since(typed) >= typingEvery {
			typed = time.Now()
			p.gate.showTyping(open, at, func(ctx context.Context) error { return typer.Typing(ctx, to) })
		}
		if !queue.Sleep(open, previewEvery) {
			return
		}
		text, working := p.content()
		doc := func(text string) markup.Doc {
			return markup.Compose(markup.Segment{Format: markup.AsMarkdown, Text: text}, markup.Segment{Text: working})
		}
		switch fresh := text+working != shown; {
		case strings.TrimSpace(text+working) == "":
		case drafts && (fresh || time.Since(drafted) > draftLife):
			shown, drafted = text+working, time.Now()
			drafts = !isPermanent(p.gate.tryOnce(calls, at, func(ctx context.Context) error {
				return drafter.Draft(ctx, to, p.Turn, doc(text))
			}))
		case !drafts && edits && fresh && time.Since(began) >= editAfter && p.mayEdit():
			shown = text + working
			err := p.gate.tryOnce(calls, at, func(ctx context.Context) error {
				return p.edit(ctx, to, doc(plaintext.Head(text, maxEditBytes)))
			})
			edits = !isPermanent(err) && (err == nil || p.MessageID != "") // an unsure first send must not be repeated
		}
	}
}

// mayEdit is false while a new preview would overtake a message that is waiting.
func (p *preview) mayEdit() bool {
	busy, err := store.Read(p.bot.DB, func(tx *store.Tx) bool { return p.bot.Outbox.Busy(tx, p.Caller) })
	return err == nil && !busy && p.gate.allowOptional(p.Caller.Address)
}

func (p *preview) edit(ctx context.Context, to chat.Address, doc markup.Doc) error {
	pieces := p.channel.Split(doc)
	if len(pieces) == 0 {
		return nil
	}
	id, err := p.channel.Send(ctx, to, chat.Part{Doc: pieces[0], Replace: p.MessageID})
	if err == nil && p.MessageID == "" {
		p.MessageID = id
		p.Keep(id)
	}
	return err
}

// isPermanent reports whether a failure would only come again.
func isPermanent(err error) bool {
	failure := chat.FailureOf(err).Failure
	return failure == chat.Permanent || failure == chat.Unreachable || failure == chat.Gone
}
