package main

import (
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"brolly/bot/platforms"
	"brolly/internal/api"
	"brolly/internal/config"
)

// usualListener is where the web app of a new home listens, if that port is free.
const usualListener = "127.0.0.1:8787"

func (c *cli) web() *cobra.Command {
	var whose string
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Print a link that signs in to the web app, and run the daemon if none is running",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			printLink := func() error {
				link, err := call(cmd.Context(), c, api.SignInLink, api.Whose(whose))
				if err == nil {
					fmt.Fprintln(os.Stderr, "Open this link within ten minutes. It works once.")
					fmt.Println(link)
				}
				return err
			}
			if holder, err := api.WhoHolds.Call(cmd.Context(), api.NewClient(c.home), api.None{}); err == nil && !holder.ShortLived {
				return printLink()
			}
			if err := c.switchAppOn(); err != nil {
				return err
			}
			return c.serveAfter(cmd.Context(), printLink)
		},
	}
	cmd.Flags().StringVar(&whose, "for", "", "the `id` of a member who cannot sign in any other way (default the owner)")
	return cmd
}

// switchAppOn puts the web app on loopback, unless the config has a listener. That one may be open to the internet
// for webhooks, so only the owner's own edit adds the app to it.
func (c *cli) switchAppOn() error {
	cfg, err := c.config()
	if err != nil || cfg.HTTP.Listen != "" {
		return err
	}
	listener, err := net.Listen("tcp", usualListener)
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
	}
	listener.Close()
	s, err := c.newSetup(os.Stderr)
	if err != nil {
		return err
	}
	if err := s.StartBackups(); err != nil {
		return err
	}
	draft, err := config.Edit(c.home, platforms.All)
	if err != nil {
		return err
	}
	draft.Set(listener.Addr().String(), "http", "listen")
	draft.Set(true, "http", "app")
	return draft.Save()
}

func (c *cli) token() *cobra.Command {
	var whose string
	withName := func(route api.Route[api.TokenName, string]) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			return printAnswer(cmd.Context(), c, route, api.TokenName{Name: args[0], For: api.Whose(whose)})
		}
	}
	listing := &cobra.Command{Use: "list", Short: "List the tokens", Args: takes(0, 0)}
	asJSON := jsonFlag(listing)
	listing.RunE = func(cmd *cobra.Command, _ []string) error {
		return list(cmd.Context(), c, api.ListTokens, api.Whose(whose), *asJSON)
	}
	commands := []*cobra.Command{
		{Use: "add NAME", Short: "Print a new token, once", Args: takes(1, 1), RunE: withName(api.AddToken)},
		listing,
		{Use: "remove NAME", Short: "Revoke a token", Args: takes(1, 1), RunE: withName(api.RemoveToken)},
	}
	for _, command := range commands {
		command.Flags().StringVar(&whose, "for", "", "the `id` of the member whose token it is (default the owner)")
	}
	return group("token", "Manage the bearer tokens of the API", commands...)
}
