package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
)

func callCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "call TOOL [JSON | -]",
		Short:   "Call any tool, of any set, with arguments in JSON",
		Example: `  tabwire call visit_page '{"url": "example.com", "outline": true}'`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			text := []byte(append(args, "{}")[1])
			if string(text) == "-" {
				if text, err = io.ReadAll(cmd.InOrStdin()); err != nil {
					return err
				}
			}
			var arguments map[string]any
			if err := json.Unmarshal(text, &arguments); err != nil {
				return fault.New(fault.BadInput, "the arguments must be one JSON object, in single quotes: %v", err)
			}
			result, err := a.callTool(cmd.Context(), args[0], arguments, client.KeyOrder(text)...)
			if err != nil {
				return err
			}
			return a.printResult(result)
		},
	}
}
