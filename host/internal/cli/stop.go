package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/tools"
)

func stopCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Close every agent's tabs, and end the browsers that tabwire started",
		Long: "Close every agent's tabs, and end the browsers that tabwire started. Your own browser keeps running.\n" +
			"--profile or --browser stops only that one.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stopped, err := a.stop(cmd.Context())
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]any{"ok": true, "stopped": stopped})
			}
			if len(stopped) == 0 {
				fmt.Fprintln(a.stdout, "Nothing to stop.")
			}
			for _, host := range stopped {
				if host.Kind == socket.Everyday {
					fmt.Fprintf(a.stdout, "Closed the agents' tabs in %s.\n", tools.Printable(host.Label))
				} else {
					fmt.Fprintf(a.stdout, "Stopped %s.\n", tools.Printable(host.Label))
				}
			}
			return nil
		},
	}
}

// stop stops what the flags name, or everything. Settings do not narrow it, and a damaged settings file does not prevent it.
func (a *app) stop(ctx context.Context) ([]socket.Host, error) {
	hosts, err := launch.Running(a.home)
	if err != nil {
		return nil, err
	}
	mode, err := launch.ParseMode(a.browser)
	if err != nil {
		return nil, err
	}
	hosts = slices.DeleteFunc(hosts, func(host socket.Host) bool {
		return a.profile != "" && !strings.EqualFold(a.profile, host.Label) && a.profile != host.ID || mode != launch.Auto && mode != host.Kind
	})
	if a.profile != "" && len(hosts) == 0 {
		return nil, fault.New(fault.NotFound, "no running profile is labelled %q; `tabwire status` lists them", a.profile)
	}
	var failures error
	for _, host := range hosts {
		failures = errors.Join(failures, launch.Stop(ctx, a.home, host))
	}
	return hosts, failures
}
