package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"brolly/internal/api"
	"brolly/internal/doctor"
	"brolly/internal/outbound"
)

const liveReportName = "live-report.md"

type liveFlags struct {
	on, yes bool
	report  string
}

// selfTest is `brolly doctor --live`.
func (c *cli) selfTest(ctx context.Context, f liveFlags, asJSON bool) error {
	scratch, err := os.MkdirTemp("", "brolly-doctor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	live, err := c.newLive(ctx, scratch)
	if err != nil {
		return err
	}
	defer live.Close()
	fmt.Fprintln(os.Stderr, plain(titledList("The self-test will do this with your real services, within your spending limits", live.Plan())))
	if !f.yes {
		if err := askToGoAhead(ctx); err != nil {
			return err
		}
	}
	// The file is made first, so that a wrong path costs nothing.
	report, err := os.OpenFile(cmp.Or(f.report, filepath.Join(c.home, liveReportName)), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return fmt.Errorf("nothing was sent, because the report cannot be written: %w; choose another file with --report", err)
	}
	results := live.Run(ctx, func(r doctor.Result) {
		if !asJSON {
			fmt.Printf("%-4s  %-18s %-18s %s\n", r.Verdict, plain(r.Part), r.Step, plain(r.Detail))
		}
	})
	_, err = report.WriteString(live.Report(results))
	if err := errors.Join(err, report.Close()); err != nil {
		return fmt.Errorf("the report was not written: %w", err)
	}
	fmt.Fprintf(os.Stderr, "%s\nThe lines above may name you and your servers. For a bug report attach %s, which does not.\n",
		doctor.Tally(results), report.Name())
	if asJSON {
		err = printJSONList(results)
	}
	if slices.ContainsFunc(results, func(r doctor.Result) bool { return r.Verdict == doctor.Fail }) {
		return cmp.Or(err, errReported)
	}
	return cmp.Or(err, ctx.Err())
}

func (c *cli) newLive(ctx context.Context, scratch string) (*doctor.Live, error) {
	cfg, err := c.config()
	if err != nil {
		return nil, err
	}
	chats, err := call(ctx, c, api.OwnerChats, api.None{})
	if err != nil {
		return nil, err
	}
	loans, err := c.lend(ctx)
	if err != nil {
		return nil, err
	}
	return doctor.NewLive(doctor.LiveOptions{
		Accounts:   loans,
		Config:     cfg,
		Home:       c.home,
		Version:    version(),
		Network:    &outbound.Network{Proxy: cfg.Proxy},
		Meter:      c.meter,
		Keeper:     c.keeper,
		OwnerChats: chats,
		Scratch:    scratch,
	})
}

// askToGoAhead returns an error unless a person at the terminal says yes.
func askToGoAhead(ctx context.Context) error {
	switch {
	case !isTerminal(os.Stdin):
		return errors.New("nothing was sent, because there is no terminal to ask at; to agree to the above, run `brolly doctor --live --yes`")
	case !confirmed(ctx, "Go ahead?"):
		return errors.New("nothing was sent; `brolly doctor` without --live checks your services and writes to none")
	}
	return nil
}
