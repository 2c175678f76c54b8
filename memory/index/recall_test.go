package index

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"brolly/internal/scope"
)

type conversation struct {
	Turns []struct {
		ID, Speaker, Text string
		Date              time.Time
	}
	Questions []struct {
		Question string
		Evidence []string
	}
}

func TestRecallOnLoCoMo(t *testing.T) {
	folder := os.Getenv("BROLLY_LOCOMO")
	if folder == "" {
		t.Skip("set BROLLY_LOCOMO to a folder of LoCoMo conversations, which are not ours to ship")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no conversations in %s: %v", folder, err)
	}
	var total float64
	questions := 0
	for _, file := range files {
		var c conversation
		raw, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(raw, &c)
		}
		if err != nil {
			t.Fatal(err)
		}
		sum := sumOfRecall(t, c)
		t.Logf("%s: %.3f", filepath.Base(file), sum/float64(len(c.Questions)))
		total, questions = total+sum, questions+len(c.Questions)
	}
	recall := total / float64(questions)
	t.Logf("recall at ten: %.3f over %d questions", recall, questions)
	if recall < 0.80 {
		t.Error("want at least 0.80")
	}
}

func sumOfRecall(t *testing.T, c conversation) (sum float64) {
	var docs []Doc
	for _, turn := range c.Turns {
		docs = append(docs, Doc{Ref: turn.ID, At: turn.Date, Thread: "chat", Speaker: turn.Speaker, Text: turn.Text})
	}
	db := indexOf(t, docs...)
	for _, q := range c.Questions {
		for _, hit := range searchIn(t, db, scope.Owner, Query{Text: q.Question, Now: now, Limit: 10}) {
			if slices.Contains(q.Evidence, hit.Ref) {
				sum += 1 / float64(len(q.Evidence))
			}
		}
	}
	return sum
}
