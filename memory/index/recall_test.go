package index

import (
	"slices"
	"testing"
)

// The households are invented, and their messages are model-written and model-labelled. No weight was tuned on them.
const households = "testdata/households"

func TestSearchFindsMostAnswersInAHouseholdsChat(t *testing.T) {
	least := map[string]float64{"chinese.json": 0.78, "english.json": 0.68}
	for _, c := range loadLabelled(t, households) {
		recall := c.recall(t)
		t.Logf("%s: recall at ten is %.3f over %d questions", c.name, recall, len(c.Questions))
		if recall < least[c.name] {
			t.Errorf("%s: want at least %.2f", c.name, least[c.name])
		}
	}
}

func TestWhatIsBroughtUpUnaskedIsMostlyRelevant(t *testing.T) {
	least := map[string]struct{ relevant, helped float64 }{"chinese.json": {0.55, 0.3}, "english.json": {0.42, 0.33}}
	for _, c := range loadLabelled(t, households) {
		var sent, relevant, helped, helpable float64
		for _, remark := range c.Remarks {
			hits := refs(strong(c.search(t, Query{Text: remark.Question, Limit: 12, Quick: true})))
			hits = hits[:min(len(hits), 3)]
			sent += float64(len(hits))
			hits = slices.DeleteFunc(hits, func(ref string) bool { return !slices.Contains(remark.Evidence, ref) })
			relevant += float64(len(hits))
			helped += float64(min(len(hits), 1))
			helpable += float64(min(len(remark.Evidence), 1))
		}
		t.Logf("%s: %v of %v memories were relevant, and %v of %v remarks that had one got one", c.name, relevant, sent, helped, helpable)
		if want := least[c.name]; relevant < want.relevant*sent || helped < want.helped*helpable {
			t.Errorf("%s: want shares of at least %+v", c.name, want)
		}
	}
}
