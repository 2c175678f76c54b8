// Package completions speaks OpenAI's Chat Completions format, which most
// providers and local servers offer.
package completions

import (
	"context"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

// New returns the model at endpoint. It makes no request.
func New(endpoint llm.Endpoint) llm.Model {
	return wire.Format{Encode: encode, Ask: ask, Remedies: remedies}.Open(endpoint)
}

func ask(ctx context.Context, exchange *wire.Exchange, _ llm.Request, d *wire.Draft) (llm.Reply, error) {
	// The request given here is empty, which also keeps go-openai's tables of
	// model names from refusing what the server would accept.
	stream, err := exchange.Client().CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{})
	if err != nil {
		return llm.Reply{}, err
	}
	a := assembler{Draft: d}
	if err := a.read(stream, exchange); err != nil {
		return llm.Reply{}, err
	}
	return a.reply()
}
