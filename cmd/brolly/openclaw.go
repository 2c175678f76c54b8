package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/chzyer/readline"
	"github.com/spf13/cobra"

	"brolly/internal/api"
	"brolly/internal/plaintext"
	"brolly/internal/setup/openclaw"
	"brolly/internal/store"
	"brolly/schedules/when"
)

func (c *cli) importOpenClaw() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "openclaw DIR",
		Short: "Bring in OpenClaw's persona, memory, skills, settings and jobs",
		Args:  takes(1, 1),
	}
	var o openclaw.Options
	flags := cmd.Flags()
	dryRun := flags.Bool("dry-run", false, "show what would come, and change nothing")
	flags.StringVar(&o.JobsFile, "jobs", "", "the `file` that \"openclaw cron list --all --json\" wrote")
	flags.StringVar(&o.HostZone, "timezone", "", "the `zone` of the machine that OpenClaw ran on (default this one's)")
	flags.BoolVar(&o.Force, "force", false, "replace the home's own SOUL.md, USER.md, AGENTS.md and HEARTBEAT.md")
	flags.StringSliceVar(&o.Owners, "owner", nil, "your own `id` among those that OpenClaw lists, once for each platform, or \"none\"")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Dir = args[0]
		o.Home = c.home
		o.HostZone = cmp.Or(o.HostZone, when.MachineZone())
		if _, err := when.Zone(o.HostZone); err != nil {
			return fmt.Errorf("--timezone: %w", err)
		}
		if interactive() {
			o.AskOwner = askOwner
		}
		im, err := openclaw.Plan(o)
		if err != nil {
			return err
		}
		if !*dryRun {
			if err := c.applyImport(cmd.Context(), im); err != nil {
				return err
			}
		} else if notes := bytes.Count(im.History, []byte("\n")); notes > 0 {
			im.Added = append(im.Added, fmt.Sprintf("passages of daily notes: %d, less any that are here already", notes))
		}
		outcomes := make([]api.JobOutcome, len(im.Jobs))
		if _, absent := os.Stat(store.Path(c.home)); len(im.Jobs) > 0 && (!*dryRun || absent == nil) {
			outcomes, err = call(cmd.Context(), c, api.ImportJobs, api.JobImport{Jobs: im.Jobs, DryRun: *dryRun})
			if err != nil {
				return err
			}
		}
		return printText(describeImport(im, outcomes, *dryRun))
	}
	return cmd
}

func askOwner(platform string, ids []string) (answer string, err error) {
	err = withConsole(func(console *readline.Instance) error {
		fmt.Fprintf(console, "OpenClaw lists these ids on %s, and does not say which is yours: %s\n", platform, strings.Join(ids, ", "))
		fmt.Fprintln(console, "The owner gets the imported memory, and the others become members.")
		console.SetPrompt("Your id, or " + openclaw.Nobody + ", or Enter to choose later: ")
		for {
			line, err := console.Readline()
			if err != nil {
				return errors.New("stopped; nothing was imported")
			}
			answer = strings.ToLower(strings.TrimSpace(line))
			if answer == "" || answer == openclaw.Nobody || slices.Contains(ids, answer) {
				return nil
			}
			fmt.Fprintln(console, "That is not one of them.")
		}
	})
	return answer, err
}

func (c *cli) applyImport(ctx context.Context, im *openclaw.Import) error {
	if err := im.Apply(); err != nil {
		return err
	}
	for channel, state := range im.States {
		if _, err := c.keeper(ctx, api.StateChange{Channel: channel, Changes: state}); err != nil {
			return err
		}
	}
	if _, err := c.reloadIfRunning(ctx); err != nil || len(im.History) == 0 {
		return err
	}
	last, err := c.importHistory(ctx, "", bytes.NewReader(im.History), io.Discard)
	if last.Added > 0 {
		im.Added = append(im.Added, fmt.Sprintf("passages of daily notes: %d", last.Added))
	}
	return err
}

func describeImport(im *openclaw.Import, outcomes []api.JobOutcome, dryRun bool) string {
	for i, j := range im.Jobs {
		if outcomes[i].Refusal != "" {
			im.Skipped = append(im.Skipped, "the job "+j.Name+": "+outcomes[i].Refusal)
		} else if !outcomes[i].Known {
			im.Added = append(im.Added, describeJob(j))
		}
	}
	title := "Imported"
	if dryRun {
		title = "Would import"
	}
	added := cmp.Or(titledList(title, im.Added), "Nothing new to import.")
	return plaintext.Join("\n\n", added, titledList("Skipped", im.Skipped), titledList("To know", im.Notes))
}

func describeJob(j openclaw.Job) string {
	to := "you"
	if j.To.Chat != "" {
		to = j.To.String()
	}
	lines := []string{
		fmt.Sprintf("the job %s, a %s for %s: %s", j.Name, j.Kind, to, plaintext.Line(j.Subject(), 60)),
		"next: " + strings.Join(firings(j.Rule, time.Now(), 3), ", "),
	}
	return strings.Join(append(lines, j.Remarks...), "\n      ")
}

// firings returns the next times at which a rule fires, at most count of them.
func firings(rule when.Rule, now time.Time, count int) (times []string) {
	for at, ok := rule.Next(now); ok && len(times) < count; at, ok = rule.Next(at) {
		times = append(times, at.Format(time.RFC3339))
	}
	return times
}
