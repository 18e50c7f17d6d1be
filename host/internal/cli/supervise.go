package cli

import (
	"github.com/spf13/cobra"

	"tabwire/host/internal/launch"
)

func superviseCommand(a *app) *cobra.Command {
	var userAgent string
	command := &cobra.Command{
		Use:    "supervise NAME KIND PROGRAM",
		Short:  "Run a managed browser until it is stopped",
		Hidden: true,
		Args:   cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			return launch.Supervise(cmd.Context(), a.home, args[0], args[1], args[2], userAgent)
		},
	}
	command.Flags().StringVar(&userAgent, "user-agent", "", "")
	return command
}
