package doctor

import (
	"testing"

	"brolly/internal/api"
)

func TestABrokenFallbackIsAWarning(t *testing.T) {
	e := checker{state: api.State{Fallbacks: []api.Part{{Name: "mail fallback of Ann", Problem: "it refused"}}}}
	var found []Finding
	runChecks(t.Context(), e.fallbackChecks(), t.TempDir(), nil, func(f Finding) { found = append(found, f) })
	if len(found) != 1 || found[0] != (Finding{"mail fallback of Ann", Warn, "it refused"}) {
		t.Errorf("got %v", found)
	}
}
