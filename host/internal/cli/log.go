package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/journal"
)

func logCommand(a *app) *cobra.Command {
	var count int
	command := &cobra.Command{
		Use:   "log",
		Short: "Show what agents did on which sites, and what was decided",
		Long: "Show what agents did on which sites, and what was decided. The log holds no typed text, page text or query strings.\n" +
			"--session or --profile shows only that one.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if count < 0 {
				return fault.New(fault.BadInput, "-n takes a number of entries, or 0 for all, not %d", count)
			}
			entries, err := journal.Read(a.home)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(entry journal.Entry) bool {
				inSession := entry.Session == a.session || strings.HasPrefix(entry.Session, a.session+"/")
				return a.session != "" && !inSession || a.profile != "" && !strings.EqualFold(entry.Profile, a.profile)
			})
			if count > 0 {
				entries = entries[max(len(entries)-count, 0):]
			}
			if a.json {
				return a.printJSON(map[string]any{"ok": true, "entries": entries})
			}
			return a.printLog(entries)
		},
	}
	command.Flags().IntVarP(&count, "count", "n", 50, "how many of the latest entries to show; 0 for all")
	return command
}

func (a *app) printLog(entries []journal.Entry) error {
	if len(entries) == 0 {
		_, err := fmt.Fprintln(a.stdout, "No activity.")
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tPROFILE\tAGENT\tSESSION\tSITE\tOPERATION\tDECISION")
	for _, entry := range entries {
		cells := []string{
			entry.Time.Local().Format(time.DateTime), entry.Profile, cmp.Or(entry.Agent, "You"), entry.Session,
			entry.Site, entry.Operation, entry.Decision,
		}
		for i, text := range cells {
			cells[i] = cell(text)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}
