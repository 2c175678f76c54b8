package daemon_test

import (
	"strings"
	"testing"
)

// everydayGoals has the words of a /help, a command that the reply must list, and the start of its passage's heading.
var everydayGoals = []struct{ words, command, heading string }{
	{"add a family member", "invite", "Your household"},
	{"change reminder", "reminders", "Reminders: See and change"},
	{"monthly bill", "remind", "Reminders"},
	{"备份", "", "Running it: Back up"},
	{"添加家人", "invite", "Your household"},
	{"忘记", "forget", "Memory: Forgetting"},

	{"cancel a reminder", "reminders", "Reminders: See and change"},
	{"wake me up every morning", "remind", "Reminders"},
	{"grocery list", "list", "Lists"},
	{"share a list with my wife", "list", "Lists: Sharing"},
	{"track my expenses", "records", "Record books"},
	{"split the dinner bill", "records", "Record books: Who owes"},
	{"will it rain", "weather", "Weather"},
	{"delete my data", "forget", "Memory: Forgetting"},
	{"how much does it cost", "usage", "Spending"},
	{"speak Chinese", "lang", ""},
	{"stop messages at night", "quiet", ""},
	{"read my email", "mail", "Mail"},
	{"add google calendar", "connect", "Calendars"},
	{"take turns with chores", "", "Whose turn"},
	{"vote on dinner", "poll", "Polls"},
	{"kick someone out", "people", "Your household"},
	{"going on vacation", "travel", "The daily brief: Trips"},
	{"update brolly", "", "Running it: Upgrade"},
	{"取消提醒", "reminders", "Reminders: See and change"},
	{"怎么设闹钟", "remind", "Reminders"},
	{"买菜清单", "list", "Lists"},
	{"怎么记账", "records", "Record books"},
	{"記帳", "records", "Record books"},
	{"清單", "list", "Lists"},
	{"忘記", "forget", ""},
	{"聚餐分摊", "records", "Record books: Who owes"},
	{"明天会下雨吗", "weather", "Weather"},
	{"删除聊天记录", "forget", "Memory: Forgetting"},
	{"花了多少钱", "usage", "Spending"},
	{"换成英文", "lang", ""},
	{"晚上别吵我", "quiet", ""},
	{"绑定邮箱", "connect", "Mail"},
	{"连接微信", "connect", "WeChat"},
	{"轮流做家务", "", "Whose turn"},
	{"发起投票", "poll", "Polls"},
	{"农历生日", "remind", "Holidays and the Chinese calendar: Lunar"},
	{"导出表格", "records", "Charts and documents: Export"},
	{"升级", "", "Running it: Upgrade"},
	{"出差", "travel", "The daily brief: Trips"},

	{"webhook", "", "Tasks, watches and webhooks: Webhooks"},
	{"disk is full", "", "Running it: If the disk is full"},
	{"matrix encryption", "", "Matrix: Encryption"},
	{"tz", "tz", ""},
}

func TestHelpFindsTheCommandAndThePageForAnEverydayGoal(t *testing.T) {
	tell(t, func(w *world) {
		for _, goal := range everydayGoals {
			got := w.owner.ask("/help " + goal.words)
			listed := goal.command == "" || strings.Contains(got, "/"+goal.command+" · ")
			if !listed || !strings.Contains("\n"+got, "\n"+goal.heading) {
				w.Errorf("%s: want /%s and %q, got %.300q", goal.words, goal.command, goal.heading, got)
			}
		}
	})
}
