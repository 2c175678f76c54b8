package forget

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brolly/internal/chat"
	"brolly/internal/fake/phrase"
	"brolly/internal/people/rights"
)

var inPrivate = rights.Seat{Role: chat.Member, Place: rights.Private | rights.Conversation}

// wantAsked checks that Ann's question about some words has each of want, and returns it.
func (h home) wantAsked(words string, want ...string) string {
	h.Helper()
	question, err := Finder{h.DB, h.Data}.Ask(ann, inPrivate, words)
	h.must(err)
	for _, part := range want {
		if !phrase.Holds(question.Words(), part) {
			h.Errorf("want %q in:\n%s", part, question.Words())
		}
	}
	return question.Words()
}

func TestTheQuestionShowsWhatWouldGoAndRemovesNothing(t *testing.T) {
	h := newHome(t)
	h.remember(ann, "My marmot bites")
	h.addMotto(ann, "a marmot a day")
	h.talk(ann, said("where is the marmot?"))
	h.remember(bo, "Bo has a marmot")
	for range 2 {
		question := h.wantAsked("“marmot”", phrase.English("forget.ask", "marmot"), phrase.English("forget.counts", 2, 1, 0),
			"My marmot bites", "a marmot a day", "where is the marmot?")
		if strings.Contains(question, "Bo has") {
			t.Errorf("it shows another person's fact:\n%s", question)
		}
	}
}

func TestTheQuestionListsTenMatchesAndCountsTheRest(t *testing.T) {
	h := newHome(t)
	for i := range 13 {
		h.addMotto(ann, fmt.Sprint("marmot number ", i))
	}
	if listed := strings.Count(h.wantAsked("marmot", phrase.English("and.more", 3)), "marmot number"); listed != 10 {
		t.Errorf("it lists %d", listed)
	}
}

func TestWorkspaceFilesAreNamedInTheQuestionAndStay(t *testing.T) {
	h := newHome(t)
	dir := ann.Scope.Workspace(h.DB.Home())
	h.must(os.MkdirAll(dir, 0o700))
	for name, text := range map[string]string{"letter.txt": "Dear marmot", "marmot.txt": "whistles", "other.txt": "bees"} {
		h.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if question := h.wantAsked("marmot", phrase.English("forget.files", "letter.txt\nmarmot.txt")); strings.Contains(question, "other.txt") {
		t.Errorf("it names a file without the words:\n%s", question)
	}
	h.forget(ann, "marmot")
	h.wantKept("Dear marmot", "whistles")
}

func TestARequestNeedsAWordAndOnlyTheOwnerErasesAGroup(t *testing.T) {
	h, inGroup := newHome(t), rights.Seat{Role: chat.Member, Place: rights.ClosedGroup | rights.Conversation}
	for words, id := range map[string]string{"": "forget.how", "-": "forget.how", "everything": "forget.group_owner"} {
		if _, err := (Finder{h.DB, h.Data}).Ask(ann, inGroup, words); err == nil || err.Error() != phrase.English(id) {
			t.Errorf("%q: got %v, want %s", words, err, id)
		}
	}
	inGroup.Role = chat.Owner
	_, err := Finder{h.DB, h.Data}.Ask(ann, inGroup, "everything")
	h.must(err)
}

func TestTooManyWordsAreRefusedWithTheLimit(t *testing.T) {
	h := newHome(t)
	h.wantAsked(strings.Repeat("字", maxWordsChars))
	_, err := Finder{h.DB, h.Data}.Ask(ann, inPrivate, strings.Repeat("字", maxWordsChars+1))
	if err == nil || err.Error() != phrase.English("forget.too_long", maxWordsChars) {
		t.Errorf("got %v", err)
	}
}

func TestWordsThatNothingHoldsAreNotCalledForgotten(t *testing.T) {
	h := newHome(t)
	h.remember(ann, "I keep bees")
	h.wantAsked("marmot", phrase.English("forget.ask_unseen", "marmot"))
	h.forget(ann, "marmot")
	h.wantTold("forget.none_found")
}

func TestWordsThatOnlyABackupHoldsAreForgottenThere(t *testing.T) {
	h, backup := newHome(t), homeWithAMarmot(t)
	h.useBackup(backup)
	h.wantAsked("marmot", phrase.English("forget.ask_unseen", "marmot"))
	h.forget(ann, "marmot")
	backup.wantGone("marmot")
	h.wantTold("forget.done")
}
