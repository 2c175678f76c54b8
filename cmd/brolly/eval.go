package main

import "github.com/spf13/cobra"

func (c *cli) eval() *cobra.Command { return &cobra.Command{Use: "eval"} }
