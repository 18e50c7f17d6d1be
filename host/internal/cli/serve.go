package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/server"
	"tabwire/webext"
)

// isFromBrowser knows Chrome's argument, the extension's origin, and Firefox's: the host manifest and the add-on's id.
func isFromBrowser(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://") ||
		len(args) == 2 && strings.HasSuffix(args[0], ".json") && args[1] == webext.FirefoxID
}

// serveChrome is the run that a browser starts.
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
