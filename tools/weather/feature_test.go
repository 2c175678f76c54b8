package weather

import "testing"

func TestAQuestionIsCutDownToItsPlace(t *testing.T) {
	for question, want := range map[string]string{
		"昆明天气":                "昆明",
		"昆明明天的天气？":            "昆明",
		"三明的天气":               "三明",
		"明天的天津天气":             "天津",
		"天气":                  "",
		"Paris, Texas today?": "Paris, Texas",
	} {
		if got := placeIn(question); got != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}
