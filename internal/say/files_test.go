package say

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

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

// These pick different forms of one thing, such as a month's name or number.
var picksArguments = map[Phrase]bool{"weather.date": true, "when.month_day": true, "when.date": true}

func TestEveryFileIsValidAndNoIdIsInTwo(t *testing.T) {
	english, _ := filepath.Glob("../../*/*/phrases.json")
	languages, _ := filepath.Glob("languages/*.json")
	count := 0
	for _, name := range append(english, languages...) {
		var phrases map[Phrase]json.RawMessage
		if text, _ := os.ReadFile(name); json.Unmarshal(text, &phrases) != nil {
			t.Errorf("%s: %v", name, json.Unmarshal(text, &phrases))
		} else if slices.Contains(english, name) || name == "languages/en.json" {
			count += len(phrases)
		}
		for id, encoded := range phrases {
			if f, err := readForms(encoded); err != nil || f.Other == "" {
				t.Errorf("%s: %s has no text: %v", name, string(id), err)
			}
		}
	}
	if count != len(All()) {
		t.Errorf("the English files have %d phrases, under %d ids", count, len(All()))
	}
}

func TestEachTranslationHasAPhraseAndTakesItsArguments(t *testing.T) {
	westernMark := regexp.MustCompile(`%q|\p{Han}[,;?!)]|\p{Han}[.:] |[,(]\p{Han}|, \p{Han}`)
	for _, lang := range Languages()[1:] {
		for _, p := range catalogues[lang]().ids() {
			for _, count := range []int{1, 2, 5} {
				english, format := English.translate(p, count), lang.translate(p, count)
				if english == "" || !picksArguments[p] && !maps.Equal(verbs(english), verbs(format)) {
					t.Errorf("%s: %s is %q, and in English %q", lang, string(p), format, english)
				}
				if mark := westernMark.FindString(format); lang == Chinese && mark != "" {
					t.Errorf("%s: %q is not Chinese punctuation", string(p), mark)
				}
			}
		}
	}
	for id, p := range All() {
		if Chinese.translate(p, 2) == "" {
			t.Errorf("%s has no Chinese", id)
		}
	}
}

// The compiler cannot check ids, so this does.
func TestTheCodeUsesEveryPhraseAndNoOtherWithTheRightArguments(t *testing.T) {
	all, unused, topics := All(), All(), map[string]bool{}
	for id := range all {
		topic, _, _ := strings.Cut(id, ".")
		topics[topic] = true
	}
	idLike := regexp.MustCompile(`^([a-z]+)\.[a-z0-9_.]+$`)
	idPrefix := regexp.MustCompile(`^[a-z]+\.[a-z0-9_.]*$`)
	fileOrConfigKey := regexp.MustCompile(`\.(txt|md|json|yaml|csv|ics|wav|ogg|jpg|pdf|com|db)$|^(mail|weather|telegram|discord|voice|limits|backup|web\.search)\.\w+$`)
	openAIObject := regexp.MustCompile(`^chat\.completion`)
	inspect := func(name string, node ast.Node) {
		if id := stringIn(node); (strings.HasSuffix(id, ".") || strings.HasSuffix(id, "_")) && idPrefix.MatchString(id) {
			maps.DeleteFunc(unused, func(other string, _ Phrase) bool { return strings.HasPrefix(other, id) })
		} else if _, known := all[id]; known {
			delete(unused, id)
		} else if like := idLike.FindStringSubmatch(id); like != nil && topics[like[1]] && !fileOrConfigKey.MatchString(id) && !openAIObject.MatchString(id) {
			t.Errorf("%s: no phrase has the id %s", name, id)
		}
		call, isCall := node.(*ast.CallExpr)
		if !isCall || len(call.Args) == 0 || stringIn(call.Args[0]) == "" {
			return
		}
		function, id := types.ExprString(call.Fun), stringIn(call.Args[0])
		takesArguments := strings.HasSuffix(function, ".Say") || function == "say.Error" || strings.HasSuffix(function, ".Tell")
		if p, known := all[id]; !known && (takesArguments || function == "say.Phrase") {
			t.Errorf("%s: no phrase has the id %s", name, id)
		} else if want := len(verbs(p.Format(English, 2))); takesArguments && !picksArguments[p] && want != len(call.Args)-1 {
			t.Errorf("%s: %s takes %d arguments", name, id, want)
		}
	}
	err := filepath.WalkDir("../..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/fake/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		for node := range ast.Preorder(file) {
			inspect(name, node)
		}
		return err
	})
	if err != nil || len(unused) > 0 {
		t.Errorf("%v; never used: %v", err, slices.Sorted(maps.Keys(unused)))
	}
}

func stringIn(node ast.Node) (text string) {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

// All returns every phrase by its id.
func All() map[string]Phrase {
	all := map[string]Phrase{}
	for _, p := range catalogues[English]().ids() {
		all[string(p)] = p
	}
	return all
}

func (c catalogue) ids() (all []Phrase) {
	for _, line := range c {
		id, _, _ := strings.Cut(line, endOfID)
		all = append(all, Phrase(id))
	}
	return all
}
