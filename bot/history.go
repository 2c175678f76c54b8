package bot

import (
	"fmt"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
)

const maxNoteBytes = 1000

// noteInHistory tells the chat's next turn what a command or a button has done. The reply is quoted only if
// it holds no outside content, since that would make the conversation ask for approvals.
func (r *Request) noteInHistory(tx *store.Tx, reply queue.Message) {
	var what string
	switch {
	case reply.Failed, !r.Prefs.Seat.May(rights.BeBelieved):
		return
	case r.command.Name != "":
		if r.command.Lane == InTurn || r.command.useOf(r.Text) == Shows {
			return
		}
		what = "They used the command " + strings.TrimSpace("/"+r.command.Name+" "+r.Text)
	case r.press == nil && r.show != nil:
		what = "They made a change in the web app"
	case r.press == nil:
		what = "They said where they are"
	case r.press.Action == queue.Reveal:
		return
	case !r.press.Offer.Own:
		what = fmt.Sprintf("They pressed a button (%s)", r.press.Action)
	case len(r.press.Offer.Rows) == 1 && r.press.Offer.About != "":
		what = fmt.Sprintf("They pressed %q under: %s", r.press.Label, r.press.Offer.About)
	default:
		what = fmt.Sprintf("They pressed %q", r.press.Label)
	}
	if reply.Own && !reply.Secret {
		what += "\nbrolly answered: " + reply.Words()
	}
	stamp := memory.Stamp(r.Prefs.Now(), "done without you")
	if r.Caller.Address.Group {
		stamp = memory.Stamp(r.Prefs.Now(), "done without you", "by "+r.Caller.User.Called())
	}
	memory.Note(tx, r.Caller, memory.Entry{
		Message:   llm.Message{Text: r.Bot.Secrets.Clean(r.Caller.Scope, plaintext.Head(what, maxNoteBytes))},
		Speaker:   memory.Assistant,
		Stamp:     stamp,
		Own:       true,
		SkipIndex: true,
	})
}
