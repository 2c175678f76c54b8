package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"brolly/internal/stable"
)

// Terms is a set of search terms.
type Terms map[string]bool

// Add puts in the terms of some texts that say what they are about: no stop word or small talk,
// and no lone character of a script without spaces.
func (set Terms) Add(texts ...string) Terms {
	words := newTokenizer()
	for _, text := range texts {
		for _, term := range words.terms(nil, text) {
			if isTopical(term) && !isLoneChar(term) {
				set[term] = true
			}
		}
	}
	return set
}

// About returns the positions of the short texts that share a subject with a message, the best first.
// It reads the whole message. A single Chinese character counts as a subject only if it is a common
// word, unless loosely is set.
func About(texts []string, message string, loosely bool) []int {
	if len(texts) == 0 {
		return nil
	}
	words, subjects := newTokenizer(), Terms{}
	for _, word := range words.terms(nil, alsoUnhyphenated(message)) {
		if isTopical(word) && (loosely || !isLoneChar(word) || strings.Contains(oneCharacterWords, word)) {
			subjects[subjectOf(word)] = true
		}
	}
	holding := map[string][]int{}
	for i, text := range texts {
		for _, word := range words.terms(nil, alsoUnhyphenated(text)) {
			if s := subjectOf(word); subjects[s] && !slices.Contains(holding[s][max(len(holding[s])-1, 0):], i) {
				holding[s] = append(holding[s], i)
			}
		}
	}
	best, sum := map[int]float64{}, map[int]float64{}
	for _, subject := range slices.Sorted(maps.Keys(holding)) {
		worth := rarity(len(holding[subject]), len(texts))
		if isLoneChar(subject) && !strings.Contains(oneCharacterWords, subject) {
			worth *= loneCharWeight
		}
		for _, i := range holding[subject] {
			best[i], sum[i] = max(best[i], worth), sum[i]+worth
		}
	}
	// One rare subject counts for more than any number that many texts have.
	return stable.Sorted(maps.Keys(best), func(a, b int) int {
		return cmp.Or(cmp.Compare(best[b], best[a]), cmp.Compare(sum[b], sum[a]), b-a)
	})
}

// oneCharacterWords are the foods, animals, people and things that Chinese names with one character.
const oneCharacterWords = "虾蟹鱼贝蛋奶肉鸡鸭鹅牛羊猪豆麦葱姜蒜辣糖盐醋酒茶烟药桃梨杏枣橙芒瓜菇猫狗兔鸟龟车锁卡票鞋牙胃爸妈爷姐哥弟妹"

// alsoUnhyphenated lets "wi-fi" meet "wifi".
func alsoUnhyphenated(text string) string {
	if !strings.Contains(text, "-") {
		return text
	}
	return text + "\n" + strings.ReplaceAll(text, "-", "")
}

// subjectOf joins the forms that stemming leaves apart, such as "allergic" and "allergies".
func subjectOf(term string) string {
	const letters = 6
	if runes := []rune(term); len(runes) > letters && scriptOf(runes[0]) != digit {
		return string(runes[:letters])
	}
	return term
}
