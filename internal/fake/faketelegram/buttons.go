package faketelegram

import (
	"net/http"
	"slices"
	"unicode/utf8"

	"brolly/internal/chat"
)

const (
	maxButtonData = 64 // bytes
	maxTapNote    = 200
)

// tap is a press on a button. Its id is its place in Server.taps, from 1.
type tap struct {
	note     string
	answered bool
}

// Tap presses a button and returns the tap's id. The button need not be there
// any more, as on a phone that has not caught up.
func (s *Server) Tap(to chat.Address, from, messageID, data string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	in, _ := s.place(to)
	m := in.find(id(messageID))
	if m == nil || m.from != s.botID {
		panic("faketelegram: the bot wrote no message " + messageID + " in " + to.String())
	}
	s.taps = append(s.taps, tap{})
	tapID := decimal(int64(len(s.taps)))
	s.queue.push("callback_query", object{
		"id": tapID, "from": s.user(id(from)), "message": s.object(in, m), "chat_instance": to.Chat, "data": data,
	})
	return tapID
}

// TapAnswer returns what the presser was shown.
func (s *Server) TapAnswer(tapID string) (note string, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.taps[id(tapID)-1]
	return t.note, t.answered
}

func (s *Server) answerTap(r *http.Request) *refusal {
	n, note := number(r, "callback_query_id"), r.FormValue("text")
	switch {
	case n < 1, n > int64(len(s.taps)), s.taps[n-1].answered:
		return badRequest("query is too old and response timeout expired or query ID is invalid")
	case utf8.RuneCountInString(note) > maxTapNote:
		return badRequest("MESSAGE_TOO_LONG")
	}
	s.taps[n-1] = tap{note, true}
	return nil
}

func readButtons(r *http.Request) (buttons []chat.Button, refused *refusal) {
	keyboard, refused := parse[struct {
		Rows [][]struct {
			Text string `json:"text"`
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	}](r, "reply_markup")
	if refused != nil {
		return nil, refused
	}
	if r.FormValue("reply_markup") != "" && keyboard.Rows == nil {
		return nil, badRequest(`field "inline_keyboard" must be of type Array`)
	}
	for _, button := range slices.Concat(keyboard.Rows...) {
		switch {
		case button.Text == "":
			return nil, badRequest("BUTTON_TEXT_INVALID")
		case button.Data == "", len(button.Data) > maxButtonData:
			return nil, badRequest("BUTTON_DATA_INVALID")
		}
		buttons = append(buttons, chat.Button{Label: button.Text, Data: button.Data})
	}
	return buttons, nil
}
