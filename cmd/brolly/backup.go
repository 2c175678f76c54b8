package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"brolly/internal/api"
	"brolly/internal/backup"
	"brolly/internal/daemon"
	"brolly/internal/store"
)

func (c *cli) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the whole home, keys included, to a .tar.gz file",
		Args:  takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if info, err := os.Stat(path); err == nil &&
				(!info.Mode().IsRegular() || info.Size() > 0 && backup.Verify(path) != nil) {
				return fmt.Errorf("%s exists and is not a backup; choose another name", args[0])
			}
			if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("there is no folder %s; make it, or choose another", filepath.Dir(path))
			}
			if err := c.withClient(cmd.Context(), func(client api.Client) error {
				return backup.Save(path, func(to io.Writer) error {
					return api.Backup.Stream(cmd.Context(), client, path, nil, func(piece []byte) error {
						_, err := to.Write(piece)
						return err
					})
				})
			}); err != nil {
				return err
			}
			if err := backup.Verify(path); err != nil {
				return err
			}
			return printText("Wrote and verified " + args[0] + ". It holds your keys and everyone's history, so keep it private.")
		},
	}
}

func (c *cli) restore() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: "Make the home what a backup holds", Args: takes(1, 1)}
	force := cmd.Flags().Bool("force", false, "replace a home that has been used, without asking")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := backup.Verify(args[0]); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		running := fmt.Errorf("brolly is running on %s; stop it, or restore to another folder with --home", c.home)
		release, err := store.Lock(store.Path(c.home))
		if errors.Is(err, store.ErrLocked) {
			return running
		} else if err != nil {
			return err
		}
		release()
		used := backup.Used(c.home)
		question := c.home + " has been used. Move what it holds aside and restore?"
		if used && !*force && (!interactive() || !confirmed(cmd.Context(), question)) {
			return fmt.Errorf("%s has been used, and is unchanged; add --force to move what it holds aside, or choose another with --home", c.home)
		}
		aside, err := backup.Restore(args[0], c.home, used, daemon.CatchUp)
		switch {
		case errors.Is(err, store.ErrLocked):
			return running
		case err != nil:
			return err
		case used:
			return printText("Restored " + c.home + ". What it held is in " + aside + "; delete that when you are sure.")
		}
		return printText("Restored " + c.home + ".")
	}
	return cmd
}
