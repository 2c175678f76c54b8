package bot

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/schedules/when"
)

// The bare words that answer a question.
var (
	yesWords = []string{
		"yes", "y", "yeah", "yep", "yup", "ok", "okay", "sure", "allow", "approve", "yes please", "go ahead", "do it", "👍",
		"好", "好的", "好啊", "好吧", "好呀", "是", "是的", "对", "可以", "行", "嗯", "要", "允许", "同意", "确认", "确定",
	}
	noWords = []string{
		"no", "n", "nope", "deny", "cancel", "skip", "no thanks", "not now", "👎",
		"不", "不要", "不用", "不用了", "不了", "不行", "不好", "不是", "不可以", "否", "别", "拒绝", "取消", "算了", "跳过",
	}
)

// smallTalk is what people send a new bot before they answer it. Some of these words also name a village.
var smallTalk = strings.Fields("hi hello hey help test testing ping thanks start weather morning 你好 您好 嗨 在吗 谢谢 帮助 测试 天气")

// BareText returns a message that the sender wrote and that holds only text, in lower case and without its last stop.
func BareText(e chat.Event) string {
	if e.Kind != chat.Message || !e.Own || len(e.Attachments) > 0 {
		return ""
	}
	return strings.ToLower(strings.Trim(HalfWidth(e.Text), " \t\n.。!~"))
}

// answerIn returns "approve" for a bare yes, "deny" for a bare no, and otherwise "".
func answerIn(e chat.Event) string {
	switch text := strings.ReplaceAll(BareText(e), ",", ""); {
	case IsAny(text, yesWords...):
		return "approve"
	case IsAny(text, noWords...):
		return "deny"
	}
	return ""
}

// YesOrNo reads the answer to a question.
func YesOrNo(text string) (yes, understood bool) {
	answer := answerIn(chat.Event{Kind: chat.Message, Own: true, Text: text})
	return answer == "approve", answer != ""
}

// mayNamePlace reports whether a message is short enough to be the name of a city or a time zone.
func mayNamePlace(e chat.Event) bool {
	text := BareText(e)
	first, _ := FirstWord(strings.ReplaceAll(text, ",", " "))
	if text != "" && chat.IsName(strings.ReplaceAll(text, ",", "")) && !slices.Contains(smallTalk, first) {
		return true
	}
	_, err := when.Zone(text)
	return err == nil
}

// answersQuestion reports whether a message that is no command answers the last thing that its sender was shown.
func answersQuestion(tx *store.Tx, by chat.Caller, e chat.Event) bool {
	answer := answerIn(e)
	if answer == "" && !mayNamePlace(e) {
		return false
	}
	question, asked := queue.LastQuestion(tx, PresserOf(tx, by, e))
	if answer == "approve" {
		return asked && question.Rows[0][0].Word == answer
	}
	return asked && (answer != "" || question.AsksPlace)
}

// PresserOf returns the sender of a message as somebody who may be answering buttons with it.
func PresserOf(tx *store.Tx, by chat.Caller, e chat.Event) queue.Presser {
	return queue.Presser{Item: queue.Item{Caller: by, Event: e, Queued: time.Now()}, Seat: people.Seat(tx, by)}
}
