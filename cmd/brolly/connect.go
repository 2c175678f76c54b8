package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brolly/internal/accounts"
	"brolly/internal/api"
	"brolly/tools/connect"
)

const aboutWhose = "the `id` of the member whose account it is (default the owner)"

func (c *cli) connect() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "connect [KIND]",
		Short:   "Sign in to a calendar, a mailbox, an MCP server or a chat account, or list them",
		Args:    takes(0, many),
		Example: "  brolly connect google\n  brolly connect microsoft --for telegram:1002\n  brolly connect mcp NAME",
	}
	whose := cmd.Flags().String("for", "", aboutWhose)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// An interruption may come while what is typed is being hidden.
		if before, err := term.GetState(int(os.Stdin.Fd())); err == nil {
			defer func() { _ = term.Restore(int(os.Stdin.Fd()), before) }()
		}
		return c.withClient(cmd.Context(), func(client api.Client) error { return signIn(cmd.Context(), client, connecting(*whose, args)) })
	}
	return cmd
}

func (c *cli) disconnect() *cobra.Command {
	cmd := &cobra.Command{Use: "disconnect NAME", Short: "Revoke a connected account and remove it", Args: takes(1, 2)}
	whose := cmd.Flags().String("for", "", aboutWhose)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return printAnswer(cmd.Context(), c, api.Disconnect, connecting(*whose, args))
	}
	return cmd
}

// lend is a doctor.Lender.
func (c *cli) lend(ctx context.Context) ([]accounts.Loan, error) {
	return call(ctx, c, api.LendAccounts, api.None{})
}

func connecting(whose string, args []string) api.Connecting {
	return api.Connecting{For: api.Whose(whose), Text: strings.Join(args, " "), Language: os.Getenv("LANG")}
}

// signIn prints each step, and sends a line of standard input for each that asks.
func signIn(ctx context.Context, client api.Client, request api.Connecting) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	asked := make(chan connect.Prompt, 1)
	defer close(asked)
	go func() {
		lines := bufio.NewReader(os.Stdin)
		for p := range asked {
			answer := request
			if answer.Text = readAnswer(lines, p.Secret); answer.Text != "" {
				// The stream tells how it went. The browser may have come back by itself meanwhile.
				_, _ = api.AnswerSignIn.Call(ctx, client, answer)
			} else if p.Link == "" {
				stop(errors.New("nothing was connected, because standard input ended before the question was answered"))
			}
		}
	}()
	var failure error
	err := api.Connect.Stream(ctx, client, request, nil, func(p connect.Prompt) error {
		if p.Failed {
			failure = errors.New(p.Text)
			return nil
		}
		printStep(p)
		if p.Asks {
			select {
			case asked <- p:
			default: // a line is being read already, and another will be
			}
		}
		return nil
	})
	return cmp.Or(context.Cause(ctx), err, failure)
}

func printStep(p connect.Prompt) {
	fmt.Println(plain(p.Text))
	if p.Link != "" {
		fmt.Printf("\n%s\n\n", plain(p.Link))
	}
	if p.QR != "" {
		fmt.Print(connect.TextQR(p.QR))
	}
	if p.QR != "" && p.QR != p.Link {
		fmt.Println(plain(p.QR))
	}
}

// readAnswer returns the next line that is not blank, or "" at the end of the input.
func readAnswer(lines *bufio.Reader, hidden bool) (line string) {
	for err := error(nil); line == "" && err == nil; line = strings.TrimSpace(line) {
		if hidden && isTerminal(os.Stdin) {
			var typed []byte
			typed, err = term.ReadPassword(int(os.Stdin.Fd()))
			line = string(typed)
		} else {
			line, err = lines.ReadString('\n')
		}
	}
	return line
}
