package jobs

import (
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
)

const (
	// A plan shows the turns of the next month, but at least one round and no more than mostTurns.
	plannedFor = 31 * 24 * time.Hour
	mostTurns  = 62
)

// rotaVerbs holds the words that can start the text of /rota. Any other text makes a new rota.
var rotaVerbs = map[string]string{
	"": "show", "show": "show", "list": "show", "month": "show", "查看": "show", "下个月": "show",
	"swap": "swap", "交换": "swap", "换班": "swap", "换": "swap", "对调": "swap",
	"skip": "skip", "away": "skip", "跳过": "skip", "请假": "skip",
	"back": "back", "回来": "back",
	"add": "add", "join": "add", "加入": "add", "添加": "add",
	"remove": "remove", "leave": "remove", "移除": "remove", "退出": "remove",
}

// readRotaRequest reads the text of a /rota. The verb is empty for a new rota. The number may come before or after it.
func readRotaRequest(text string) (q jobRequest) {
	cutNumber := func() {
		word, rest := bot.FirstWord(text)
		if number, found := readNumber(bot.HalfWidth(word)); found {
			q.number, text = number, rest
		}
	}
	cutNumber()
	word, rest := bot.FirstWord(text)
	if strings.EqualFold(text, "next month") {
		word, rest = "", ""
	}
	q.verb, text = rotaVerbs[han.Fold(word)], rest
	cutNumber()
	// "/rota add every Monday…" is a natural way to make one.
	if q.phrase = text; q.verb == "add" && q.number == 0 && repeatWords.MatchString(text) {
		q.verb = ""
	}
	return q
}

var (
	repeatWords = lazy.Compile(`(?i)\b(every|daily|weekly|monthly)\b|每`)
	// makeWords matches a verb before the text of a new rota.
	makeWords = lazy.Compile(`(?i)^(add|new|create|make|添加|新建)\s+`)
	// nameStart matches the sign that begins an @name, which that of a mail address does not.
	nameStart = lazy.Compile(`(?:^|[^\w])([@＠])`)
	// meBeforeName and meAfterName match the sender in a list of @names.
	meBeforeName = lazy.Compile(`(?i)[\s:：,，、](?:me|myself|我)[\s,，、]*(?:and|&|和|跟)?\s*([@＠])`)
	meAfterName  = lazy.Compile(`(?i)([@＠][^\s,，、]+?)(?:[\s,，、]+(?:and |& )?|\s*[和跟])(?:me|myself|我)([\s,，、]|$)`)
	// plainNames matches a list of names that ends a text: all that follows a colon, or else words with commas between.
	plainNames = lazy.Compile(`(?i)[:：]\s*([^\d:：][^:：]*)$|\s([^\s\d,，、:：][^\s,，、:：]*(?:(?:\s*[,，、]\s*(?:and )?| and | & |和)[^\s,，、:：]+)+)$`)
)

// markNames gives the sender an @ where they stand among @names, and puts a bar before a list of plain names.
func markNames(text string) string {
	if !nameStart.MatchString(text) && len(splitAtBars(text)) == 1 {
		return plainNames.ReplaceAllString(text, "|$1$2")
	}
	return meAfterName.ReplaceAllString(meBeforeName.ReplaceAllString(text, " @me $1"), "$1 @me$2")
}

func rotaUse(text string) bot.Use {
	switch readRotaRequest(text).verb {
	case "show":
		return bot.Shows
	case "":
		return bot.Writes
	}
	return bot.Adjusts
}

func (f Service) rota(r *bot.Request) error {
	switch q := readRotaRequest(r.Text); q.verb {
	case "":
		return f.addRota(r)
	case "show":
		return r.Finish(func(tx *store.Tx) (queue.Message, error) { return showRotas(tx, r, q.number) })
	default:
		return r.Finish(func(tx *store.Tx) (queue.Message, error) { return f.changeRota(tx, r, q) })
	}
}

// addRota makes a rota of the @names anywhere in the command, or of the plain names that end it.
func (f Service) addRota(r *bot.Request) error {
	parts := splitAtBars(markNames(makeWords.ReplaceAllString(r.Text, "")))
	var words, names []string
	for i, part := range parts {
		if i > 0 && i == len(parts)-1 && len(names) == 0 && !nameStart.MatchString(part) {
			names = append(names, part)
			break
		}
		for at := nameStart.FindStringSubmatchIndex(part); at != nil; at = nameStart.FindStringSubmatchIndex(part) {
			words = append(words, strings.TrimRightFunc(part[:at[2]], people.EndsName))
			var name string
			name, part = people.CutName(part[at[2]:], r.Event.Mentions)
			names = append(names, name)
		}
		words = append(words, part)
	}
	a, err := f.audienceNamed(r.Caller, r.Prefs, r.Event.Mentions, strings.Join(names, ","))
	switch {
	case err != nil:
		return err
	case len(a.users) < 2:
		return say.Error("rota.how")
	case len(a.users) > schedules.MaxRotaPeople:
		return say.Error("rota.full", schedules.MaxRotaPeople)
	}
	reading, err := f.readTime(r, r.Prefs, plaintext.Join(" ", words...))
	if err != nil {
		return err
	} else if reading.Text == "" {
		return say.Error("rota.how")
	}
	job, err := f.draft(r, schedules.Order{Kind: schedules.Reminder, Text: reading.Text})
	if err != nil {
		return err
	}
	job.Rota = &schedules.Rota{People: a.users}
	return f.schedule(r, job, reading)
}

// rotas lists the chat's rotas, or only the one with a number unless that is zero.
func rotas(tx *store.Tx, r *bot.Request, id uint64) ([]schedules.Job, error) {
	found := slices.DeleteFunc(schedules.List(tx, r.Caller.Scope), func(j schedules.Job) bool { return j.Rota == nil || id != 0 && j.ID != id })
	switch {
	case len(found) > 0:
		return found, nil
	case id != 0:
		return nil, say.Error("rota.not_one", id)
	}
	return nil, say.Error("rota.how")
}

func showRotas(tx *store.Tx, r *bot.Request, id uint64) (queue.Message, error) {
	found, err := rotas(tx, r, id)
	m := queue.Message{Own: true}
	for _, j := range found {
		m = m.WithText(plaintext.Join("\n", j.Title(r.Lang), j.Timing(r.Prefs), plan(j, plannedFor, r.Prefs)))
		m.Own = m.Own && j.Own
	}
	return m, err
}

// plan lists who is away, and the turns of one round or of a stretch of time, whichever is more. It is empty for a job
// that is no rota.
func plan(j schedules.Job, stretch time.Duration, prefs people.Prefs) string {
	if j.Rota == nil || j.Paused {
		return ""
	}
	var lines []string
	for _, away := range j.Rota.Away {
		if away.From.After(time.Now()) {
			lines = append(lines, prefs.Lang.Say("rota.will_be_away", away.Who.Label(), prefs.Moment(away.From), prefs.Moment(away.Until)))
		} else if away.Until.After(time.Now()) {
			lines = append(lines, prefs.Lang.Say("rota.is_away", away.Who.Label(), prefs.Moment(away.Until)))
		}
	}
	for i, turn := range j.Turns(mostTurns + 1) {
		switch {
		case i >= len(j.Rota.People) && time.Until(turn.At) > stretch:
		case i == mostTurns:
			lines = append(lines, "…")
		case turn.Who.Label() == "":
			lines = append(lines, prefs.Moment(turn.At)+" · "+prefs.Lang.Say("rota.all_away"))
		default:
			lines = append(lines, prefs.Moment(turn.At)+" · "+turn.Who.Label())
		}
	}
	return strings.Join(lines, "\n")
}
