package calendar

import (
	"regexp"
	"strings"
)

var (
	propertyStart  = regexp.MustCompile(`(?m)^[A-Z][A-Z0-9-]*[;:]`)
	appleParameter = regexp.MustCompile(`;(X-[A-Z-]+|VALUE)=`)
	// plainParameter unfolds a parameter, and spells what it may not hold as Apple's own programs do.
	plainParameter = strings.NewReplacer("\r\n ", "", "\n ", "", "\r\n", `\n`, "\n", `\n`, `\"`, "'", `"`, "")
)

// withApplePlacesMended rewrites Apple's map pins, in whose parameters iCloud leaves quotes and line breaks unescaped.
func withApplePlacesMended(text string) string {
	var mended strings.Builder
	from := 0
	for _, next := range propertyStart.FindAllStringIndex(text, -1) {
		mended.WriteString(mendedProperty(text[from:next[0]]))
		from = next[0]
	}
	return mended.String() + text[from:]
}

func mendedProperty(property string) string {
	name := propertyStart.FindString(property)
	if !strings.HasPrefix(name, "X-APPLE-") || !strings.HasSuffix(name, ";") {
		return property
	}
	parameters, place := plainParameter.Replace(strings.TrimRight(property, ":\r\n")), ":"
	if at := strings.LastIndex(parameters, ":geo:"); at >= 0 {
		parameters, place = parameters[:at], parameters[at:]
	}
	// Each parameter's start closes the quotes of the one before, and the first has none before it.
	quoted := appleParameter.ReplaceAllString(parameters, `";$1="`)
	if quoted == parameters {
		return strings.TrimSuffix(name, ";") + place + "\r\n"
	}
	return strings.Replace(quoted, `"`, "", 1) + `"` + place + "\r\n"
}
