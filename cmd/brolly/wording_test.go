package main

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"brolly/internal/say"
)

// The tests here are about the words themselves, so rewording a phrase may rightly fail them.

var verbPattern = regexp.MustCompile(`%[\d.]*(?:\[(\d+)\])?([a-z%])`)

// verbs maps the number of each argument that a format uses to its verb.
func verbs(format string) map[int]string {
	found, next := map[int]string{}, 1
	for _, match := range verbPattern.FindAllStringSubmatch(format, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			next = n
		}
		if match[2] != "%" {
			found[next] = strings.Replace(match[2], "q", "s", 1) // languages have quotation marks of their own
			next++
		}
	}
	return found
}

// This is here because the program links every package that declares a phrase.
func TestEachTranslationHasAPhraseAndTakesItsArguments(t *testing.T) {
	// These pick different forms of one thing, such as a month's name or number.
	differ := map[string]bool{"weather.date": true, "when.month_day": true}
	westernMark := regexp.MustCompile(`%q|\p{Han}[,;?!)]|\p{Han}[.:] |[,(]\p{Han}|, \p{Han}`)
	phrases := say.All()
	for _, lang := range say.Languages()[1:] {
		var translated map[string]yaml.Node
		must(t, yaml.Unmarshal([]byte(page(t, "../../internal/say/languages/"+string(lang)+".yaml")), &translated))
		for id := range translated {
			phrase, declared := phrases[id]
			for _, count := range []int{1, 2, 5} {
				english, format := phrase.Format(say.English, count), phrase.Format(lang, count)
				if !declared || !differ[id] && !maps.Equal(verbs(english), verbs(format)) {
					t.Errorf("%s: %s is %q, and in English %q", lang, id, format, english)
				}
				if mark := westernMark.FindString(format); lang == say.Chinese && mark != "" {
					t.Errorf("%s: %q is not Chinese punctuation", id, mark)
				}
			}
		}
		for id := range phrases {
			if _, found := translated[id]; !found && lang == say.Chinese {
				t.Errorf("%s has no Chinese", id)
			}
		}
	}
}

func TestTheReadmesConversationIsReal(t *testing.T) {
	f := serveFakes(t)
	const config = `weather: {forecast_url: "${METEO}/v1/forecast", geocoding_url: "${METEO}/v1/search"}`
	conversation := regexp.MustCompile("(?s)```\n› (.*?)```").FindStringSubmatch(page(t, "../../README.md"))[1]
	// Whether the first firing is today's depends on the hour.
	anyDay := strings.NewReplacer("next today", "next tomorrow")
	for exchange := range strings.SplitSeq(conversation, "› ") {
		sent, reply, _ := strings.Cut(exchange, "\n")
		shown, err := command(t, f, config, "ask", sent).CombinedOutput()
		must(t, err)
		for line := range strings.Lines(reply) {
			if !strings.Contains(anyDay.Replace(string(shown)), line) {
				t.Errorf("%s: the README has %q, but it said:\n%s", sent, line, shown)
			}
		}
	}
}
