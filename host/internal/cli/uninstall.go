package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"tabwire/host/internal/launch"
	"tabwire/install"
)

func uninstallCommand(a *app) *cobra.Command {
	var purge bool
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what tabwire wrote, and list what it keeps",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			removal := install.Uninstall(cmd.Context(), a.home, purge, func() error { return launch.StopAll(cmd.Context(), a.home) })
			var outcome error
			if len(removal.Warnings) > 0 {
				outcome = errReported
			}
			if a.json {
				return cmp.Or(a.printJSON(struct {
					OK bool `json:"ok"`
					install.Removal
				}{outcome == nil, removal}), outcome)
			}
			if len(removal.Removed) == 0 && outcome == nil {
				fmt.Fprintf(a.stdout, "Found nothing to remove for %s.\n", a.home)
			}
			a.printChanges("Removed", removal.Removed)
			a.printChanges("Kept", removal.Kept)
			a.printWarnings(removal.Warnings)
			return outcome
		},
	}
	command.Flags().BoolVar(&purge, "purge", false, "also remove your settings and the managed browser's profile, with its logins")
	return command
}
