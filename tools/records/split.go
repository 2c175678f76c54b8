package records

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
)

// split is the words that divide a bill, read.
type split struct {
	// text is the words as they were typed.
	text  string
	named []namedShare
	// withSpeaker is true if the speaker shares too, as in "split with Sam".
	withSpeaker bool
	// leavesOut is true if everyone shares except those named.
	leavesOut bool
	// namesFirst is true if no names follow the word for splitting, so that they may stand before it. lead is what was
	// taken from before that word.
	namesFirst bool
	lead       string
	// ways is how many people share, if that was given in place of their names.
	ways int
	// isPlain is true if the words can only be meant as a split, unlike "split peas" or "AA batteries".
	isPlain bool
}

type namedShare struct{ name, weight string }

var (
	splitClause = lazy.CompileWords(`(?is)(?:^|[\s,，]+)split\b(.*)$|[\s,，]*([和跟与][^\s,，]+?|[^\s,，]+、[^\s,，]+?|[\d两二三四五六七八九十]+个?人)?(?:\bAA\b制?|按份分?摊?|平摊|均摊|平分|均分|分摊)(.*)$`)
	splitWords  = lazy.CompileWords(`(?i)^(?:[\s:,]*(?:(?:it|evenly|equally|even|by shares|shares|by|between|amongst|among|everyone|all|us)\b|大家|所有人))*[\s:,]*(?:(with\b|[和跟与])|(except(?: for)?\b|excluding\b|without\b|but\b|除了|不算))?|\s+(?:evenly|equally)$`)
	splitWays   = lazy.CompileWords(`(?i)^(\d+)[ -]?(?:ways?|个?人)$`)
	nameGap     = lazy.CompileWords(`(?i)[,、､;&]| and |[和跟与]`)
	hanAndDigit = lazy.CompileWords(`(\p{Han})([\d.]+%?)(?:元|块)?`)
	weightWord  = lazy.CompileWords(`^[x×*]?[$¥€£]?(-?[\d.]+%?)(?:元|块)?$`)
)

// cutSplit takes the words that divide a bill from the end of a text.
func cutSplit(text string) (s *split, rest string) {
	found := splitClause.FindStringSubmatch(text)
	if found == nil {
		return nil, text
	}
	s = readSplit(found[1] + found[2] + " " + found[3])
	s.text = strings.TrimLeft(found[0], " ,，")
	s.namesFirst = s.ways == 0 && len(readSplit(found[1]+found[3]).named) == 0
	s.lead = found[0][:strings.Index(found[0], found[2])+len(found[2])]
	return s, strings.TrimSuffix(text, found[0])
}

// readSplit reads who shares a bill, such as "evenly", "with Sam" or "Ann 2, Sam 1".
func readSplit(text string) *split {
	text = strings.TrimSpace(bot.HalfWidth(text))
	list := strings.TrimSpace(splitWords.ReplaceAllString(text, ""))
	words := splitWords.FindStringSubmatch(text)
	s := &split{withSpeaker: words[1] != "", leavesOut: words[2] != ""}
	if found := splitWays.FindStringSubmatch(plaintext.InDigits(list)); found != nil {
		s.ways, _ = strconv.Atoi(found[1]) // too large a number matches no group of people either
	} else {
		s.named = readNames(list)
	}
	hasWeights := slices.ContainsFunc(s.named, func(n namedShare) bool { return n.weight != "" })
	s.isPlain = list != text || s.ways > 0 || hasWeights || strings.Contains(list, "@") || nameGap.MatchString(list)
	return s
}

// readNames reads names, each of which may have a weight after it. Where commas part the names, one may have several words.
func readNames(text string) (named []namedShare) {
	text = strings.NewReplacer(":", " ", "=", " ", "份", " ").Replace(text)
	pieces := nameGap.Split(hanAndDigit.ReplaceAllString(text, "$1 $2 "), -1)
	for _, piece := range pieces {
		for i, word := range strings.Fields(piece) {
			weight := weightWord.FindStringSubmatch(word)
			isOpen := i > 0 && named[len(named)-1].weight == ""
			switch {
			case weight != nil && isOpen:
				named[len(named)-1].weight = weight[1]
			case weight != nil:
				named = append(named, namedShare{"", weight[1]})
			case isOpen && len(pieces) > 1 && !strings.HasPrefix(word, "@"):
				named[len(named)-1].name += " " + word
			default:
				named = append(named, namedShare{name: word})
			}
		}
	}
	return named
}

// isMeant reports whether the words divide the bill, and are not just the end of its note.
func (s split) isMeant(r roster) bool {
	if s.isPlain || len(s.named) == 0 {
		return s.isPlain || r.book.hasManyUsers() || len(r.book.Settings(r.tx).People) > 0
	}
	return len(s.named) <= maxParties && slices.ContainsFunc(s.named, func(n namedShare) bool { return len(r.known(n.name)) > 0 }) ||
		len(s.named) > 1 && r.book.hasManyUsers()
}

// shares finds the people of the split.
func (s split) shares(r roster, payer Party) (shares []Share, err error) {
	me := r.f.me(r.tx, r.by)
	if len(s.named) == 0 || s.leavesOut {
		everyone := r.f.Sharers(r.tx, r.by, r.book)
		if r.book.Scope.IsGroup() && len(r.book.Settings(r.tx).People) == 0 {
			everyone = with(with(everyone, payer, me), r.inGroup()...)
		}
		if len(everyone) < 2 || s.ways > 0 && s.ways != len(everyone) {
			return nil, say.Error("records.split_how")
		}
		return s.withoutNamed(r, everyone)
	}
	if len(s.named) > maxParties {
		return nil, say.Error("records.bad_people", maxParties)
	} else if !s.weightsFit() {
		return nil, say.Error("records.split_how")
	}
	for _, n := range s.named {
		p, err := r.find(n.name)
		if err != nil {
			return nil, err
		}
		shares = append(shares, Share{p, cmp.Or(strings.TrimSuffix(n.weight, "%"), "1")})
	}
	if sharer := cmp.Or(payer, me); s.withSpeaker && !slices.ContainsFunc(shares, func(s Share) bool { return s.is(sharer) }) {
		shares = append(evenly([]Party{sharer}), shares...)
	}
	return shares, nil
}

// withoutNamed divides the bill evenly among those whom the split does not name.
func (s split) withoutNamed(r roster, everyone []Party) ([]Share, error) {
	for _, n := range s.named {
		found := r.known(n.name)
		if len(found) != 1 || n.weight != "" || len(everyone) == 1 {
			return nil, say.Error("records.split_how")
		}
		everyone = slices.DeleteFunc(everyone, found[0].is)
	}
	return evenly(everyone), nil
}

// weightsFit reports whether each weight is a number with a name, and any percentages make a hundred.
func (s split) weightsFit() bool {
	percent, percentages := new(big.Rat), 0
	for _, n := range s.named {
		number, isPercentage := strings.CutSuffix(cmp.Or(n.weight, "1"), "%")
		if n.name == "" || !decimal.MatchString(number) {
			return false
		} else if isPercentage {
			percent.Add(percent, exact(number))
			percentages++
		}
	}
	return percentages == 0 || percentages == len(s.named) && !s.withSpeaker && percent.Cmp(big.NewRat(100, 1)) == 0
}
