package index

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// labelled is a long conversation, with the turns that answer each question about it.
type labelled struct {
	Turns []struct {
		ID, Speaker, Text string
		Date              time.Time
	}
	Questions []question
	// Remarks are later messages that ask for no search. Their evidence is the turns that are worth bringing up.
	Remarks []question

	name  string
	db    *store.DB
	texts map[string]string
}

type question struct {
	Question string
	Evidence []string
}

// loadLabelled indexes each conversation in a folder.
func loadLabelled(t *testing.T, folder string) (all []labelled) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no conversations in %s: %v", folder, err)
	}
	for _, file := range files {
		c := labelled{name: filepath.Base(file), texts: map[string]string{}}
		raw, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(raw, &c)
		}
		if err != nil {
			t.Fatal(err)
		}
		var docs []Doc
		for _, turn := range c.Turns {
			docs = append(docs, Doc{Ref: turn.ID, At: turn.Date, Thread: "chat", Speaker: turn.Speaker, Text: turn.Text})
			c.texts[turn.ID] = turn.Text
		}
		c.db = indexOf(t, docs...)
		all = append(all, c)
	}
	return all
}

// tomorrow is the day after the conversation ends, on which its questions are asked.
func (c labelled) tomorrow() time.Time { return c.Turns[len(c.Turns)-1].Date.AddDate(0, 0, 1) }

func (c labelled) text(ref string) string { return c.texts[ref] }

func (c labelled) search(t *testing.T, q Query) []Hit {
	t.Helper()
	q.Now = c.tomorrow()
	if !q.Quick {
		q.Read = c.text
	}
	return searchIn(t, c.db, scope.Owner, q)
}

// recall returns the average share of a question's evidence that is among the first ten hits.
func (c labelled) recall(t *testing.T) (mean float64) {
	t.Helper()
	for _, q := range c.Questions {
		for _, hit := range c.search(t, Query{Text: q.Question, Limit: 10}) {
			if slices.Contains(q.Evidence, hit.Ref) {
				mean += 1 / float64(len(q.Evidence)*len(c.Questions))
			}
		}
	}
	return mean
}
