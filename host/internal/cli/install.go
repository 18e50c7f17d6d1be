package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/text"
	"tabwire/install"
)

// loadWait is how long install stays to see the user through "Load unpacked".
const loadWait = 5 * time.Minute

func installCommand(a *app) *cobra.Command {
	var options install.Options
	command := &cobra.Command{
		Use:   "install",
		Short: "Connect tabwire to your browsers and your agents; run it again to upgrade",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Home = a.home
			if a.canAsk() && len(options.Clients) == 0 {
				options.Clients = a.askForClients()
			}
			report, err := install.Install(cmd.Context(), options)
			if err != nil {
				return fault.New(fault.BadInput, "cannot install: %v", err)
			}
			if report.Upgraded {
				if err := launch.Restart(cmd.Context(), a.home); err != nil {
					report.Warnings = append(report.Warnings, fmt.Sprintf("An old host is still running (%v). Restart its browser.", err))
				}
			}
			// The first PDF would otherwise wait for its reader to be compiled. If this fails, it still does.
			var preparing sync.WaitGroup
			defer preparing.Wait()
			preparing.Go(func() { _ = pdf.NewReader(a.home.Cache()).Prepare(cmd.Context()) })
			var steps []string
			if report.Browsers > 0 && len(install.Profiles(a.home)) == 0 {
				steps = install.LoadSteps(a.home)
			}
			var outcome error
			if len(report.Failed) > 0 {
				outcome = errReported
			}
			if a.json {
				return cmp.Or(a.printJSON(struct {
					OK bool `json:"ok"`
					install.Report
					Steps []string `json:"steps,omitempty"`
				}{outcome == nil, report, steps}), outcome)
			}
			a.printInstalled(report)
			if !a.canAsk() && len(options.Clients) == 0 {
				a.offerClients()
			}
			a.guide(cmd.Context(), steps)
			return outcome
		},
	}
	command.Flags().StringVar(&options.UserDataDir, "user-data-dir", "", "register only with the browser that is started on this `folder`")
	command.Flags().StringSliceVar(&options.Clients, "client", nil, "also register with this `agent`: claude, codex, cursor, gemini or vscode")
	command.Flags().StringVar(&options.StoreID, "store-id", "", "also accept the extension from a store, by its `id` or its listing's address")
	command.Flags().BoolVar(&options.NoPi, "no-pi", false, "do not register the Pi package")
	return command
}

func (a *app) printInstalled(report install.Report) {
	a.printChanges("Wrote", report.Wrote)
	a.printWarnings(report.Warnings)
	// npx puts its own copy on the PATH, for this run only.
	if found, err := exec.LookPath("tabwire"); err != nil || strings.Contains(found, "node_modules") {
		fmt.Fprintf(a.stdout, "\nTo run tabwire by name, add %s to your PATH.\n", filepath.Dir(a.home.Binary()))
	}
	if report.Upgraded {
		fmt.Fprintln(a.stdout, "\nUpgraded. An unpacked extension reloads itself; in an open Pi session, type /reload.")
	}
}

// guide prints the steps that are left to the user and, in a terminal, stays until they are done.
func (a *app) guide(ctx context.Context, steps []string) {
	if len(steps) == 0 {
		return
	}
	fmt.Fprintln(a.stdout, "\nOnly you can add an extension to your browser:")
	for i, step := range steps {
		fmt.Fprintf(a.stdout, "  %d. %s\n", i+1, step)
	}
	if !a.canAsk() {
		fmt.Fprintln(a.stdout, "Then `tabwire doctor` confirms the connection.")
		return
	}
	fmt.Fprintln(a.stdout, "\nWaiting for the extension to connect. Ctrl-C stops waiting; everything else is installed.")
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	if host, err := launch.AwaitEveryday(ctx, a.home); err != nil {
		fmt.Fprintln(a.stdout, "\nNot connected yet. Once it is loaded, `tabwire doctor` confirms the connection.")
	} else {
		fmt.Fprintf(a.stdout, "Connected to %s as the profile %q. Try: tabwire read example.com\n", cell(host.Browser), host.Label)
	}
}

func (a *app) printChanges(heading string, changes []install.Change) {
	if len(changes) == 0 {
		return
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading+":")
	for _, change := range changes {
		if change.Note != "" {
			change.Where += " (" + change.Note + ")"
		}
		fmt.Fprintf(table, "  %s\t%s\n", change.What, text.Printable(change.Where))
	}
	table.Flush()
}

func (a *app) printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(a.stdout, "\nNote:", text.Printable(warning))
	}
}
