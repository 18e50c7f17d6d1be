// Package cli is the command line. Each command has a file, and is listed in commands.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var commands = []func(*app) *cobra.Command{
	searchCommand,
	readCommand,
	browserCommand,
	callCommand,
	toolsCommand,
	logCommand,
	configCommand,
	mcpCommand,
	installCommand,
	uninstallCommand,
	doctorCommand,
	statusCommand,
	upCommand,
	forwardCommand,
	relayCommand,
	stopCommand,
	serveCommand,
	superviseCommand,
}

// app is what every command shares: the common flags and the output.
type app struct {
	home                      home.Dir
	json                      bool
	session, profile, browser string
	stdout, stderr            io.Writer
}

// errReported ends a command with status 1 when it has already printed why.
var errReported = errors.New("already reported")

// Main runs the program and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	err := a.run(ctx, args)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		a.printFailure(err)
	}
	return 1
}

func (a *app) run(ctx context.Context, args []string) (err error) {
	if a.home, err = home.Find(); err != nil {
		return err
	}
	if isFromBrowser(args) {
		return a.serveChrome(ctx)
	}
	root := a.rootCommand()
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		// Parsing stopped at the mistake, perhaps before it came to --json.
		a.json = slices.Contains(args, "--json")
		return fault.New(fault.BadInput, "%s; see `%s --help`", strings.TrimSpace(err.Error()), command.CommandPath())
	}
	return err
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tabwire",
		Short: "Search, read and operate the web in your everyday Chrome",
		Example: `  tabwire install
  tabwire search "go context cancellation"
  tabwire read go.dev/blog/context --find deadline
  tabwire browser open localhost:3000`,
		Version:       wire.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.StringVar(&a.session, "session", "", "the agent session, which owns its tabs and grants (by default the calling agent's, or else the project's)")
	flags.StringVar(&a.profile, "profile", "", "the Chrome profile's label, when several are connected")
	flags.StringVar(&a.browser, "browser", "", "auto, everyday, visible, headless or none (default auto)")
	browsers := cobra.FixedCompletions([]string{"auto", "everyday", "visible", "headless", "none"}, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("browser", browsers))
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return root
}
