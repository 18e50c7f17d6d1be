package cli

import (
	"context"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/host/internal/config"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/text"
	"tabwire/install"
)

// doctorChecks run in this order. Each only reads, and returns as many findings as it has.
var doctorChecks = []func(*app, context.Context) []install.Check{
	(*app).checkSettings,
	(*app).checkInstallation,
	(*app).checkHosts,
	(*app).checkManaged,
	func(a *app, _ context.Context) []install.Check { return install.DiagnosePi(a.home) },
	func(a *app, _ context.Context) []install.Check { return install.DiagnoseClients(a.home) },
	func(*app, context.Context) []install.Check { return install.DiagnoseOverlap() },
}

func doctorCommand(a *app) *cobra.Command {
	var live bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Test each hop from the browser to Pi, and name the broken one with its fix; changes nothing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if live {
				return a.doctorLive(cmd.Context())
			}
			var checks []install.Check
			for _, run := range doctorChecks {
				checks = append(checks, run(a, cmd.Context())...)
			}
			return a.printChecks(checks)
		},
	}
	command.Flags().BoolVar(&live, "live", false, "instead, try each search engine and each extractor's site on the real web")
	return command
}

// printChecks marks the first failure, because later ones often follow from it.
func (a *app) printChecks(checks []install.Check) error {
	broken := slices.IndexFunc(checks, func(c install.Check) bool { return c.Verdict == install.Fail })
	if a.json {
		fields := map[string]any{"ok": broken < 0, "checks": checks}
		if broken >= 0 {
			fields["error"] = map[string]any{"code": fault.NoBrowser, "message": checks[broken].String()}
		}
		if err := a.printJSON(fields); err != nil {
			return err
		}
	} else {
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, check := range checks {
			fmt.Fprintf(table, "%s\t%s\t%s\n", check.Verdict, check.Name, text.Printable(check.Detail))
			if check.Fix != "" {
				fmt.Fprintf(table, "\t\tFix: %s\n", text.Printable(check.Fix))
			}
		}
		if broken >= 0 {
			fmt.Fprintf(table, "\nFix this first: %s.\n", checks[broken].Name)
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	if broken >= 0 {
		return errReported
	}
	return nil
}

// modeIfAllowed is the mode in force once the user has said yes, where the settings have them asked.
func modeIfAllowed(settings *config.Config) string {
	if settings.Browser == config.Ask {
		return launch.Auto
	}
	return settings.Browser
}

func (a *app) checkSettings(context.Context) []install.Check {
	settings, err := a.settings()
	if err != nil {
		return []install.Check{{Name: "Settings", Verdict: install.Fail, Detail: err.Error()}}
	}
	check := install.Check{Name: "Settings", Verdict: install.OK, Detail: "Browser mode " + settings.Browser}
	if settings.Profile != "" {
		check.Detail += fmt.Sprintf(", profile %q", settings.Profile)
	}
	if err := launch.Choice(launch.Options{Home: a.home, Browser: modeIfAllowed(settings), Profile: settings.Profile}); err != nil {
		check.Verdict, check.Detail = install.Warn, err.Error()
	}
	if settings.Browser == socket.Everyday && !install.Installed(a.home) {
		check.Verdict, check.Fix = install.Fail, "Run `tabwire install`, or choose another mode."
	}
	checks := []install.Check{check}
	for _, ignored := range settings.Ignored {
		checks = append(checks, install.Check{Name: "Old settings", Verdict: install.Warn, Detail: ignored + "."})
	}
	return checks
}

// checkInstallation looks at the link in place of the browsers on a machine whose agents use another's.
func (a *app) checkInstallation(ctx context.Context) []install.Check {
	label, isFar := launch.UsesRelay(a.home)
	if !isFar {
		return install.Diagnose(ctx, a.home)
	}
	if hosts, _ := socket.Discover(a.home); !slices.ContainsFunc(hosts, socket.Host.IsRelay) {
		return []install.Check{{Name: "Link", Verdict: install.Fail, Detail: "it is down; run `tabwire forward` on the browser's machine, or `tabwire stop` here to do without"}}
	}
	return []install.Check{{Name: "Link", Verdict: install.OK, Detail: fmt.Sprintf("to the profile %q on another machine", label)}}
}

func (a *app) checkHosts(ctx context.Context) []install.Check {
	const name = "Round trip"
	reports, err := a.askHosts(ctx)
	if err != nil {
		return []install.Check{{Name: name, Verdict: install.Fail, Detail: err.Error()}}
	}
	var checks []install.Check
	for _, r := range reports {
		check := install.Check{Name: name, Verdict: install.OK, Detail: fmt.Sprintf("%q (%s) answers; version %s, pid %d", r.Label, r.Kind, r.Version, r.PID)}
		if r.Problem != "" {
			check.Verdict, check.Detail = install.Fail, fmt.Sprintf("%q: %s", r.Label, r.Problem)
		}
		checks = append(checks, check)
		if r.CannotDrive != "" {
			checks = append(checks, install.Check{Name: "Policy", Verdict: install.Fail, Detail: fmt.Sprintf("%q: %s", r.Label, r.CannotDrive)})
		}
	}
	return checks
}

// checkManaged fails only where the settings ask for a managed browser outright.
func (a *app) checkManaged(context.Context) []install.Check {
	settings, err := a.settings()
	if err != nil || settings.Browser == socket.Everyday || settings.Browser == socket.None {
		return nil
	}
	program, err := launch.ManagedExecutable(settings.Executable)
	check := install.Check{Name: "Managed browser", Verdict: install.OK, Detail: program}
	if err != nil {
		check.Verdict, check.Detail = install.Fail, err.Error()
		if modeIfAllowed(settings) == launch.Auto && settings.Executable == "" {
			check.Verdict = install.Warn
		}
	}
	return []install.Check{check}
}
