// Package say words what brolly itself writes in a chat. A phrase is declared in English, with
// an id, beside the code that uses it. Each other language is one file in languages/.
package say

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Phrase is a format for fmt.Sprintf, in whichever language it is asked for. Phrases are
// plain text, so a person's words in them are never markup.
type Phrase struct {
	id string
	// one is the English for a count of 1, if that differs from other.
	one, other string
}

// declared holds every phrase by its id. It changes only while packages are initialised.
var declared = map[string]Phrase{}

// New declares a phrase.
func New(id, english string) Phrase { return Plural(id, "", english) }

// Plural declares a phrase whose form depends on its first argument that is an int.
// It is not inlined, since a copy for each phrase would add a quarter of a megabyte to the program.
//
//go:noinline
func Plural(id, one, other string) Phrase {
	if _, taken := declared[id]; taken {
		panic("two phrases have the id " + id)
	}
	declared[id] = Phrase{id, one, other}
	return declared[id]
}

// All returns every phrase by its id.
func All() map[string]Phrase { return maps.Clone(declared) }

// List is several names, which each language separates in its own way.
type List []string

// In joins the names as lang does.
func (l List) In(lang Lang) string { return strings.Join(l, listSeparator.In(lang)) }

var listSeparator = New("list.separator", ", ")

// In words the phrase in lang, or in English if lang lacks it. An argument that
// is itself a Phrase, a List or an error made by Err is worded in lang too.
func (p Phrase) In(lang Lang, args ...any) string {
	worded, count := make([]any, len(args)), -1
	for i, arg := range slices.Backward(args) {
		worded[i] = arg
		switch arg := arg.(type) {
		case Phrase:
			worded[i] = arg.In(lang)
		case List:
			worded[i] = arg.In(lang)
		case error:
			worded[i] = Why(lang, arg)
		case int:
			count = arg
		}
	}
	return fmt.Sprintf(p.Format(lang, count), worded...)
}

// Format is the phrase's format in a language, for a count.
func (p Phrase) Format(lang Lang, count int) string {
	if translated := lang.translate(p.id, count); translated != "" {
		return translated
	}
	if count == 1 && p.one != "" {
		return p.one
	}
	return p.other
}

// Error lets a phrase be the target of errors.Is.
func (p Phrase) Error() string { return p.other }

// Err makes an error of the phrase, which wraps any arguments that are errors. A model
// reads it in English, through Error, and a person in their own language, through Why.
func (p Phrase) Err(args ...any) error { return &phraseError{p, args} }

type phraseError struct {
	phrase Phrase
	args   []any
}

func (e *phraseError) Error() string { return e.phrase.In(English, e.args...) }

func (e *phraseError) Unwrap() []error {
	causes := []error{e.phrase}
	for _, arg := range e.args {
		if cause, isError := arg.(error); isError {
			causes = append(causes, cause)
		}
	}
	return causes
}

// Why words err for a person. Whatever was wrapped around a phrase stays as it is.
func Why(lang Lang, err error) string {
	found, ok := errors.AsType[*phraseError](err)
	if !ok {
		return err.Error()
	}
	worded := found.phrase.In(lang, found.args...)
	if before, after, wraps := strings.Cut(err.Error(), found.Error()); wraps {
		return before + worded + after
	}
	return worded // the outer error has other words, for a model
}
