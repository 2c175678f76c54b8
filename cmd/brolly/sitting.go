package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brolly/bot/terminal"
	"brolly/internal/control"
)

// maxLineBytes bounds one message from a terminal.
const maxLineBytes = 1 << 20

// sitting is a terminal's connection to the home. If the holder goes away, it
// attaches to the next, or becomes it, and the turn in hand carries on.
type sitting struct {
	terminal.Sitting
	cli *cli

	mu   sync.Mutex
	said int
	// unsent holds the lines that are not known to be stored.
	unsent []terminal.Line
	more   chan struct{}
}

// sittingFlags adds the flags that chat and ask share.
func (c *cli) sittingFlags(cmd *cobra.Command) func() (*sitting, error) {
	model := cmd.Flags().String("model", "", "the `name` of the model to use")
	folder := cmd.Flags().String("workspace", "", "work as a coding agent in this `folder`")
	return func() (*sitting, error) { return c.newSitting(*model, *folder) }
}

func (c *cli) newSitting(model, folder string) (s *sitting, err error) {
	if given := folder; given != "" {
		if folder, err = filepath.Abs(given); err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
			return nil, fmt.Errorf("--workspace: %s is not a folder; make it first", given)
		}
	}
	return &sitting{Sitting: terminal.Sitting{ID: rand.Text(), Folder: folder, Model: model}, cli: c, more: make(chan struct{}, 1)}, nil
}

// say queues a line and returns the id by which its answer is known.
func (s *sitting) say(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.said++
	line := terminal.Line{Sitting: s.Sitting, Number: s.said, Text: text}
	s.unsent = append(s.unsent, line)
	select {
	case s.more <- struct{}{}:
	default:
	}
	return line.MessageID()
}

func (s *sitting) sendLines(ctx context.Context, client control.Client) error {
	for {
		s.mu.Lock()
		lines := slices.Clone(s.unsent)
		s.mu.Unlock()
		for _, line := range lines {
			if _, err := control.Say.Call(ctx, client, line); err != nil {
				return err
			}
			s.mu.Lock()
			s.unsent = slices.DeleteFunc(s.unsent, func(l terminal.Line) bool { return l.Number == line.Number })
			s.mu.Unlock()
		}
		select {
		case <-s.more:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var errFinished = errors.New("the sitting is over")

// attend passes frames to show until that returns false or ctx ends.
func (s *sitting) attend(ctx context.Context, show func(terminal.Frame) (more bool)) error {
	for {
		var finished bool
		err := s.cli.connected(ctx, func(client control.Client) error {
			err := s.attach(ctx, client, show)
			if finished = errors.Is(err, errFinished); finished {
				return nil
			}
			return err
		})
		if finished || err != nil && !errors.Is(err, control.ErrGone) {
			return err
		}
	}
}

func (s *sitting) attach(parent context.Context, client control.Client, show func(terminal.Frame) bool) error {
	ctx, cancel := context.WithCancelCause(parent)
	var sending sync.WaitGroup
	defer sending.Wait()
	defer cancel(nil)
	// Nothing is said until the sitting is known to be valid.
	startSending := sync.OnceFunc(func() { sending.Go(func() { cancel(s.sendLines(ctx, client)) }) })
	err := control.Attach.Stream(ctx, client, s.Sitting, nil, func(frame terminal.Frame) error {
		startSending()
		more := show(frame)
		if frame.Key != "" {
			_, _ = control.Shown.Call(context.WithoutCancel(ctx), client, frame.Key) // unconfirmed, it is shown again
		}
		if !more {
			return errFinished
		}
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return context.Cause(ctx)
	}
	return err
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func render(frame terminal.Frame, styled bool) string {
	if styled && os.Getenv("NO_COLOR") == "" {
		return frame.Doc.ANSI()
	}
	return plain(frame.Doc.Unstyled().Text)
}

// choices words a message's buttons as the commands that press them.
func choices(frame terminal.Frame) string {
	var all []string
	for i, label := range frame.Buttons {
		all = append(all, fmt.Sprintf("/%d %s", i+1, plain(label)))
	}
	return strings.Join(all, "   ")
}

// converse says each line that next gives and prints its answer before the one after.
// Answers go to standard output; failures, buttons and whatever else was waiting go to standard error.
func (s *sitting) converse(ctx context.Context, next func() (string, bool)) (err error) {
	var awaited string
	var failed bool
	advance := func() bool {
		text, more := next()
		if more {
			awaited = s.say(text)
		}
		return more
	}
	if !advance() {
		return nil
	}
	err = s.attend(ctx, func(frame terminal.Frame) bool {
		if frame.Working != "" && (s.Folder != "" || isTerminal(os.Stderr)) {
			fmt.Fprintln(os.Stderr, "⋯", plain(frame.Working))
		}
		if frame.Did != "" && s.Folder != "" {
			fmt.Fprintln(os.Stderr, plain(frame.Did))
		}
		if frame.Key == "" {
			return true
		}
		answered, to := slices.Contains(frame.Answers, awaited), os.Stdout
		if frame.Failed || frame.Unasked || len(frame.Answers) > 0 && !answered {
			to = os.Stderr
		}
		if fmt.Fprintln(to, render(frame, isTerminal(to))); len(frame.Buttons) > 0 {
			fmt.Fprintln(os.Stderr, choices(frame))
		}
		failed = failed || answered && frame.Failed
		return !answered || advance()
	})
	if err == nil && failed {
		return errReported
	}
	return err
}

func (c *cli) ask() *cobra.Command {
	cmd := &cobra.Command{Use: "ask TEXT", Short: "Send one message or slash command and print the reply", Args: takes(1, many),
		Example: "  brolly ask \"/weather Shanghai\"\n  git diff | brolly ask -"}
	newSitting := c.sittingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text := strings.Join(args, " ")
		if text == "-" {
			piped, err := io.ReadAll(io.LimitReader(os.Stdin, maxLineBytes+1))
			if text = string(piped); err != nil {
				return err
			}
		}
		if strings.TrimSpace(text) == "" || len(text) > maxLineBytes {
			return errors.New(`a message takes from one character to 1 MiB, as in: brolly ask "/weather Shanghai"`)
		}
		s, err := newSitting()
		if err != nil {
			return err
		}
		return s.converse(cmd.Context(), func() (string, bool) {
			line := text
			text = ""
			return line, line != ""
		})
	}
	return cmd
}
