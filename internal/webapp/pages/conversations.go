package pages

import (
	"cmp"
	"fmt"

	g "maragu.dev/gomponents"

	"brolly/bot/web"
	"brolly/internal/store"
	"brolly/internal/webapp"
	"brolly/internal/webapp/ui"
	"brolly/memory"
)

const conversationsPath = "/chat/conversations"

var conversationRoutes = []webapp.Route{
	{Pattern: "GET " + conversationsPath, Serve: webapp.Reading(conversationsPage)},
	{Pattern: "GET " + conversationsPath + "/{id}", Serve: webapp.Reading(conversationPage)},
	{Pattern: "POST " + conversationsPath + "/{id}", Serve: resumeConversation},
}

func conversationPath(conv memory.Conversation) string {
	return fmt.Sprint(conversationsPath, "/", conv.ID)
}

func conversationsPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	shown, links := paged(v, memory.Conversations(tx, v.Caller))
	current, _ := memory.Current(tx, v.Caller)
	body := ui.Card("", ui.Rows(g.Map(shown, func(conv memory.Conversation) g.Node {
		detail := v.Prefs.Moment(conv.Touched)
		if conv.ID == current.ID {
			detail = ui.Detail(detail, v.Lang.Say("session.current"))
		}
		return ui.LinkRow(conversationPath(conv), "", cmp.Or(conv.Title, "…"), detail)
	})), links)
	if len(shown) == 0 {
		body = ui.Empty(ui.Clock, v.Lang.Say("chat.no_conversations"))
	}
	return webapp.Page{Title: v.Lang.Say("chat.conversations"), Back: "/chat", Body: body}, nil
}

// namedConversation returns the conversation of the visitor's web chat that the path names.
func namedConversation(v *webapp.Visit, tx *store.Tx) (memory.Conversation, error) {
	conv, found := memory.Find(tx, v.Caller.Scope, v.PathID())
	if !found || conv.Address != v.Caller.Address {
		return memory.Conversation{}, webapp.NotFound()
	}
	return conv, nil
}

func conversationPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	conv, err := namedConversation(v, tx)
	if err != nil {
		return webapp.Page{}, err
	}
	bubbles, earlier := v.Conversation(tx, web.Place{Conversation: conv.ID, Before: cmp.Or(v.Number("before"), conv.Last+1)})
	path := conversationPath(conv)
	return webapp.Page{Title: v.Lang.Say("chat.conversations"), Back: conversationsPath, Body: g.Group{
		ui.Card(conv.Title, ui.Form(path, ui.Primary(v.Lang.Say("chat.resume")))),
		g.If(earlier != 0, v.Earlier(path, earlier)),
		bubbles,
	}}, nil
}

// resumeConversation leaves the change to /sessions, which waits for any reply that is being written.
func resumeConversation(v *webapp.Visit) error {
	err := v.App.DB.Update(func(tx *store.Tx) error {
		conv, err := namedConversation(v, tx)
		if err == nil {
			web.MarkResumed(tx, conv)
		}
		return err
	})
	if err != nil {
		return err
	}
	if m, err := v.App.Bot.Type(v.R.Context(), v.App.Table, v.Caller, "/sessions "+v.R.PathValue("id")); err != nil || m.Failed {
		return v.Reply(m, err)
	}
	return v.Go("/chat")
}
