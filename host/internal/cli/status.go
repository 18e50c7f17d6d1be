package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/host/internal/client"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/text"
)

// statusTimeout is a little more than the host allows its extension.
const statusTimeout = 5 * time.Second

// hostReport is a running host with what it says of itself.
type hostReport struct {
	socket.Host
	Version     string         `json:"version,omitempty"`
	Problem     string         `json:"problem,omitempty"`
	CannotDrive string         `json:"cannotDrive,omitempty"`
	Engines     []engineReport `json:"engines,omitempty"`
}

type engineReport struct {
	Engine     string `json:"engine"`
	Successes  uint32 `json:"successes"`
	Failures   uint32 `json:"failures"`
	LatencyMs  uint32 `json:"latencyMs"`
	CooldownMs uint32 `json:"cooldownMs"`
	LastError  string `json:"lastError,omitempty"`
}

func statusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "List the connected browsers and the health of their search engines; starts nothing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			reports, err := a.askHosts(cmd.Context())
			if err != nil {
				return err
			}
			closed := launch.Closed(a.home)
			if a.json {
				return a.printJSON(map[string]any{"ok": true, "browsers": reports, "closed": closed})
			}
			return a.printStatus(reports, closed)
		},
	}
}

// askHosts makes a round trip to every host, and through it to its extension.
func (a *app) askHosts(ctx context.Context) ([]hostReport, error) {
	hosts, err := socket.Discover(a.home)
	if err != nil {
		return nil, err
	}
	reports := make([]hostReport, len(hosts))
	var asking sync.WaitGroup
	for i, host := range hosts {
		asking.Go(func() {
			reports[i].Host = host
			if err := a.askHost(ctx, &reports[i]); err != nil {
				reports[i].Problem = err.Error()
			}
		})
	}
	asking.Wait()
	// A host that left in the meantime has no problem to report.
	hosts, err = socket.Discover(a.home)
	return slices.DeleteFunc(reports, func(report hostReport) bool {
		return !slices.ContainsFunc(hosts, func(host socket.Host) bool { return host.PID == report.PID })
	}), err
}

func (a *app) askHost(ctx context.Context, report *hostReport) error {
	ctx, cancel := context.WithTimeoutCause(ctx, statusTimeout, errors.New("the host does not answer: run `tabwire stop`"))
	defer cancel()
	host, err := client.Dial(ctx, report.Socket, a.hello())
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer host.Close()
	status, err := host.Status(ctx)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	report.Version, report.Problem, report.CannotDrive = status.GetVersion(), status.GetProblem(), status.GetCannotDrive()
	for _, e := range status.GetEngines() {
		report.Engines = append(report.Engines,
			engineReport{e.GetEngine(), e.GetSuccesses(), e.GetFailures(), e.GetLatencyMs(), e.GetCooldownMs(), e.GetLastError()})
	}
	return nil
}

func (a *app) printStatus(reports []hostReport, closed []string) error {
	if len(reports)+len(closed) == 0 {
		_, err := fmt.Fprintln(a.stdout, "No browser is connected. The first call starts one; `tabwire doctor` checks your own.")
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROFILE\tKIND\tBROWSER\tPID\tSTATE")
	for _, r := range reports {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", cell(r.Label), r.Kind, cell(r.Browser), r.PID, cell(cmp.Or(r.Problem, "ready")))
	}
	for _, label := range closed {
		fmt.Fprintf(table, "%s\t%s\t-\t-\tclosed\n", cell(label), socket.Everyday)
	}
	for _, r := range reports {
		if len(r.Engines) > 0 {
			fmt.Fprintf(table, "\nSearch engines of %s\nENGINE\tGOOD\tFAILED\tLATENCY\tRESTING\tLAST ERROR\n", cell(r.Label))
		}
		for _, e := range r.Engines {
			fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%s\n", e.Engine, e.Successes, e.Failures,
				durationCell(e.LatencyMs, time.Millisecond), durationCell(e.CooldownMs, time.Second), cell(e.LastError))
		}
	}
	return table.Flush()
}

// cell keeps outside text to one column of one line.
func cell(value string) string {
	return cmp.Or(text.PrintableLine(value), "-")
}

func durationCell(ms uint32, unit time.Duration) string {
	if ms == 0 {
		return "-"
	}
	return (time.Duration(ms) * time.Millisecond).Round(unit).String()
}
