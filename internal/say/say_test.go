package say

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"
)

const apples, basket, missing Phrase = "test.apples", "no basket: %s", "%s are missing"

func TestAPhraseTakesItsLanguagesPluralFormOrFallsBackToEnglish(t *testing.T) {
	english := catalogues[English]
	defer func() { catalogues[English] = english }()
	catalogues[English] = func() catalogue {
		return newCatalogue(map[Phrase]json.RawMessage{apples: []byte(`{"one": "%s has %d apple", "other": "%s has %d apples"}`)})
	}
	catalogues["pl"] = func() catalogue {
		return newCatalogue(map[Phrase]json.RawMessage{
			apples:          []byte(`{"one": "%s ma %d jabłko", "few": "%s ma %d jabłka", "other": "%s ma %d jabłek"}`),
			apples + ".red": []byte(`"czerwone"`),
		})
	}
	defer delete(catalogues, "pl")
	for got, want := range map[string]string{
		apples.In(English, "Ann", 1): "Ann has 1 apple", apples.In("es", "Ann", 2): "Ann has 2 apples",
		apples.In("pl", "Ann", 1): "Ann ma 1 jabłko", apples.In("pl", "Ann", 23): "Ann ma 23 jabłka", apples.In("pl", "Ann", 5): "Ann ma 5 jabłek",
		basket.In("pl", "lost"): "no basket: lost", Phrase("test.apple").In("pl"): "test.apple", Phrase("zz").In("pl"): "zz",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnErrorWrapsItsCausesAndIsWordedForItsReader(t *testing.T) {
	err := fmt.Errorf("shop: %w", Error(basket, Error(missing, List{"a", "b"})))
	if !errors.Is(err, basket) || !errors.Is(err, missing) || errors.Is(err, apples) || !errors.Is(Error(basket, io.EOF), io.EOF) {
		t.Errorf("%v does not wrap just its causes", err)
	}
	if got := Why(Chinese, err); got != "shop: no basket: a、b are missing" {
		t.Errorf("got %q", got)
	}
}

func TestALanguageIsGuessedOnlyFromEnoughEvidence(t *testing.T) {
	for text, want := range map[string]Lang{
		"ok": "", "/list shopping": "", "明天": Chinese, "明日は雨ですか": "ja", "/remind tomorrow 9am call mum": English,
		"recuérdame mañana la cita con el médico": "es", "erinnere mich morgen um neun": "de", "tolong ingatkan saya besok": Unknown,
	} {
		if got := Guess(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestOneSharedWordOrForeignNameDoesNotDecideALanguage(t *testing.T) {
	for text, want := range map[string]Lang{
		"Me recuerdas comprar leche?":          Unknown,
		"Regnet es heute in Berlin?":           Unknown,
		"Ricordami di comprare i biglietti":    Unknown,
		"Kommer det att regna i morgon?":       Unknown,
		"Чи буде завтра дощ, я не знаю":        "uk",
		"Quelle est la météo pour 東京 demain ?": "fr",
		"what is the weather in 上海":            English,
		"buy milk tomorrow":                    English,
		"/nag at 9pm pills":                    English,
		"帮我翻译一下 what is the time in London":    Chinese,
	} {
		if got := Guess(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTheAppsWordingReachesAnErrorThatAnotherQuotes(t *testing.T) {
	refused := Error("password.refused", "mail", "work")
	err := InApp(Error("mail.needs_code", refused))
	want := Chinese.Say("mail.needs_code", Error("inapp.password.refused", "mail", "work"))
	if got := Why(Chinese, err); got != want || !errors.Is(err, refused) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheAppsAdviceReplacesThatOfAStoredText(t *testing.T) {
	const badKey = Phrase("model.bad_key")
	for _, lang := range Languages() {
		if got, want := badKey.TextInApp(badKey.In(lang, "main", "401")), badKey.InApp().In(lang, "main", "401"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		const noModel = Phrase("no.model")
		if got := noModel.TextInApp(noModel.In(lang, "config.yaml")); got != noModel.InApp().Outline(lang) {
			t.Errorf("got %q", got)
		}
	}
}
