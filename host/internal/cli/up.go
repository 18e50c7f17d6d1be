package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tabwire/host/internal/launch"
)

func upCommand(a *app) *cobra.Command {
	var fresh bool
	command := &cobra.Command{
		Use:   "up",
		Short: "Start a browser if need be, and print the socket of its host",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			find := launch.Connect
			if fresh {
				find = launch.Fresh
			}
			host, connection, err := a.reach(cmd.Context(), find, a.hello(), a.ownDisk())
			if err != nil {
				return err
			}
			connection.Close()
			if a.json {
				return a.printJSON(map[string]any{"ok": true, "id": host.ID, "label": host.Label, "kind": host.Kind, "pid": host.PID, "socket": host.Socket})
			}
			_, err = fmt.Fprintln(a.stdout, host.Socket)
			return err
		},
	}
	command.Flags().BoolVar(&fresh, "fresh", false, "start a browser on a new, empty profile, which is deleted when it stops")
	return command
}
