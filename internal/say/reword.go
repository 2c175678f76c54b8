package say

import (
	"errors"
	"slices"
	"strings"
)

// InApp returns the phrase's wording for the web app, if it has one. That points to a page, and not to config.yaml.
func (p Phrase) InApp() Phrase { return p.twin("inapp.") }

// twin returns the phrase that has the same id after a prefix, or p if there is none.
func (p Phrase) twin(prefix Phrase) Phrase {
	if English.translate(prefix+p, -1) != "" {
		return prefix + p
	}
	return p
}

// InApp gives an error, and the errors that it quotes, their wording for the web app.
func InApp(err error) error { return withTwins("inapp.", err) }

// ForMember is like InApp, for somebody who cannot run commands or edit files on the server.
func ForMember(err error) error { return withTwins("member.", err) }

func withTwins(prefix Phrase, err error) error {
	found, ok := errors.AsType[*phraseError](err)
	if !ok {
		return err
	}
	args := slices.Clone(found.args)
	for i, arg := range args {
		if cause, isError := arg.(error); isError {
			args[i] = withTwins(prefix, cause)
		}
	}
	return replace(err, found, Error(found.phrase.twin(prefix), args...))
}

// TextInApp is InApp for an error that was kept only as text. It replaces the advice, which follows the last value.
// If the app's wording also differs before that, the values are given up.
func (p Phrase) TextInApp(text string) string {
	for _, lang := range Languages() {
		facts, advice := cutAtLastValue(p.Outline(lang))
		newFacts, newAdvice := cutAtLastValue(p.InApp().Outline(lang))
		if facts == newFacts {
			text = strings.Replace(text, advice, newAdvice, 1)
		} else if strings.Contains(text, advice) {
			return p.InApp().Outline(lang)
		}
	}
	return text
}

func cutAtLastValue(outline string) (before, after string) {
	parts := strings.Split(outline, "…")
	after = parts[len(parts)-1]
	return strings.TrimSuffix(outline, after), after
}

// Reword replaces an error's phrase with one that takes the same arguments. errors.Is still finds the first.
func Reword(err error, p Phrase) error {
	if found, ok := errors.AsType[*phraseError](err); ok {
		return replace(err, found, Error(p, found.args...))
	}
	return err
}

// replace puts newer in the place of an error that err wraps.
func replace(err, old, newer error) error {
	if newer.Error() == old.Error() {
		return err
	}
	return &reworded{strings.Replace(err.Error(), old.Error(), newer.Error(), 1), []error{newer, err}}
}

type reworded struct {
	text   string
	causes []error
}

func (r *reworded) Error() string   { return r.text }
func (r *reworded) Unwrap() []error { return r.causes }
