// Package puppet runs llama.cpp's real server on a 97 KB lookup table that recites
// a script. It shows that a wire format works and nothing about answers' quality.
//
// After a user's message, if get_weather is offered with the strings location and
// day, the model thinks briefly and calls it for Shanghai, today. Otherwise it
// says "Take an umbrella."
package puppet

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"brolly/internal/fake/need"
)

const startLimit = time.Minute

// The server logs this once the model is loaded.
var listening = regexp.MustCompile(`server is listening on (http://127\.0\.0\.1:\d+)`)

// Serve runs llama-server from PATH on loopback until the test ends, and returns
// a base URL that suits all three formats. Without that program it skips the
// test, or fails it if BROLLY_REQUIRE_TOOLS is set.
func Serve(t testing.TB) (baseURL string) {
	t.Helper()
	program := need.Program(t, "llama-server", "llama.cpp")
	file := filepath.Join(t.TempDir(), "puppet.gguf")
	check(t, os.WriteFile(file, model(), 0o600))

	// A token is about a byte. The context is kept short because its memory is taken at once.
	server := exec.CommandContext(t.Context(), program, "-m", file, "--host", "127.0.0.1", "--port", "0",
		"-t", "1", "-np", "1", "-n", "64", "-c", "32768", "--offline", "--no-ui")
	output, err := server.StdoutPipe()
	check(t, err)
	server.Stderr = server.Stdout
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	defer time.AfterFunc(startLimit, func() { _ = server.Process.Kill() }).Stop()

	var log strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1] + "/v1"
		}
		log.WriteString(lines.Text() + "\n")
	}
	t.Fatalf("llama-server stopped, or did not listen within %v:\n%s", startLimit, &log)
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
