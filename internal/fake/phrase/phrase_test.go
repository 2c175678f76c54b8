package phrase

import (
	"testing"

	"brolly/internal/say"
)

var _ = say.Plural("test.apples", "%s has %d apple.", "%s has %d apples.")

func TestAPatternMatchesItsValuesAndLeavesTheRestOpen(t *testing.T) {
	const text = "Ann has 2 apples.\nBo has 1 apple.\nAnn has 3 apples."
	for pattern, want := range map[string]int{
		English("test.apples", "Ann"): 2, English("test.apples", "Ann", 3): 1, English("test.apples", Any, 1): 1,
		English("test.apples", "Ann", 4): 0, English("test.apples", "Cy"): 0,
	} {
		if Count(text, pattern) != want || Holds(text, pattern) != (want > 0) {
			t.Errorf("%q: counted %d, want %d", pattern, Count(text, pattern), want)
		}
	}
	if !Starts(text, English("test.apples", "Ann")) || Starts(text, English("test.apples", "Bo")) {
		t.Error("only Ann's apples are at the start")
	}
}

func TestAnUnknownIdAndValuesThatDoNotFitAreRefused(t *testing.T) {
	for name, mistake := range map[string]func(){
		"an unknown id":      func() { English("test.pears") },
		"a wrong type":       func() { English("test.apples", "Ann", "two") },
		"one value too many": func() { English("test.apples", "Ann", 2, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was accepted")
				}
			}()
			mistake()
		})
	}
}
