package index

// weight holds the numbers that the ranking is tuned by. Only the test that tunes them changes it.
var weight = struct {
	// How much a use of a term counts for a doc, by where it is. A use in the doc's own text counts 1.
	question  float64 // in a question that the doc before asks, and that this one answers
	neighbour float64
	earlier   float64 // two docs before, which is mostly the same speaker on the same subject
	later     float64 // two docs after
	exchange  float64

	// How much a term counts, by its kind. An ordinary term counts 1.
	name    float64 // a speaker's name, which in a text mostly just greets them
	related float64 // the words that are related to one of the query's

	// length is BM25's b.
	length float64
	// base is added to every score before the boosts, so that they count even for a doc that matches little or nothing.
	base float64

	// What multiplies a doc's score.
	inPeriod  float64 // for being written on a date that the query names
	speaker   float64
	subject   float64 // for the first speaker that the query names, if it names several
	answer    float64 // for holding a time, a name or a number, if the query asks for that
	tellsWhen float64 // for saying when something happened, whatever the query asks
	opening   float64 // the first message of an exchange usually states its subject
	asking    float64 // for being a question
	fresh     float64 // at most, for using words for the first time, as people do when they give news

	// agreement is the most by which a score grows, as a share of itself, for sharing rare words with the first hits.
	agreement float64
}{
	question: 1.91, neighbour: 0.197, earlier: 0.343, later: 0.12, exchange: 0.506,
	name: 0.346, related: 0.539,
	length: 0.383, base: 7.66,
	inPeriod: 1.8, speaker: 1.35, subject: 1.19, answer: 1.26, tellsWhen: 1.05, opening: 1.1, asking: 0.951, fresh: 1.12,
	agreement: 1.92,
}
