// Package pages holds the web app's pages for each person: today, reminders, lists, records, memory, files, settings
// and usage. Each shows only the visitor's own things and what the household shares.
package pages

import (
	"slices"

	"brolly/internal/commands"
	"brolly/internal/say"
	"brolly/internal/webapp"
	"brolly/internal/webapp/ui"
	"brolly/tools"
)

// Routes returns the pages' routes, in the menu's order.
func Routes(set *commands.Set, features []tools.Feature) []webapp.Route {
	withEvents := features[slices.IndexFunc(features, func(f tools.Feature) bool { return f.Today != nil })]
	routes := slices.Concat(conversationRoutes, today{withEvents}.routes(), reminderRoutes, listRoutes, recordRoutes, memoryRoutes, fileRoutes, usage{set}.routes(), settings{set}.routes())
	for i := range routes {
		routes[i].Access = webapp.Person
	}
	return routes
}

func tab(title say.Phrase, icon ui.Icon) webapp.Entry {
	return webapp.Entry{Title: title, Icon: icon, Tab: true}
}

// words returns a field that is to be stored, without any of the home's secrets that were pasted into it.
func words(v *webapp.Visit, name string) string { return v.Clean(v.Value(name)) }

// required is words for a field that must be filled in.
func required(v *webapp.Visit, name string, label say.Phrase) (string, error) {
	if text := words(v, name); text != "" {
		return text, nil
	}
	return "", say.Error("form.required", label)
}
