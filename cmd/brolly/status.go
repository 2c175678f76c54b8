package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"brolly/internal/api"
	"brolly/internal/doctor"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
)

func (c *cli) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the channels, queues, next jobs, today's spend and recent failures",
		Args:  takes(0, 0),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		state, err := call(cmd.Context(), c, api.Status, api.None{})
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(state)
		}
		return printText(describeState(state))
	}
	return cmd
}

func describeState(s api.State) string {
	lines := []string{"The daemon is not running. `brolly run` starts it, and `brolly service install` keeps it running."}
	if s.Running {
		lines = []string{fmt.Sprintf("brolly %s has been running for %s (pid %d).",
			s.Version, when.Span(time.Since(s.Started), say.English), s.PID)}
	}
	for _, part := range s.Parts {
		state := "ok"
		if part.Untried {
			state = "not known yet"
		}
		lines = append(lines, fmt.Sprintf("  %-16s %s", part.Name, cmp.Or(part.Problem, state)))
	}
	lines = append(lines, fmt.Sprintf("Waiting: %d to answer, %d to send.", s.Inbox, s.Outbox),
		"Spent today, by everyone: "+s.Spent+".", "Your next jobs:")
	for _, job := range s.NextJobs {
		lines = append(lines, fmt.Sprintf("  #%d  %s  %s  %s", job.ID, job.Next, job.Kind, plaintext.Line(job.Text, 60)))
	}
	if len(s.NextJobs) == 0 {
		lines[len(lines)-1] += " none."
	}
	lines = append(lines, "Recent failures:")
	for _, failure := range s.Failures {
		lines = append(lines, "  "+failure)
	}
	if len(s.Failures) == 0 {
		lines[len(lines)-1] += " none."
	}
	return strings.Join(lines, "\n")
}

func (c *cli) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check everything that brolly depends on, and say how to mend it",
		Args:  takes(0, 0),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var all []doctor.Finding
		var failed error
		doctor.Examine(cmd.Context(), c.home, version(), c.meter, func(f doctor.Finding) {
			all = append(all, f)
			if f.Verdict == doctor.Fail {
				failed = errReported
			}
			if !*asJSON {
				fmt.Printf("%-4s  %-12s %s\n", f.Verdict, f.Check, plain(f.Detail))
			}
		})
		if *asJSON {
			return cmp.Or(printJSONList(all), failed)
		}
		return failed
	}
	return cmd
}
