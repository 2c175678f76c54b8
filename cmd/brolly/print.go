package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"brolly/internal/api"
	"brolly/internal/chat/markup"
)

// plain leaves out the control characters with which stored text could drive the terminal.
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

// printJSONList prints [] for no items, where null would trip a script.
func printJSONList[T any](items []T) error { return printJSON(append([]T{}, items...)) }

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

// list calls a route and prints its listing.
func list[In, T any](ctx context.Context, c *cli, route api.Route[In, api.Listing[T]], in In, asJSON bool) error {
	listing, err := call(ctx, c, route, in)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSONList(listing.Items)
	}
	return printText(listing.Text)
}
