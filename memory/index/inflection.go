package index

import (
	"strings"
	"unicode/utf8"
)

// inflection is how near one form of a word is to another.
type inflection uint8

const (
	unrelated inflection = iota
	// otherNumber is the plural of a singular, or the other way round.
	otherNumber
	// sameNumber is the word itself, or another case of its singular.
	sameNumber
)

const (
	// declensions has the endings that one English or Russian word can take: those of the singular, a slash, and those
	// of the plural. A hyphen stands for no ending.
	declensions = `-/s, y/ies, s/ses, x/xes, z/zes, ch/ches, sh/shes, o/oes, lf/lves, ife/ives,
		- а у ом ем е/ы и ов ей ам ами ах, ь й я ю ем е/и ей ев ям ями ях,
		а ы и е у ой ей/- ам ами ах, я и е ю ей/ь й ям ями ях, ь и ью/ей ям ями ях,
		о а у ом е/- ам ами ах, ый ой ое ого ому ым ом/ые ых ыми, ий ое ого ому им ом/ие их ими, ая ой ую/ые ых ие их`
	// irregularPlurals are whole words, in the same form.
	irregularPlurals = "child/children, foot/feet, man/men, mouse/mice, tooth/teeth, woman/women, wife/wives"
	// notPlurals only look like the plural of another word.
	notPlurals = " aids goods lens means news "
)

// formsOf returns a folded word and its plain inflections. Most are no words at all, which does no harm.
func formsOf(word string) map[string]inflection {
	const minStem = 2
	forms := map[string]inflection{word: sameNumber}
	if !canInflect(word) {
		return forms
	}
	for pair := range strings.SplitSeq(irregularPlurals, ", ") {
		if one, many, _ := strings.Cut(pair, "/"); word == one || word == many {
			forms[one], forms[many], forms[word] = otherNumber, otherNumber, sameNumber
		}
	}
	for declension := range strings.SplitSeq(declensions, ",") {
		singular, plural, _ := strings.Cut(declension, "/")
		endings, singulars := strings.Fields(singular+" "+plural), len(strings.Fields(singular))
		for i, ending := range endings {
			stem, fits := strings.CutSuffix(word, strings.Trim(ending, "-"))
			// "Princess" is no plural of "princes".
			if !fits || utf8.RuneCountInString(stem) < minStem || plural == "s" && strings.HasSuffix(stem, "s") {
				continue
			}
			for j, other := range endings {
				form, kind := stem+strings.Trim(other, "-"), otherNumber
				if i < singulars && j < singulars {
					kind = sameNumber
				}
				if canInflect(form) {
					forms[form] = max(forms[form], kind)
				}
			}
		}
	}
	return forms
}

// canInflect is false for a number, a stop word and the like, so that "his" is no form of "hi".
func canInflect(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	term, special := lexicon().special[word]
	isStopWord := special && term == ""
	return scriptOf(first) != digit && len(word) > 2 && !isStopWord && !isListed(notPlurals, word)
}
