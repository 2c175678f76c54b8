package index

import (
	"flag"
	"math"
	"slices"
	"testing"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var tuneOn = flag.String("tune", "", "a folder of labelled conversations to tune the weights on")

// sharpness is the power of its score to which a doc's chance of being picked is proportional. It is tuned along
// with the weights, but changes no ranking.
var sharpness float64

// knobs are the numbers to tune, each with the value that it starts from and is pulled towards.
var knobs = []struct {
	value *float64
	start float64
}{
	{&weight.question, 0.9},
	{&weight.neighbour, 0.25},
	{&weight.earlier, 0.15},
	{&weight.later, 0.15},
	{&weight.exchange, 0.6},
	{&weight.name, 0.2},
	{&weight.related, 0.25},
	{&weight.length, 0.25},
	{&weight.base, 0.5},
	{&weight.inPeriod, 3},
	{&weight.speaker, 1.5},
	{&weight.subject, 1},
	{&weight.answer, 1},
	{&weight.tellsWhen, 1},
	{&weight.opening, 1.3},
	{&weight.asking, 0.9},
	{&weight.fresh, 1},
	{&weight.agreement, 1},
	{&sharpness, 4},
}

// The figure that counts is that of each conversation under weights that were tuned on the others.
func TestTunedWeightsHoldForAConversationThatWasLeftOut(t *testing.T) {
	if *tuneOn == "" {
		t.Skip("pass -tune FOLDER")
	}
	shipped := weight
	t.Cleanup(func() { weight = shipped })
	all := loadLabelled(t, *tuneOn)
	var found, questions float64
	for i, c := range all {
		tune(t, slices.Delete(slices.Clone(all), i, i+1))
		recall, count := c.recall(t), float64(len(c.Questions))
		t.Logf("%s, left out: %.3f", c.name, recall)
		found, questions = found+recall*count, questions+count
	}
	tune(t, all)
	t.Logf("left out: %.4f. Tuned on all, the weights are %+.3v", found/questions, weight)
	if found/questions < 0.83 {
		t.Error("want at least 0.83")
	}
}

// tune lowers a softmax ranking loss by Newton's method. It works on the logarithms of the knobs, which keeps them positive.
func tune(t *testing.T, on []labelled) {
	const rounds, longestStep = 8, 0.7
	for _, k := range knobs {
		*k.value = k.start
	}
	for range rounds {
		l := pullToStart()
		for _, c := range on {
			c.addLoss(t, l)
		}
		step := l.newtonStep()
		longest := max(slices.Max(step), -slices.Min(step), longestStep)
		for i, k := range knobs {
			*k.value *= math.Exp(step[i] * longestStep / longest)
		}
	}
}

// addLoss adds the loss of each of the conversation's questions.
func (c labelled) addLoss(t *testing.T, l loss) {
	err := c.db.View(func(tx *store.Tx) error {
		x := search{records: records{tx: tx, scope: scope.Owner}}
		x.totals = x.header()
		for _, q := range c.Questions {
			p, _ := x.plan(Query{Text: q.Question, Now: c.tomorrow()})
			var answers, rivals []sample
			for doc, s := range c.samples(&x, p) {
				switch {
				case s.slopes == nil: // The search did not find it.
				case slices.Contains(q.Evidence, c.Turns[doc].ID):
					answers = append(answers, s)
				default:
					rivals = append(rivals, s)
				}
			}
			l.addQuestion(answers, rivals, 1/float64(len(q.Evidence)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// samples measures how the score of each doc moves with each knob.
func (c labelled) samples(x *search, p plan) []sample {
	const nudge = 0.01
	logits := func(read func(ref string) string) []float64 {
		byDoc := make([]float64, len(c.Turns))
		for _, found := range x.rank(p, read) {
			byDoc[found.doc] = sharpness * math.Log(float64(found.worth()))
		}
		return byDoc
	}
	plain, full := logits(nil), logits(c.text)
	samples := make([]sample, len(c.Turns))
	for _, found := range x.rank(p, nil) {
		samples[found.doc] = sample{full[found.doc], make([]float64, len(knobs))}
	}
	for i, k := range knobs {
		// Feedback is slow, and jumps when the first hits change, so it is left out for the knobs that can do without it.
		before, read := plain, (func(ref string) string)(nil)
		if k.value == &weight.agreement || k.value == &sharpness {
			before, read = full, c.text
		}
		value := *k.value
		*k.value *= math.Exp(nudge)
		for doc, after := range logits(read) {
			if slopes := samples[doc].slopes; slopes != nil {
				slopes[i] = (after - before[doc]) / nudge
			}
		}
		*k.value = value
	}
	return samples
}
