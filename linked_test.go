package brolly

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNoFakeIsLinkedIntoTheProgram(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "./cmd/brolly").Output()
	if err != nil || !strings.Contains(string(linked), "brolly/agent\n") {
		t.Fatalf("go list gave %q, %v", linked, err)
	}
	for name := range strings.FieldsSeq(string(linked)) {
		if strings.HasPrefix(name, "brolly/internal/fake") || name == "testing" {
			t.Errorf("%s is linked; only tests may import it", name)
		}
	}
}
