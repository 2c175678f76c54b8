package index

import (
	"slices"
	"strings"

	"brolly/internal/plaintext/lazy"
)

// These tell the kind of answer that a query asks for.
var (
	asksForTime   = lazy.Compile(`^when |how long|[么啥]时候|哪天|多久|几号|几点`)
	asksForName   = lazy.Compile(`^(?:which|where|who)\b|\b(?:names?|called|cit(?:y|ies)|countr(?:y|ies)|places?)\b|叫什么|名字|哪本|哪部`)
	asksForNumber = lazy.Compile(`^how (?:many|long|much|old)|多少|多大|多久|几`)
)

// wantedFlags returns the flags of a doc that holds the kind of answer that the query asks for.
func wantedFlags(query string) (flags byte) {
	query = strings.TrimSpace(fold(query))
	if asksForTime.MatchString(query) {
		flags |= namesTime
	}
	if asksForName.MatchString(query) {
		flags |= hasName
	}
	if asksForNumber.MatchString(query) {
		flags |= hasNumber
	}
	return flags
}

const (
	questionMarks = "?？؟"
	sentenceEnds  = ".!。！\n" + questionMarks
)

// firstSentence returns the sentence that text starts with, and whether it is a question.
func firstSentence(text string) (sentence string, asked bool) {
	end := strings.IndexAny(text, sentenceEnds)
	if end < 0 {
		return text, false
	}
	rest := strings.TrimLeft(text[end:], sentenceEnds)
	sentence = text[:len(text)-len(rest)]
	return sentence, strings.ContainsAny(sentence[end:], questionMarks)
}

// flagsOf tells which kinds of answer a doc holds, by its text and its terms.
func (b *batch) flagsOf(text string, terms []string) (flags byte) {
	if slices.ContainsFunc(terms, isTimeWord) {
		flags |= namesTime
	}
	if b.namesSomething(text) {
		flags |= hasName
	}
	if slices.ContainsFunc(terms, isNumberWord) {
		flags |= hasNumber
	}
	return flags
}

// namesSomething reports whether a text has a Chinese title or, in the middle of a sentence, a capitalised word that
// is not a speaker's name.
func (b *batch) namesSomething(text string) bool {
	midSentence := false
	for word := range strings.FieldsSeq(text) {
		bare := strings.TrimLeft(word, `"“`)
		if midSentence && len(bare) > 1 && isUpper(bare[0]) && isLower(bare[1]) {
			if terms := b.tokenizer.terms(nil, bare); len(terms) > 0 && !b.knows(speakerMark+terms[0]) {
				return true
			}
		}
		last := word[len(word)-1]
		midSentence = isLower(last) || last == ','
	}
	return strings.ContainsAny(text, "《「")
}

func isUpper(letter byte) bool { return 'A' <= letter && letter <= 'Z' }
func isLower(letter byte) bool { return 'a' <= letter && letter <= 'z' }

// isTimeWord reports whether a term places something in time.
func isTimeWord(term string) bool {
	switch term {
	case "yesterday", "today", "tonight", "tomorrow", "ago", "last", "next", "recent", "week", "weekend", "month", "year",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"前天", "昨", "今", "明天", "后天", "最近", "周", "星期", "月", "年":
		return true
	}
	return false
}

// isNumberWord reports whether a term is an amount. One is left out, since it mostly means something else.
func isNumberWord(term string) bool {
	switch term {
	case "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twice",
		"两", "三", "四", "五", "六", "七", "八", "九", "十", "百", "千", "万":
		return true
	}
	return isNumber(term)
}
