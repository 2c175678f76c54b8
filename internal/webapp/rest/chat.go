package rest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/webapp"
)

const (
	modelName   = "brolly"
	chatExample = `{"model":"brolly","messages":[{"role":"user","content":"Hello"}]}`
	// maxChatBytes leaves room for the history that clients send along with each message.
	maxChatBytes    = 4 << 20
	maxMessageBytes = 64 << 10
	// replyWait is how long a client is kept waiting. A later reply goes to the chat.
	replyWait = 5 * time.Minute
)

var chatEndpoints = []endpoint{
	call("GET /v1/models", "List the models", http.StatusOK, listModels),
	{
		Route:   webapp.Route{Pattern: "POST /v1/chat/completions", MaxBody: maxChatBytes, Serve: complete},
		summary: "Send a message", status: http.StatusOK, in: reflect.TypeFor[chatRequest](), out: reflect.TypeFor[completion](),
	},
}

type model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

type modelList struct {
	Object string  `json:"object"`
	Data   []model `json:"data"`
}

func listModels(v *webapp.Visit) (modelList, error) {
	return modelList{"list", []model{{modelName, "model", v.Pass.Made.Unix(), modelName}}}, nil
}

type chatRequest struct {
	Model    string    `json:"model,omitempty" jsonschema:"Any name. The person's own choice of model is used"`
	Messages []message `json:"messages" jsonschema:"Only the last is read, since brolly keeps the history"`
	Stream   bool      `json:"stream,omitempty" jsonschema:"Send the reply as server-sent events"`
}

type message struct {
	Role    string  `json:"role,omitempty"`
	Content content `json:"content,omitempty"`
}

// content is a message's text, which a client may send as a list of parts.
type content string

// notText stands for the content of a message that has a picture, a sound or a file.
const notText content = "\x00"

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		if part.Type != "text" {
			*c = notText
			return nil
		}
		texts[i] = part.Text
	}
	*c = content(plaintext.Join("\n", texts...))
	return nil
}

// said returns the person's message. The rest is the client's own, and reaches neither the model nor the history.
func (r chatRequest) said() (string, error) {
	var last message
	if len(r.Messages) > 0 {
		last = r.Messages[len(r.Messages)-1]
	}
	text := strings.TrimSpace(string(last.Content))
	switch {
	case last.Role != "user" || text == "":
		return "", say.Error("api.no_message", chatExample)
	case last.Content == notText:
		return "", say.Error("api.only_text")
	case len(text) > maxMessageBytes:
		return "", webapp.TooLarge(maxMessageBytes)
	}
	return text, nil
}

// completion is a whole reply, or one chunk of a streamed one.
type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
}

type choice struct {
	Index        int      `json:"index"`
	Message      *message `json:"message,omitempty"`
	Delta        *message `json:"delta,omitempty"`
	FinishReason *string  `json:"finish_reason"`
}

func complete(v *webapp.Visit) error {
	var request chatRequest
	if err := decode(json.NewDecoder(v.R.Body), &request, chatExample); err != nil {
		return err
	}
	text, err := request.said()
	if err != nil {
		return badRequest(err)
	}
	whole := completion{ID: "chatcmpl-" + rand.Text(), Object: "chat.completion", Created: time.Now().Unix(), Model: modelName}
	if request.Stream {
		return streamReply(v, whole, text)
	}
	reply, err := ask(v, text, func(string) {})
	if err != nil {
		return err
	}
	whole.Choices = []choice{{Message: &message{"assistant", content(reply)}, FinishReason: new("stop")}}
	return v.JSON(http.StatusOK, whole)
}

func ask(v *webapp.Visit, text string, progress func(string)) (string, error) {
	by, err := inTheirChat(v)
	if err != nil {
		return "", err
	}
	v.Allow(replyWait + time.Minute)
	ctx, cancel := context.WithTimeout(v.R.Context(), replyWait)
	defer cancel()
	reply, err := v.App.Bot.Ask(ctx, v.App.Table, by, text, progress)
	if errors.Is(err, say.Phrase("program.flood")) {
		err = webapp.Refusal{Status: http.StatusTooManyRequests, Err: err}
	}
	return reply, err
}
