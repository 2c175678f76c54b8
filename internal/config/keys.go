package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestKey bounds what is compared for spelling or repeated in an error. Anything
// longer is more likely a stray secret than a key.
const longestKey = 24

// fold makes base_url, Base-URL and baseUrl the same key.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

func fieldFor(section reflect.Type, key string) (reflect.StructField, bool) {
	key = fold(key)
	for field := range section.Fields() {
		if fold(field.Tag.Get("key")) == key {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// eachKey visits every key that section and its subsections can have.
func eachKey(section reflect.Type, path string, visit func(path, key string)) {
	for field := range section.Fields() {
		key, inner := field.Tag.Get("key"), field.Type
		visit(path, key)
		if inner.Kind() == reflect.Slice || inner.Kind() == reflect.Map {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct {
			eachKey(inner, join(path, key), visit)
		}
	}
}

// sectionsWith returns the sections that have key; the top level is "".
func sectionsWith(key string) []string {
	if key == "" || len(key) > longestKey {
		return nil
	}
	var sections []string
	eachKey(reflect.TypeFor[Config](), "", func(path, known string) {
		if fold(known) == fold(key) {
			sections = append(sections, path)
		}
	})
	return sections
}

// unknownKey says what to do about a key that section lacks.
func unknownKey(section reflect.Type, key string) string {
	var keys []string
	for field := range section.Fields() {
		keys = append(keys, field.Tag.Get("key"))
	}
	choices := "the keys here are " + strings.Join(keys, ", ")
	if len(key) > longestKey || !isName(fold(key)) {
		return "unknown key; " + choices
	}
	near, homes := nearest(key, keys), sectionsWith(key)
	switch {
	case slices.Contains(homes, ""):
		return fmt.Sprintf("%q belongs at the top level; remove its indentation", key)
	case near != "":
		return fmt.Sprintf("unknown key %q; did you mean %q?", key, near)
	case len(homes) > 0:
		return fmt.Sprintf("%q belongs under %s; check its indentation (%s)", key, strings.Join(homes, " or "), choices)
	}
	return fmt.Sprintf("unknown key %q; %s", key, choices)
}

// nearest returns the choice that word is probably a misspelling of, or "".
func nearest(word string, choices []string) string {
	if len(word) > 2*longestKey {
		return ""
	}
	best, least := "", min(len(word)/2, 2)+1
	for _, choice := range slices.Sorted(slices.Values(choices)) {
		if distance := levenshtein.ComputeDistance(fold(word), fold(choice)); distance < least {
			best, least = choice, distance
		}
	}
	return best
}
