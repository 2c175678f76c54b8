package webapp

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// Visit is one request that has been let in. On a public route it has no Caller, Prefs or Pass.
type Visit struct {
	App *App
	W   http.ResponseWriter
	R   *http.Request
	// Caller is the person in their web chat. Take the scope from it, never from the request.
	Caller chat.Caller
	Prefs  people.Prefs
	Pass   people.Pass
	Lang   say.Lang

	route Route
}

// Clean hides the visitor's and the household's secrets in a text.
func (v *Visit) Clean(text string) string { return v.App.Bot.Secrets.Clean(v.Caller.Scope, text) }

// Why words an error for a page, without any secret that it quotes.
func (v *Visit) Why(err error) string { return v.Clean(say.Why(v.Lang, say.InApp(err))) }

// Refusal is an error with the HTTP status that it is sent with. Any other error is sent as 422.
type Refusal struct {
	Status int
	Err    error
}

func (r Refusal) Error() string { return r.Err.Error() }
func (r Refusal) Unwrap() error { return r.Err }

// NotFound is the error for something that does not exist, or is somebody else's.
func NotFound() error { return Refusal{http.StatusNotFound, say.Error("app.not_found")} }

// TooLarge is the error for something that is over a limit in bytes.
func TooLarge(limit int) error {
	if limit >= 1<<20 {
		return say.Error("app.too_large_mb", limit>>20)
	}
	return say.Error("app.too_large", limit>>10)
}

// Value returns a field of the form or the query, without the space around it.
func (v *Visit) Value(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.R.FormValue(name), "\r\n", "\n"))
}

// Number returns a field that holds an id or a page. It is zero, which nothing has, if the field holds anything else.
func (v *Visit) Number(name string) uint64 {
	n, _ := strconv.ParseUint(v.Value(name), 10, 64)
	return n
}

// PathID is Number for the id in the path.
func (v *Visit) PathID() uint64 {
	id, _ := strconv.ParseUint(v.R.PathValue("id"), 10, 64)
	return id
}

// Allow gives the visit that much more time.
func (v *Visit) Allow(d time.Duration) {
	control := http.NewResponseController(v.W)
	// Only a test's recorder has no deadlines.
	_ = control.SetReadDeadline(time.Now().Add(d))
	_ = control.SetWriteDeadline(time.Now().Add(d))
}

// byScript reports whether the app's script sent the request, and will show the answer within the page.
func (v *Visit) byScript() bool { return v.R.Header.Get("X-Brolly") != "" }

// Fragment answers with a piece of HTML.
func (v *Visit) Fragment(status int, node g.Node) error {
	v.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.W.WriteHeader(status)
	_ = node.Render(v.W) // it fails only if the visitor has left
	return nil
}

// JSON answers a program.
func (v *Visit) JSON(status int, value any) error {
	v.W.Header().Set("Content-Type", "application/json")
	v.W.WriteHeader(status)
	return json.NewEncoder(v.W).Encode(value)
}

// Go sends the browser to another page of the app.
func (v *Visit) Go(path string) error {
	if v.byScript() {
		v.W.Header().Set("X-Go", path)
		v.W.WriteHeader(http.StatusNoContent)
	} else {
		http.Redirect(v.W, v.R, path, http.StatusSeeOther)
	}
	return nil
}

// Notice answers a form with a few words that go away by themselves.
func (v *Visit) Notice(text string) error { return v.notice(http.StatusOK, "notice", g.Text(text)) }

// Panel answers a form with something that stays until the person closes it.
func (v *Visit) Panel(content ...g.Node) error {
	return v.notice(http.StatusOK, "notice stays", content...)
}

func (v *Visit) notice(status int, class string, content ...g.Node) error {
	if !v.byScript() {
		return v.page(status, Page{Title: "brolly", Body: ui.Card("", content...)})
	}
	return v.Fragment(status, h.Div(h.Class(class), h.Div(h.Class("grow words"), g.Group(content)),
		ui.IconButton(ui.Cross, v.Lang.Say("app.close"), h.Type("button"), h.Data("close", ""))))
}

// Do answers a form by running one of a feature's operations. It shows the receipt with its Undo, and tells the chat's
// history.
func (v *Visit) Do(operation bot.Handler) error {
	return v.Reply(v.App.Bot.Do(v.R.Context(), v.App.Table, v.Caller, operation))
}

// Command answers a form by running a slash command as the person.
func (v *Visit) Command(line string) error {
	return v.Reply(v.App.Bot.Type(v.R.Context(), v.App.Table, v.Caller, line))
}

// Reply answers a form with a message of the bot's, and its buttons.
func (v *Visit) Reply(m queue.Message, err error) error {
	if err != nil {
		return err
	}
	if m.Words() == "" {
		return v.Notice(v.Lang.Say("app.see_chat"))
	}
	status, class := http.StatusOK, "notice"
	buttons := slices.Concat(m.Buttons...)
	if m.Failed {
		status, class = http.StatusUnprocessableEntity, "notice stays failed"
	} else if len(buttons) > 1 || m.Secret {
		class = "notice stays"
	}
	return v.notice(status, class, ui.Doc(markup.Compose(m.Segments...)), g.If(len(buttons) > 0, ui.Form("/press", choices(buttons))))
}

func choices(buttons []chat.Button) g.Node {
	return ui.Choices(g.Map(buttons, func(b chat.Button) g.Node { return ui.Button(b.Label, h.Name("data"), h.Value(b.Data)) }))
}

// shownInline lists what a browser may show in place. None of them can hold a script.
var shownInline = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/ogg", "audio/mpeg", "audio/wave", "video/webm", "video/mp4"}

// File answers with a file. Its type is taken from its bytes, and anything but a picture or a sound is a download.
func (v *Visit) File(name string, content io.ReadSeeker) error {
	start := make([]byte, 512)
	n, _ := io.ReadFull(content, start) // it may be shorter
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	kind, disposition := http.DetectContentType(start[:n]), "inline"
	if !slices.Contains(shownInline, kind) {
		kind, disposition = "application/octet-stream", "attachment"
	}
	header := v.W.Header()
	header.Set("Content-Type", kind)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": cmp.Or(name, "file")}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	http.ServeContent(v.W, v.R, "", time.Time{}, content)
	return nil
}

// APIError has the shape of OpenAI's errors, so that its clients can show the message.
type APIError struct {
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// fail shows an error to the visitor.
func (v *Visit) fail(err error) {
	status := http.StatusUnprocessableEntity
	if refusal, ok := errors.AsType[Refusal](err); ok {
		status, err = refusal.Status, refusal.Err
	} else if tooLong, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, err = http.StatusRequestEntityTooLarge, TooLarge(int(tooLong.Limit))
	} else if errors.Is(err, store.ErrPanicked) {
		v.App.Log.Error("a page failed", "route", v.route.Pattern, "error", err)
		status, err = http.StatusInternalServerError, say.Error("app.broken")
	} else if errors.Is(err, store.ErrUnwritable) {
		status = http.StatusServiceUnavailable
	}
	text := v.Why(err)
	switch {
	case v.route.Access == Program:
		var body APIError
		body.Error.Message = text
		_ = v.JSON(status, body)
	case v.byScript():
		_ = v.notice(status, "notice stays failed", g.Text(text))
	default:
		_ = v.page(status, Page{Title: "brolly", Body: ui.Empty(ui.Umbrella, text)})
	}
}
