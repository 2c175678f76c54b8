package bot

import (
	"context"
	"slices"
	"sync"

	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/queue"
	"brolly/internal/say"
)

// tap runs a press of a button. A refusal is shown to the presser alone, where the platform can do that.
func (r *Request) tap(handler Handler, refusal error) error {
	if !r.showsNotes() && refusal != nil {
		return r.fail(refusal)
	} else if !r.showsNotes() || refusal == nil && r.press.Offer.Public {
		return r.run(handler)
	}
	var note string
	if refusal != nil {
		note = say.Why(r.Lang, refusal)
	}
	var answering sync.WaitGroup
	defer answering.Wait()
	answering.Go(func() { r.showNote(note) })
	if refusal != nil {
		return r.Say(queue.Message{})
	}
	return r.run(handler)
}

// showsNotes reports whether the request is a tap whose presser can be shown a note that nobody else sees.
func (r *Request) showsNotes() bool {
	_, buttons := r.Bot.linkFor(r.Caller.Address).Channel.(chat.ButtonHandler)
	return buttons && r.Event.Kind == chat.Tap && r.Event.TapToken != ""
}

func (r *Request) showNote(note string) {
	l := r.Bot.linkFor(r.Caller.Address)
	_ = l.gate.tryOnce(r.Ctx, r.Caller.Address, func(ctx context.Context) error {
		return l.Channel.(chat.ButtonHandler).AnswerTap(ctx, r.Event.TapToken, note)
	})
}

// showPress adds the answer to a question's message, and takes used buttons off any other.
// It is not tried again if it fails, since a stale button only says so when pressed.
func (r *Request) showPress() {
	at, offer := r.Caller.Address, r.press.Offer
	l, to := r.Bot.linkFor(at), r.Bot.currentAddress(at)
	if l.Channel == nil || offer.Public {
		return
	}
	if doc, fits := answered(l, offer.Question, r.press.Label); fits && offer.MessageID != "" && at.Platform.Traits().Edits {
		if l.gate.tryOnce(r.Ctx, at, func(ctx context.Context) error {
			_, err := l.Send(ctx, to, chat.Part{Doc: doc, Buttons: r.left, Replace: offer.MessageID})
			return err
		}) == nil {
			return
		}
	}
	if buttons, ok := l.Channel.(chat.ButtonHandler); ok && r.Event.Kind == chat.Tap {
		_ = l.gate.tryOnce(r.Ctx, at, func(ctx context.Context) error { return buttons.SetButtons(ctx, to, r.Event.MessageID, r.left) })
	}
}

// answered returns the last message of a question with the chosen label after it, and whether that fits.
func answered(l *link, question []markup.Segment, label string) (markup.Doc, bool) {
	before := l.Split(markup.Compose(question...))
	after := l.Split(markup.Compose(append(slices.Clip(question), markup.Segment{Text: "→ " + label})...))
	if len(before) == 0 || len(after) != len(before) {
		return markup.Doc{}, false
	}
	return after[len(after)-1], true
}
