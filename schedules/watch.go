package schedules

import (
	"context"
	"slices"
	"strings"
	"time"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/tools/weather"
	"brolly/tools/web"
)

const (
	maxWatchedBytes = 256 << 10
	// maxSeenItems is many times what a feed holds, so that an item which drops
	// out and comes back is still known.
	maxSeenItems = 5000
	maxNews      = 10
	rainWarning  = time.Hour
)

var sightings = store.NewTable[sighting]("sightings")

// sighting is what a watch saw last.
type sighting struct {
	URL   string   `json:"url,omitempty"`
	Text  string   `json:"text,omitempty"`
	Items []string `json:"items,omitempty"`
	// RainEnds is the end of the last spell that it warned of.
	RainEnds time.Time `json:"rain_ends,omitzero"`
}

func (s *Scheduler) lastSighting(j Job) (sighting, error) {
	return store.Read(s.DB, func(tx *store.Tx) sighting {
		last, _ := sightings.Get(tx, j.Caller.Scope, j.key())
		return last
	})
}

func keeping(j Job, seen sighting) func(*store.Tx) {
	return func(tx *store.Tx) { sightings.Put(tx, j.Caller.Scope, j.key(), seen) }
}

func (s *Scheduler) watchWeb(ctx context.Context, j Job, lang say.Lang, task queue.Task) (found finding) {
	last, err := s.lastSighting(j)
	var now web.Snapshot
	if err == nil {
		now, err = s.Web.Watch(ctx, j.URL)
	}
	found.Err = err
	if err != nil {
		return found
	}
	seen := sighting{URL: j.URL}
	var news []string
	if now.IsFeed {
		news, seen.Items = newItems(last.Items, now.Items)
	} else {
		seen.Text = plaintext.Head(now.Text, maxWatchedBytes)
		news = slices.Concat(linesOnlyIn(seen.Text, last.Text, "+ "), linesOnlyIn(last.Text, seen.Text, "− "))
	}
	if last.URL == j.URL && len(news) == 0 {
		return found
	}
	found.keep = keeping(j, seen)
	if last.URL != j.URL {
		return found
	}
	if j.Text != "" {
		task.Silent = true
		task.Prompt = "The watched address " + j.URL + " has changed, as shown below. The person wants: " + j.Text
		task.Attached, found.task = plaintext.Head(strings.Join(news, "\n"), 8000), &task
		return found
	}
	if more := len(news) - maxNews; more > 0 {
		news = append(news[:maxNews], say.AndMore.In(lang, more))
	}
	found.Message = found.Message.WithText(say.WatchNews.In(lang, j.URL), strings.Join(news, "\n"))
	return found
}

// MailScheme, with a mailbox's name after it, is the URL of a watch for mail. Its Text is the query.
const MailScheme = "mail:"

func (s *Scheduler) watchMail(ctx context.Context, j Job, lang say.Lang) (found finding) {
	last, err := s.lastSighting(j)
	var news, cursor string
	if err == nil {
		news, cursor, err = s.Mail(ctx, j, last.Text, lang)
	}
	found.Err = err
	if err == nil && cursor != last.Text {
		found.keep = keeping(j, sighting{Text: cursor})
		found.Message = queue.Text(news)
	}
	return found
}

// newItems words the items that are not known, and returns all that now are.
func newItems(known []string, items []web.Item) (news, nowKnown []string) {
	inFeed, wasKnown := map[string]bool{}, map[string]bool{}
	for _, id := range known {
		wasKnown[id] = true
	}
	for _, item := range items {
		inFeed[item.ID], nowKnown = true, append(nowKnown, item.ID)
		if !wasKnown[item.ID] {
			news = append(news, strings.TrimSpace("• "+plaintext.Line(item.Title, 200)+" "+item.Link))
		}
	}
	for _, id := range known {
		if !inFeed[id] && len(nowKnown) < len(items)+maxSeenItems {
			nowKnown = append(nowKnown, id)
		}
	}
	return news, nowKnown
}

func linesOnlyIn(text, other, sign string) (lines []string) {
	inOther := map[string]int{}
	for line := range strings.SplitSeq(other, "\n") {
		inOther[line]++
	}
	for line := range strings.SplitSeq(text, "\n") {
		inOther[line]--
		if inOther[line] < 0 && line != "" {
			lines = append(lines, sign+plaintext.Line(line, 300))
		}
	}
	return lines
}

func (s *Scheduler) watchRain(ctx context.Context, j Job, prefs people.Prefs) (found finding) {
	last, err := s.lastSighting(j)
	var forecast *weather.Forecast
	if err == nil {
		forecast, err = s.Weather.Forecast(ctx, j.Place)
	}
	found.Err = err
	if err != nil {
		return found
	}
	spell, soon, err := forecast.RainSoon(time.Now(), rainWarning)
	found.Err = err
	if soon && spell.From.After(last.RainEnds) {
		found.keep = keeping(j, sighting{RainEnds: spell.To})
		found.Message = queue.Text(weather.RainAlert(j.Place, spell, prefs.Weather()), weather.Credit(prefs.Lang))
		found.Message.Own = j.Place.Own()
	}
	return found
}
