package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	maxStdinBytes = 8 << 20
	savingWait    = 15 * time.Second
)

func browserCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:                "browser COMMAND [ARGUMENT…]",
		Short:              "Operate a page, with agent-browser's command line",
		Long:               "Operate a page, with agent-browser's command line. `tabwire browser --help` lists the commands.",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			invocation, err := command.Split(args)
			if err != nil {
				return a.browserFailed(err, slices.Contains(args, "--json"), false)
			}
			result, err := a.browse(cmd.Context(), invocation, cmd.InOrStdin())
			if err != nil {
				return a.browserFailed(err, invocation.On("json"), invocation.Entry.RunsOthers)
			}
			if !invocation.On("json") {
				return a.printText(result)
			}
			_, err = fmt.Fprintln(a.stdout, result.GetText())
			return err
		},
	}
}

func (a *app) browse(ctx context.Context, invocation *command.Invocation, input io.Reader) (*wire.ToolResult, error) {
	// These flags choose the connection. The host interprets the rest of the line.
	a.session = cmp.Or(invocation.Take("session"), a.session)
	a.profile = cmp.Or(invocation.Take("profile"), a.profile)
	a.browser = cmp.Or(invocation.Take("browser"), a.browser)
	invocation.Default("content-boundaries", "false")
	if invocation.On("json") && !invocation.Entry.KeepsBudget {
		invocation.Default("max-output", "0") // a program is reading
	}
	if invocation.Entry.Offline {
		invocation.TakePlace()
		result, err := command.NewJob(a.home).Run(ctx, command.Env{}, invocation)
		if err != nil {
			return nil, err
		}
		return &wire.ToolResult{Text: result.Text}, nil
	}

	var argv []any
	for _, word := range invocation.Words() {
		argv = append(argv, word)
	}
	arguments := map[string]any{"args": argv}
	if invocation.ReadsStdin() {
		stdin, err := io.ReadAll(io.LimitReader(input, maxStdinBytes+1))
		if err != nil {
			return nil, err
		}
		if len(stdin) > maxStdinBytes {
			return nil, fault.New(fault.TooLarge, "Standard input is over the limit of %d MB.", maxStdinBytes>>20)
		}
		if !utf8.Valid(stdin) {
			return nil, fault.New(fault.BadInput, "Standard input is not UTF-8 text. Save it as UTF-8.")
		}
		arguments["stdin"] = string(stdin)
	}
	if invocation.Entry.SavesIfCancelled {
		ctx = wire.WithLastWord(ctx, savingWait)
	}
	return a.callTool(ctx, "agent_browser", arguments)
}

// browserFailed prints a failure as agent-browser would. That of a batch holds the output of all its commands.
func (a *app) browserFailed(err error, asJSON, isBatch bool) error {
	switch {
	case asJSON:
		fmt.Fprintln(a.stdout, text.Printable(command.Failure(err)))
	case isBatch:
		fmt.Fprintln(a.stdout, text.Printable(err.Error()))
	default:
		fmt.Fprintf(a.stderr, "✗ %s\n", text.Printable(err.Error()))
	}
	return errReported
}
