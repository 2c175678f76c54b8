package webapp

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"brolly/bot/web"
	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/llm"
	"brolly/internal/say"
	"brolly/internal/store"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/memory"
)

const (
	bubblesPerPage = 40
	maxUploadBytes = 50 << 20
	maxUploads     = 10
	maxIDBytes     = 40
)

var chatRoutes = []Route{
	{Pattern: "GET /chat", Access: Person, Serve: Reading(chatPage), Menu: Entry{Title: "chat.title", Icon: ui.Chat, Tab: true}},
	{Pattern: "POST /chat/send", Access: Person, Serve: send, MaxBody: maxUploadBytes},
	{Pattern: "POST /chat/tap", Access: Person, Serve: tap},
	{Pattern: "GET /chat/files/{key}", Access: Person, Serve: chatFile},
}

func chatPage(v *Visit, tx *store.Tx) (Page, error) {
	before := v.Number("before") // without it, the latest are shown
	page, earlier := web.Page(tx, v.Caller.Person, before, bubblesPerPage)
	var resumed g.Group
	if len(page) > 0 {
		resumed, _ = v.Conversation(tx, page[0].Resumed)
	}
	log := ui.Live("log", h.Role("log"), h.Aria("label", v.Lang.Say("chat.title")),
		g.Iff(earlier, func() g.Node { return v.Earlier("/chat", page[0].Number) }),
		g.If(len(page) == 0, v.suggestions()),
		resumed, g.Map(page, v.bubble))
	if before != 0 {
		return Page{Title: v.Lang.Say("chat.earlier"), Back: "/chat", Body: log}, nil
	}
	return Page{
		Title: v.Lang.Say("chat.title"),
		Tools: g.Group{
			ui.IconLink(ui.Clock, v.Lang.Say("chat.conversations"), "/chat/conversations"),
			ui.IconButton(ui.Write, v.Lang.Say("chat.new"), h.Data("say", "/new")),
		},
		Body: g.Group{
			log,
			h.Div(h.ID("draft"), h.Class("bubble")),
			h.Div(h.ID("unsent"), h.Data("waiting", v.Lang.Say("chat.sending"))),
			ui.Live("working", v.activity(tx)),
			v.composer(),
		},
	}, nil
}

// activity says that a reply is on its way, if one is.
func (v *Visit) activity(tx *store.Tx) g.Node {
	var status string
	switch state := v.App.State(tx, v.Caller); {
	case state.Delayed:
		status = v.Lang.Say("chat.waiting")
	case state.Working && !state.AwaitsApproval || v.App.Outbox.Busy(tx, v.Caller):
		status = v.Lang.Say("chat.working")
	default:
		return nil
	}
	return h.Div(h.Class("working"), h.Span(h.Role("status"), g.Text(status)), ui.Button(v.Lang.Say("chat.stop"), h.Data("say", "/stop")))
}

func (v *Visit) suggestions() g.Node {
	try := func(text string) g.Node { return ui.Button(text, h.Data("say", text)) }
	return h.Div(h.ID("suggestions"), ui.Empty(ui.Umbrella, v.Lang.Say("chat.empty")),
		ui.Choices(try(v.Lang.Say("chat.try_reminder")), try("/weather"), try("/help")))
}

func (v *Visit) composer() g.Node {
	return h.Form(h.ID("composer"), h.Method("post"), h.Action("/chat/send"),
		h.Div(h.ID("attached"), h.P(h.Class("hint words grow")),
			ui.IconButton(ui.Cross, v.Lang.Say("chat.detach"), h.ID("detach"), h.Type("button"))),
		h.Input(h.ID("files"), h.Type("file"), h.Multiple(), h.Attr("hidden")),
		ui.IconButton(ui.Plus, v.Lang.Say("chat.attach"), h.ID("attach"), h.Type("button")),
		h.Textarea(h.Name("text"), h.Rows("1"), h.Aria("label", v.Lang.Say("chat.message")), h.Placeholder(v.Lang.Say("chat.message"))),
		ui.IconButton(ui.Mic, v.Lang.Say("chat.record"), h.ID("record"), h.Type("button"), h.Aria("pressed", "false"), h.Attr("hidden"),
			h.Data("refused", v.Lang.Say("chat.no_microphone"))),
		ui.IconButton(ui.Send, v.Lang.Say("chat.send"), h.ID("send")))
}

// Conversation shows a page of the messages that come before a place in one of the visitor's conversations. earlier
// is where the page before it ends, or zero if there is none.
func (v *Visit) Conversation(tx *store.Tx, end web.Place) (bubbles g.Group, earlier uint64) {
	conv, _ := memory.Find(tx, v.Caller.Scope, end.Conversation)
	for e := range conv.Backward(tx) {
		if e.ID >= end.Before || e.Role == llm.ToolResult || e.BetweenTurns || e.Text == "" {
			continue
		}
		if len(bubbles) == bubblesPerPage {
			earlier = e.ID + 1
			break
		}
		b := web.Bubble{ID: fmt.Sprint("said-", conv.ID, "-", e.ID), At: e.At, Mine: e.Role == llm.User}
		said := markup.Segment{Text: v.Clean(e.Text)}
		if !b.Mine {
			said.Format = markup.AsMarkdown
		}
		b.Doc = markup.Compose(said)
		bubbles = append(bubbles, v.bubble(b))
	}
	slices.Reverse(bubbles)
	return bubbles, earlier
}

// Earlier is the link to the messages of a page that come before a number.
func (v *Visit) Earlier(path string, before uint64) g.Node {
	return h.A(h.ID("earlier"), h.Href(fmt.Sprint(path, "?before=", before)), g.Text(v.Lang.Say("chat.earlier")))
}

func (v *Visit) bubble(b web.Bubble) g.Node {
	if b.Resumed != (web.Place{}) {
		return nil
	}
	class, speaker := "bubble", "brolly"
	if b.Mine {
		class, speaker = "bubble mine", v.Lang.Say("chat.you")
	} else if b.Failed {
		class = "bubble failed"
	}
	return h.Div(h.ID(b.ID), h.Class(class),
		h.Span(h.Class("unseen"), g.Text(speaker+": ")),
		g.Map(b.Files, bubbleFile),
		ui.Doc(b.Doc),
		g.If(len(b.Buttons) > 0, ui.Form("/chat/tap", ui.Hidden("message", b.ID), choices(slices.Concat(b.Buttons...)))),
		g.If(b.Note != "", ui.Problem(b.Note)),
		h.Time(g.Text(v.Prefs.Moment(b.At))),
		g.If(b.Trace != 0, h.A(h.Class("why"), h.Href(fmt.Sprint("/usage/why/", b.Trace)), g.Text(v.Lang.Say("reply.why")))))
}

func bubbleFile(f web.File) g.Node {
	path := "/chat/files/" + f.Key + "?name=" + url.QueryEscape(f.Name)
	switch f.Kind {
	case chat.Photo:
		return h.A(h.Href(path), h.Target("_blank"), h.Img(h.Src(path), h.Alt(f.Name), h.Loading("lazy")))
	case chat.Voice:
		return h.Audio(h.Src(path), h.Controls(), h.Preload("none"))
	}
	return h.A(h.Class("file"), h.Href(path), ui.Folder, g.Text(f.Name))
}

// attemptID returns the id under which the browser repeats a post until it is acknowledged.
func (v *Visit) attemptID() string {
	if id := v.Value("id"); id != "" && len(id) <= maxIDBytes {
		return id
	}
	return rand.Text()
}

func send(v *Visit) error {
	files, err := v.uploads()
	if err != nil {
		return err
	}
	post := web.Post{ID: v.attemptID(), Text: v.Value("text"), Files: files}
	switch {
	case post.Text == "" && len(files) == 0:
		return say.Error("chat.nothing")
	case len(post.Text) > maxBody:
		return say.Error("chat.too_long", maxBody>>10)
	}
	by := v.Caller
	by.User.Language = string(v.Lang)
	return v.stored(v.App.Chat.Say(v.R.Context(), by, post))
}

// uploads reads the files of a post. A recording made on the page comes in the field "voice".
func (v *Visit) uploads() (files []chat.File, err error) {
	if err := v.R.ParseMultipartForm(maxUploadBytes); errors.Is(err, http.ErrNotMultipart) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, field := range []string{"file", "voice"} {
		for _, upload := range v.R.MultipartForm.File[field] {
			content, err := upload.Open()
			if err != nil {
				return nil, err
			}
			data, err := io.ReadAll(content)
			if err := errors.Join(err, content.Close()); err != nil {
				return nil, err
			}
			f := chat.File{Kind: chat.Document, Name: upload.Filename, Data: data}
			if field == "voice" {
				f.Kind = chat.Voice
			} else if strings.HasPrefix(http.DetectContentType(data), "image/") {
				f.Kind = chat.Photo
			}
			files = append(files, f)
		}
	}
	if len(files) > maxUploads {
		return nil, say.Error("chat.too_many_files", maxUploads)
	}
	return files, nil
}

func tap(v *Visit) error {
	return v.stored(v.App.Chat.Tap(v.R.Context(), v.Caller, v.attemptID(), v.Value("message"), v.Value("data")))
}

// stored acknowledges a post, or asks the browser to send it again later.
func (v *Visit) stored(err error) error {
	switch {
	case err != nil:
		return Refusal{http.StatusServiceUnavailable, err}
	case !v.byScript():
		return v.Go("/chat")
	}
	v.W.WriteHeader(http.StatusNoContent)
	return nil
}

func chatFile(v *Visit) error {
	f, err := v.App.Chat.Open(v.Caller.Person, v.R.PathValue("key"))
	if err != nil {
		return NotFound()
	}
	defer f.Close()
	return v.File(v.Value("name"), f)
}
