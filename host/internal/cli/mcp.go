package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/catalogue"
	"tabwire/host/internal/client"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/mcp"
)

func mcpCommand(a *app) *cobra.Command {
	var within time.Duration
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to an MCP client on standard input and output",
		Example: `  In the agent's MCP settings:
  {"mcpServers": {"tabwire": {"command": "tabwire", "args": ["mcp"]}}}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			session := cmp.Or(a.session, os.Getenv("TABWIRE_SESSION"), "mcp-"+rand.Text())
			return mcp.Serve(cmd.Context(), catalogue.Active(settings.ToolSets), within, func(ctx context.Context, agent string, roots mcp.Roots) (*client.Client, error) {
				hello := a.hello()
				// MCP does not say whether a person is there. Its clients are mostly interactive, and a request for access expires.
				hello.Session, hello.Agent, hello.Attended = session, agent, true
				files := a.ownDisk()
				files.CommandLine, files.Roots = false, roots
				_, host, err := a.reach(ctx, launch.Connect, hello, files)
				return host, err
			})
		},
	}
	command.Flags().DurationVar(&within, "answer-within", mcp.AnswerWithin, "answer a longer call as still running, before the client gives up; 0 for never")
	return command
}
