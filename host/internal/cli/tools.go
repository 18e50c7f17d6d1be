package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tabwire/host/internal/catalogue"
	"tabwire/host/internal/config"
)

func toolsCommand(a *app) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "tools",
		Short: "List the tools that are switched on",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			listed := catalogue.All()
			if !all {
				settings, err := a.settings()
				if err != nil {
					return err
				}
				listed = catalogue.Active(settings.ToolSets)
			}
			if a.json {
				return a.printJSON(map[string]any{"ok": true, "tools": listed, "env": config.Variables()})
			}
			table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
			for _, tool := range listed {
				fmt.Fprintf(table, "%s\t%s\t%s\n", tool.Name, cmp.Or(tool.Set, "default"), cmp.Or(tool.Snippet, tool.Label))
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&all, "all", false, "include the sets that are off")
	return command
}
