package calendar

import (
	"net/url"
	"path"
	"strings"

	"brolly/internal/secret"
	"brolly/internal/store/scope"
)

// minKeyBytes is the length from which a piece of an address may be its key.
const minKeyBytes = 12

// withoutAddresses takes a feed's secret addresses out of its text. Some feeds print theirs in every event, where the
// household and the model would see it. This comes before any text is shortened, which could leave half of one.
func withoutAddresses(data []byte, addresses ...*url.URL) []byte {
	var secrets []string
	for _, address := range addresses {
		secrets = append(secrets, secretsIn(address)...)
	}
	redactor, text := secret.NewRedactor(secrets), unfolder.Replace(string(data))
	if redactor.Clean(scope.System, text) == text {
		return data
	}
	var kept []byte
	for line := range strings.Lines(text) {
		if !neededLine.MatchString(line) {
			line = redactor.Clean(scope.System, line)
		}
		kept = append(kept, line...)
	}
	return kept
}

// secretsIn returns an address as a feed may write it: whole, or after another scheme such as webcal. It also returns
// the pieces that look like keys, since a link to the same calendar's web page has those too.
func secretsIn(address *url.URL) []string {
	escaper := strings.NewReplacer(",", `\,`, ";", `\;`)
	rest := address.Host + address.RequestURI()
	secrets := []string{address.String(), rest, unescaped(rest), escaper.Replace(rest)}
	for piece := range strings.FieldsFuncSeq(unescaped(address.RequestURI()), func(r rune) bool { return strings.ContainsRune("/?&=,;", r) }) {
		key := strings.TrimSuffix(piece, path.Ext(piece))
		// A mail address is no key, and tells which invitations the calendar's owner has declined.
		if len(key) >= minKeyBytes && strings.ContainsAny(key, "0123456789") && !strings.Contains(key, "@") {
			secrets = append(secrets, key)
		}
	}
	return secrets
}
