package connect

import (
	"slices"
	"strings"

	"rsc.io/qr"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store/scope"
)

func (b *Broker) connect(r *bot.Request) error {
	r.Caller.Lang = r.Lang
	mark := markPattern.FindString(r.Text)
	if mark == "" || r.ByModel() {
		return b.carryOut(r, r.Text, b.replier(r, ""))
	}
	held, found := b.heldBy(r.Caller.Scope, mark)
	var remark string
	var err error
	if held.hadFiles { // They cannot be fetched once the message is deleted.
		held.text, err = readClient(r, held.files)
	}
	harmless := onlyNames(held.text)
	if held.isAnswer {
		harmless = b.answersInPublic(r.Caller.Scope, held.text)
	}
	if !harmless || !found || held.hadFiles {
		remark = b.removeMessage(r)
	}
	switch reply := b.replier(r, remark); {
	case err != nil:
	case !found:
		err = errInterrupted
	case held.isAnswer:
		err = b.answerInChat(r, held, reply)
	default:
		err = b.carryOut(r, held.text, reply)
	}
	if err == nil || r.Ctx.Err() != nil {
		return err
	}
	m := queue.Text(say.Why(r.Lang, err), remark)
	m.Failed = true
	return r.Say(m)
}

// answersInPublic reports whether a text answers a question that is no secret, such as a user name.
func (b *Broker) answersInPublic(person scope.ID, text string) bool {
	prompts := b.Prompts(person)
	if len(prompts) == 0 || holdsSecret(text) {
		return false
	}
	last := prompts[len(prompts)-1]
	return last.Asks && !last.Secret && last.Link == ""
}

// onlyNames reports whether a line is a kind followed by a name and an option at most.
func onlyNames(line string) bool {
	words := strings.Fields(line)
	return len(words) <= 3 && !slices.ContainsFunc(words, func(word string) bool { return !nameWord.MatchString(word) })
}

// removeMessage deletes the person's message from the chat, or tells them to.
func (b *Broker) removeMessage(r *bot.Request) (remark string) {
	switch at := r.Caller.Address; {
	case at.Platform == chat.Web || at.Platform.Traits().NoLogin:
		return ""
	case r.Bot.Delete(r.Ctx, at, r.Event.MessageID):
		return r.Lang.Say("connect.deleted")
	}
	return r.Lang.Say("connect.please_delete")
}

// replier returns what ends a request with a sign-in's step, and a remark under it.
func (b *Broker) replier(r *bot.Request, remark string) func(Prompt) error {
	return func(p Prompt) error {
		if p == (Prompt{}) {
			p.Text = r.Lang.Say("connect.working")
		}
		m, err := b.message(r.Caller, p)
		if err != nil {
			return err
		}
		return r.Say(m.WithText(remark))
	}
}

// message puts a step into a chat's terms. Only the outcome may be shown to a model.
func (b *Broker) message(to chat.Caller, p Prompt) (m queue.Message, err error) {
	m = queue.Text(p.Text, p.Link)
	m.Secret, m.Failed, m.Own = !p.Done, p.Failed, p.Done && !p.Failed
	if p.Asks && p.Link == "" {
		m = m.WithText(to.Lang.Say("connect.how_to_answer"))
	}
	if p.QR == "" {
		return m, nil
	}
	if to.Address.Platform.Traits().LocalFiles {
		return m.WithCode(TextQR(p.QR)), nil
	}
	code, err := qr.Encode(p.QR, qr.M)
	if err == nil {
		m.File, err = queue.KeepFile(b.Home, to.Scope, chat.File{Kind: chat.Photo, Name: "sign-in.png", Data: code.PNG()})
	}
	return m, err
}

// carryOut does what follows /connect.
func (b *Broker) carryOut(r *bot.Request, line string, reply func(Prompt) error) error {
	switch word := strings.ToLower(line); {
	case bot.IsAny(word, listWords...):
		return b.list(r)
	case bot.IsAny(word, cancelWords...):
		if err := b.Cancel(r.Caller.Scope); err != nil {
			return err
		}
		return r.Tell("cancelled")
	}
	if name, unshares := bot.Option(line, unshareWords...); unshares {
		return b.share(r, name, false)
	}
	if name, shares := bot.Option(line, shareWords...); shares {
		first, _ := bot.FirstWord(name)
		_, isKind := b.offerFor(first)
		if _, err := b.find(r.Caller.Scope, name); err == nil || !isKind {
			return b.share(r, name, true)
		}
	}
	return b.begin(r.Ctx, r.Caller, line, nil, newWaiter(reply))
}
