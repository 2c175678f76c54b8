package llm

// The sizes from which tokens are estimated.
const (
	// BytesPerToken errs on the safe side for English, and is about right for Chinese.
	BytesPerToken = 3
	// PictureTokens is what one picture is taken to cost.
	PictureTokens = 1200
	// A wire format puts about this many bytes round a message, and round a call or a tool.
	messageOverhead, callOverhead = 40, 80
)

// Tokens estimates the size of the message.
func (m Message) Tokens() int {
	size := len(m.Text) + len(m.Opaque) + messageOverhead
	for _, call := range m.Calls {
		size += len(call.Name) + len(call.Arguments) + callOverhead
	}
	return size/BytesPerToken + len(m.Images)*PictureTokens
}

// Bytes is about how much the tool adds to a request.
func (t Tool) Bytes() int { return len(t.Name) + len(t.Description) + len(t.Schema) + callOverhead }

// Tokens estimates the size of the request.
func (r Request) Tokens() int {
	size := len(r.System)
	for _, tool := range r.Tools {
		size += tool.Bytes()
	}
	total := size / BytesPerToken
	for _, m := range r.Messages {
		total += m.Tokens()
	}
	return total
}
