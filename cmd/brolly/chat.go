package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chzyer/readline"
	"github.com/spf13/cobra"

	"brolly/bot/terminal"
	"brolly/internal/say"
)

const prompt = "› "

func interactive() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

func (c *cli) chat() *cobra.Command {
	cmd := &cobra.Command{Use: "chat", Short: "Chat in the terminal", Args: takes(0, 0)}
	newSession := c.sessionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := newSession()
		if err != nil {
			return err
		}
		if !interactive() {
			return s.chatThroughPipe(cmd.Context())
		}
		return withConsole(func(console *readline.Instance) error { return s.chatOnConsole(cmd.Context(), console, "") })
	}
	return cmd
}

// runAndChat is what `brolly` does with no command: it runs the daemon, and also a chat if there is a terminal.
func (c *cli) runAndChat(cmd *cobra.Command, args []string) error {
	if !interactive() {
		return c.serve(cmd, args)
	}
	s, err := c.newSession("", "")
	if err != nil {
		return err
	}
	return withConsole(func(console *readline.Instance) error {
		first, err := c.offerSetup(cmd.Context(), console)
		if err != nil || isQuit(first) {
			return err
		}
		h, _, err := c.openOrFind(cmd.Context(), false, console.Stderr())
		if h != nil {
			go h.handleSignals(cmd.Context(), hangupSignals())
		}
		if h != nil && !c.claimShown {
			err = h.printClaimCode(console)
		}
		if err == nil {
			err = s.chatOnConsole(cmd.Context(), console, first)
		}
		return errors.Join(err, h.release(c.forceStop))
	})
}

// chatThroughPipe sends each line of standard input as a message, and prints the answers.
func (s *chatSession) chatThroughPipe(ctx context.Context) error {
	lines, unreadable := make(chan string), make(chan error, 1)
	go func() {
		defer close(lines)
		input := bufio.NewScanner(os.Stdin)
		for input.Buffer(nil, maxLineBytes); input.Scan() && !isQuit(input.Text()); {
			if strings.TrimSpace(input.Text()) != "" {
				lines <- input.Text()
			}
		}
		unreadable <- input.Err()
	}()
	// A line whose answer failed has been reported already, and does not make the whole chat fail.
	if err := s.askEach(ctx, lines); err != nil && !errors.Is(err, errReported) || ctx.Err() != nil {
		return err
	}
	if err := <-unreadable; err != nil {
		return fmt.Errorf("%w; a line takes at most 1 MiB", err)
	}
	return nil
}

func isQuit(line string) bool {
	line = strings.ToLower(strings.TrimSpace(line))
	return line == "/quit" || line == "/exit"
}

// withConsole calls use with a line editor. Its history is never saved, because /forget could not erase it.
func withConsole(use func(*readline.Instance) error) error {
	console, err := readline.NewEx(&readline.Config{Prompt: prompt, EOFPrompt: "\n", Painter: masker{}, DisableAutoSaveHistory: true})
	if err != nil {
		return err
	}
	defer console.Close()
	return use(console)
}

// greet prints the opening lines of a chat, in the language of its first message if that has been typed. It ignores a
// bad config, which opening the home reports.
func (s *chatSession) greet(console io.Writer, first string) {
	cfg, err := s.cli.config()
	if err != nil {
		return
	}
	lang := cmp.Or(say.Guess(first), terminalLang(cfg))
	fmt.Fprintln(console, faint(lang.Say("terminal.keys")))
	if s.client.Folder != "" {
		fmt.Fprintln(console, faint(lang.Say("terminal.folder", s.client.Folder)))
	}
	if len(cfg.Models) == 0 && first == "" { // otherwise the answer says so
		fmt.Fprintln(console, lang.Say("no.model", filepath.Join(s.cli.home, "config.yaml")))
	}
}

// chatOnConsole chats until the person quits. first is a message that they have typed already, if any.
func (s *chatSession) chatOnConsole(parent context.Context, console *readline.Instance, first string) error {
	ctx, leave := context.WithCancel(parent)
	defer leave()
	s.greet(console, first)
	if first != "" {
		s.send(first)
	}
	go func() {
		defer leave()
		s.readLines(console)
	}()
	return s.stayAttached(ctx, func(frame terminal.Frame) { show(console, frame) }, func(terminal.Frame) {})
}

// readLines sends what the person types until they quit. Ctrl-C on an empty line stops the current turn.
func (s *chatSession) readLines(console *readline.Instance) {
	for {
		line, err := console.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			if line == "" {
				s.send("/stop")
			}
		case err != nil || isQuit(line):
			return
		case strings.TrimSpace(line) != "":
			_ = console.SaveHistory(line) // it is kept only in memory
			s.send(line)
		}
	}
}

// show prints a frame. A reply that is still being written is shown in the prompt, so that the finished reply is
// printed only once, with its formatting.
func show(console *readline.Instance, frame terminal.Frame) {
	var text string
	status := prompt
	switch {
	case frame.Key != "":
		text = render(frame, true) + "\n"
		if len(frame.Buttons) > 0 {
			text += faint(choices(frame)) + "\n"
		}
		text += "\n"
	case frame.Working != "":
		text = faint("⋯ "+plain(frame.Working)) + "\n"
	case frame.Did != "":
		text = plain(strings.TrimRight(frame.Did, "\n")) + "\n"
	case frame.Writing != "":
		status = faint("⋯ "+plain(frame.Writing)) + " " + prompt
	default:
		return // the first frame is empty
	}
	// The old prompt is erased before it is replaced, because erasing depends on its length.
	console.Clean()
	console.SetPrompt(status)
	fmt.Fprint(console, text)
}
