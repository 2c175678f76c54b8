package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brolly/bot/terminal"
	"brolly/internal/api"
	"brolly/internal/chat/markup"
)

// plain removes control characters, so that stored text cannot send commands to the terminal.
func plain(text string) string { return markup.Plain(text).ANSI() }

func printText(text string) error {
	_, err := fmt.Println(plain(strings.TrimRight(text, "\n")))
	return err
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printJSONList prints [] for no items, because null would break a script that expects a list.
func printJSONList[T any](items []T) error { return printJSON(append([]T{}, items...)) }

// printListing prints the items as JSON, or else the text that describes them.
func printListing[T any](items []T, text string, asJSON bool) error {
	if asJSON {
		return printJSONList(items)
	}
	return printText(text)
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

// printAnswer calls a route and prints its text.
func printAnswer[In any](ctx context.Context, c *cli, route api.Route[In, string], in In) error {
	text, err := call(ctx, c, route, in)
	if err != nil {
		return err
	}
	return printText(text)
}

// list calls a route and prints its listing.
func list[In, T any](ctx context.Context, c *cli, route api.Route[In, api.Listing[T]], in In, asJSON bool) error {
	listing, err := call(ctx, c, route, in)
	if err != nil {
		return err
	}
	return printListing(listing.Items, listing.Text, asJSON)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// render returns a message's text, with terminal styles if styled is true and NO_COLOR is not set.
func render(frame terminal.Frame, styled bool) string {
	if styled && os.Getenv("NO_COLOR") == "" {
		return frame.Doc.ANSI()
	}
	return plain(frame.Doc.Unstyled().Text)
}

// choices lists a message's buttons with the commands that press them, as in "/1 Yes   /2 No".
func choices(frame terminal.Frame) string {
	var all []string
	for i, label := range frame.Buttons {
		all = append(all, fmt.Sprintf("/%d %s", i+1, plain(label)))
	}
	return strings.Join(all, "   ")
}

func faint(text string) string {
	if os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[2m" + text + "\x1b[0m"
}

// titledList indents lines under a title. It is empty if there are no lines.
func titledList(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return title + ":\n  " + strings.Join(lines, "\n  ")
}
