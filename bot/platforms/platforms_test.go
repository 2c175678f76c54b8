package platforms

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"brolly/internal/config"
)

func TestEveryDriverRunsTheConformanceSuite(t *testing.T) {
	for _, driver := range All {
		if _, err := os.Stat(filepath.Join("..", string(driver.Settings().Platform), "conformance_test.go")); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryDriverIsOffUntilItsQuestionsAreAnswered(t *testing.T) {
	for _, driver := range All {
		platform := driver.Settings().Platform
		draft, err := config.Edit(t.TempDir(), All)
		if err != nil || driver.Settings().On() {
			t.Fatalf("%s is on by default, or: %v", platform, err)
		}
		_, questions := driver.Setup()
		for _, q := range questions {
			draft.Set("", strings.Split(string(platform)+"."+q.Key, ".")...)
		}
		if _, err := draft.Config(); err != nil || len(questions) == 0 {
			t.Errorf("%s asks %d questions, which give %v", platform, len(questions), err)
		}
	}
}

func TestNoCodeOutsideADriverAsksWhichPlatformItIs(t *testing.T) {
	names := []string{"terminal"}
	for _, driver := range All {
		names = append(names, string(driver.Settings().Platform))
	}
	anyName := strings.Join(names, "|")
	platform := `(chat\.Terminal\b|(` + anyName + `)\.Platform\b|"(` + anyName + `)")`
	test := regexp.MustCompile(`([=!]= |case )` + platform + `|` + platform + ` [=!]=`)
	// The importer maps another program's names to ours.
	exempt := regexp.MustCompile(`_test\.go$|^bot/(` + anyName + `)/|^internal/fake/|/openclaw/`)
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || exempt.MatchString(name) {
			return err
		}
		code, err := fs.ReadFile(root, name)
		if found := test.Find(code); found != nil {
			t.Errorf("%s has %q; ask about a trait instead", name, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
