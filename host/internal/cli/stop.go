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
	"tabwire/host/internal/text"
	"tabwire/install"
)

func stopCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Close every agent's tabs, and end the browsers that tabwire started",
		Long: "Close every agent's tabs, and end the browsers that tabwire started. Your own browser keeps running,\n" +
			"and a tab in which you have typed or navigated stays open. --profile or --browser stops only that one.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stopped, err := a.stop(cmd.Context())
			switch {
			case a.json && err != nil:
				return err
			case a.json:
				return a.printJSON(map[string]any{"ok": true, "stopped": stopped})
			case len(stopped) == 0 && err == nil:
				fmt.Fprintln(a.stdout, "Nothing to stop.")
			}
			for _, host := range stopped {
				fmt.Fprint(a.stdout, text.Printable(describeStop(host)))
			}
			return err
		},
	}
}

// describeStop says what became of one browser, and of each agent's tabs in it.
func describeStop(host launch.Stopped) string {
	var text strings.Builder
	switch {
	case host.LeftRunning:
		fmt.Fprintf(&text, "Left %s running, because you have worked in its tabs. Close its window to end it.\n", host.Label)
	case host.Kind == socket.Everyday:
		fmt.Fprintf(&text, "Closed the agents' tabs in %s.\n", host.Label)
	default:
		fmt.Fprintf(&text, "Stopped %s.\n", host.Label)
	}
	for _, each := range host.Sessions {
		fmt.Fprintf(&text, "  %s (session %s): %d closed", cell(each.Title), cell(each.Session), each.Closed)
		if each.Left > 0 {
			fmt.Fprintf(&text, ", %d left open for you", each.Left)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// stop stops what the flags name, or everything. Settings do not narrow it, and a damaged settings file does not prevent it.
func (a *app) stop(ctx context.Context) ([]launch.Stopped, error) {
	if a.session != "" {
		return nil, fault.New(fault.BadInput, "stop closes every agent's tabs, so it takes no --session; `tabwire browser --session %s close` closes that one's",
			install.ShellWord(a.session))
	}
	hosts, err := launch.Running(a.home)
	if err != nil {
		return nil, err
	}
	mode, err := launch.ParseMode(a.browser)
	if err != nil {
		return nil, err
	}
	// The tabs behind a relay are on the user's machine, where the link is ended too.
	if !slices.ContainsFunc(hosts, socket.Host.IsRelay) {
		launch.ForgetRelay(a.home)
	}
	named := slices.DeleteFunc(hosts, func(host socket.Host) bool {
		return a.profile != "" && !strings.EqualFold(a.profile, host.Label) && a.profile != host.ID || mode != launch.Auto && mode != host.Kind
	})
	hosts = slices.DeleteFunc(slices.Clone(named), socket.Host.IsRelay)
	if len(hosts) == 0 && len(named) > 0 {
		return nil, fault.New(fault.Denied, "the browser is on another machine, so run stop there; `tabwire browser close` closes this session's tabs")
	}
	if a.profile != "" && len(hosts) == 0 {
		return nil, fault.New(fault.NotFound, "no running profile is labelled %q; `tabwire status` lists them", a.profile)
	}
	var failures error
	stopped := []launch.Stopped{}
	for _, host := range hosts {
		outcome, err := launch.Stop(ctx, a.home, host)
		if failures = errors.Join(failures, err); err == nil {
			stopped = append(stopped, outcome)
		}
	}
	return stopped, failures
}
