package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"brolly/internal/api"
	"brolly/internal/say"
	"brolly/schedules"
	"brolly/schedules/almanac"
	"brolly/schedules/when"
)

const maxPreviews = 10_000

func (c *cli) schedule() *cobra.Command {
	listing := &cobra.Command{Use: "list", Short: "List your jobs", Args: takes(0, 0)}
	asJSON := jsonFlag(listing)
	listing.RunE = func(cmd *cobra.Command, _ []string) error {
		return list(cmd.Context(), c, api.ListJobs, api.None{}, *asJSON)
	}
	return group("schedule", "Work with reminders and other jobs", listing, c.addJob(),
		c.onJob("remove", "Delete a job", api.RemoveJob),
		c.onJob("run", "Run a job now, leaving its schedule alone", api.RunJob), c.preview())
}

func (c *cli) addJob() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add WHEN [TEXT]",
		Short: "Add a job, at a time phrase or a cron line",
		Args:  takes(1, many),
		Example: `  brolly schedule add "in 10m" tea
  brolly schedule add "30 7 * * *" --kind brief --location Shanghai
  brolly schedule add "every Friday 6pm" "Sum up my week" --kind task`,
	}
	var job schedules.Request
	flags, asJSON := cmd.Flags(), jsonFlag(cmd)
	flags.StringVar(&job.Kind, "kind", "reminder", "reminder, task, brief, watch or heartbeat")
	flags.StringVar(&job.Location, "location", "", "the `place` of a brief, or of a watch for rain")
	flags.StringVar(&job.URL, "url", "", "the page or feed to watch")
	flags.StringVar(&job.Model, "model", "", "the `name` of the model for a task")
	flags.StringVar(&job.Zone, "timezone", "", "the job's `zone` (default yours)")
	flags.BoolVar(&job.Nag, "nag", false, "repeat a reminder until it is done")
	flags.BoolVar(&job.OnlyIfWet, "only-if-umbrella", false, "send a brief only when an umbrella is needed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// If the time and the text are separate arguments, none of the text is read as part of the time.
		job.Words = strings.Join(args, " ")
		if len(args) == 2 {
			reading, err := when.Parse(args[0], time.Now().UTC())
			if !errors.Is(err, when.ErrNotUnderstood) && reading.Text == "" {
				job.Words, job.Text = args[0], args[1]
			}
		}
		return list(cmd.Context(), c, api.AddJob, job, *asJSON)
	}
	return cmd
}

// onJob returns a command that calls a route with a job's number and prints the answer.
func (c *cli) onJob(name, about string, route api.Route[uint64, string]) *cobra.Command {
	return &cobra.Command{
		Use:   name + " ID",
		Short: about,
		Args:  takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := strconv.ParseUint(strings.TrimPrefix(args[0], "#"), 10, 32)
			if err != nil {
				return fmt.Errorf("%q is not a job's number; `brolly schedule list` shows them", args[0])
			}
			return printAnswer(cmd.Context(), c, route, id)
		},
	}
}

func (c *cli) preview() *cobra.Command {
	cmd := &cobra.Command{Use: "preview WHEN", Short: "Print when a time phrase or a cron line would fire", Args: takes(1, many)}
	from := cmd.Flags().String("from", "", "the local `time` to count from, such as 2027-03-13T12:00 (default now)")
	zoneName := cmd.Flags().String("timezone", "", "the `zone` (default yours, else UTC)")
	holidays := cmd.Flags().String("holidays", "", "the `country` whose working days to follow, or off (default yours)")
	count := cmd.Flags().Int("count", 5, "how many firings at most")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *count < 1 || *count > maxPreviews {
			return fmt.Errorf("--count must be from 1 to %d", maxPreviews)
		}
		if *zoneName == "" {
			if *zoneName, err = call(cmd.Context(), c, api.Zone, api.None{}); err != nil {
				return err
			}
		}
		zone, err := when.Zone(cmp.Or(*zoneName, "UTC"))
		if err != nil {
			return err
		}
		now := time.Now().Truncate(time.Second).In(zone)
		if *from != "" {
			if now, err = when.Local(*from, zone); err != nil {
				return fmt.Errorf("--from: %w", err)
			}
		}
		reading, err := c.readPreview(cmd.Context(), strings.Join(args, " "), *holidays, now)
		if err != nil {
			return err
		}
		return printFirings(reading, now, *count)
	}
	return cmd
}

// readPreview reads a phrase with the holidays of a country, or with the owner's if that is empty.
func (c *cli) readPreview(ctx context.Context, phrase, country string, now time.Time) (reading when.Reading, err error) {
	if country != "" {
		if country, err = almanac.Setting(country); err != nil {
			return reading, fmt.Errorf("--holidays: %w", err)
		}
	}
	fileErr := almanac.Load(c.home)
	var askErr error
	reading, err = when.Options{Country: func() string {
		if country == "" {
			country, askErr = call(ctx, c, api.Holidays, api.None{})
		}
		if country == almanac.Off {
			return ""
		}
		return country
	}}.Parse(phrase, now)
	if err == nil && reading.Rules[0].Country() != "" {
		err = fileErr
	}
	return reading, cmp.Or(askErr, err)
}

// printFirings prints a reading's times in now's zone. If some are in a year whose holidays are not known, it says so.
func printFirings(reading when.Reading, now time.Time, count int) error {
	rule, err := schedules.OnlyRule(reading, when.Style{})
	if err != nil {
		return err
	}
	year, unknown := rule.UnknownYear(now)
	at, ok := rule.Next(now)
	for ; ok && count > 0; at, ok = rule.Next(at) {
		if unknown && at.Year() >= year {
			name := almanac.CountryName(rule.Country(), say.English)
			fmt.Fprintln(os.Stderr, say.English.Say("when.note_unknown_year", name, year, almanac.File))
			unknown = false
		}
		fmt.Println(at.In(now.Location()).Format(time.RFC3339))
		count--
	}
	return nil
}
