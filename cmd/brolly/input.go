package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/chzyer/readline"

	"brolly/internal/setup"
)

// hiding is true while a key is being typed.
var hiding atomic.Bool

// masker draws what is typed, or a star for each character of a key.
type masker struct{}

func (masker) Paint(line []rune, _ int) []rune {
	if !hiding.Load() {
		return line
	}
	stars := make([]rune, len(line))
	for i, r := range line {
		if stars[i] = '*'; r == '\n' {
			stars[i] = r
		}
	}
	return stars
}

// readHidden reads a line without showing it. The library's own ReadPassword replaces the console's settings while
// its goroutine is still reading them.
func readHidden(console *readline.Instance) (string, error) {
	hiding.Store(true)
	defer hiding.Store(false)
	line, err := console.Readline()
	_ = console.SaveHistory("") // this drops the history's copy of the line being edited
	return line, err
}

// confirmed asks a question at the terminal. An interruption and the end of the input both count as no.
func confirmed(ctx context.Context, question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case <-ctx.Done():
		return false
	case answer := <-answers:
		return setup.IsYes(answer)
	}
}
