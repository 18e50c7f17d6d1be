package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/server"
)

// serveChrome is the run that Chrome starts, with the extension's origin as its argument.
func (a *app) serveChrome(ctx context.Context) error {
	return server.RunNative(ctx, a.home, cmp.Or(os.Getenv(launch.KindVariable), socket.Everyday), os.Stdin, os.Stdout)
}

func serveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "serve",
		Short:  "Run the host that has no browser",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return server.RunStandalone(cmd.Context(), a.home) },
	}
}
