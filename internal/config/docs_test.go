package config

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// flatten adds each key below section to values, with its value as the reference writes it.
func flatten(section setting, values map[string]string) {
	for _, s := range section.fields() {
		if (s.Kind() == reflect.Map || s.Kind() == reflect.Slice) && s.Type().Elem().Kind() == reflect.Struct {
			if s.Len() > 0 {
				s.Value = s.Index(0)
			} else {
				s = s.newItem(s.path)
			}
		}
		switch {
		case s.Kind() == reflect.Struct:
			flatten(s, values)
		case s.IsZero():
			values[s.path] = ""
		default:
			values[s.path] = fmt.Sprint(s.Value)
		}
	}
}

func TestTheReferenceHasEveryKeyWithItsDefault(t *testing.T) {
	c, want := defaults(Drivers), map[string]string{}
	c.Models = []Model{{API: defaultAPI, ContextTokens: defaultContextTokens}}
	flatten(c.settings(), want)
	rows := regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\| (?:`(.*?)` )?\\|").FindAllStringSubmatch(read(t, "../../docs/configuration.md"), -1)
	for _, row := range rows {
		key, given := row[1], row[2]
		if value, known := want[key]; !known || cmp.Or(given, "0") != cmp.Or(value, "0") {
			t.Errorf("docs/configuration.md gives %s the default %q, but it is no key or has %q", key, given, value)
		}
		delete(want, key)
	}
	for key := range want {
		t.Errorf("docs/configuration.md lacks a row for %s", key)
	}
}

func TestThePageOnModelsHasEveryPreset(t *testing.T) {
	page := strings.Join(strings.Fields(strings.ReplaceAll(read(t, "../../docs/models.md"), "`", "")), " ")
	for _, p := range Presets() {
		row := fmt.Sprintln("|", p.Name, "|", p.API, "|", p.BaseURL, "|", p.Model, "|", cmp.Or(p.ContextTokens, defaultContextTokens), "|", p.KeyVariable, "|")
		row = strings.Join(strings.Fields(row), " ")
		if !strings.Contains(page, row) {
			t.Errorf("docs/models.md lacks %s", row)
		}
	}
}

func TestTheExamplesInTheDocsLoad(t *testing.T) {
	for _, page := range []string{"configuration.md", "models.md"} {
		example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(read(t, "../../docs/"+page))
		if c := withVariables(t, example[1]); len(c.Models) == 0 {
			t.Errorf("the first example in %s has no model", page)
		}
	}
}
