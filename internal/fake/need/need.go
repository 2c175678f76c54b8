// Package need skips a test that needs another program, except in CI.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Met skips the test if problem is not nil, or fails it if BROLLY_REQUIRE_TOOLS is set.
func Met(t testing.TB, problem error) {
	t.Helper()
	if problem != nil && os.Getenv("BROLLY_REQUIRE_TOOLS") != "" {
		t.Fatal(problem)
	} else if problem != nil {
		t.Skip(problem)
	}
}

// Program returns the path of a program that a package installs.
func Program(t testing.TB, name, from string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Met(t, fmt.Errorf("%s is not on PATH; it comes with %s", name, from))
	}
	return path
}
