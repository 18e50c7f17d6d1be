package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/far"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
)

const (
	shortestPause = 250 * time.Millisecond
	longestPause  = 15 * time.Second
)

func forwardCommand(a *app) *cobra.Command {
	var name, program string
	var ownStreams bool
	command := &cobra.Command{
		Use:   "forward -- COMMAND…",
		Short: "Let agents on another machine use this one's browser",
		Long:  "Let agents on another machine use this one's browser. It runs `COMMAND… tabwire relay`, and connects again when that ends.",
		Example: `  tabwire forward -- ssh devbox
  tabwire forward -- docker exec -i app
  tabwire forward --program .tabwire/bin/tabwire -- ssh devbox`,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 0 && !ownStreams {
				return fault.New(fault.BadInput, "forward needs the command that reaches the other machine, as in `tabwire forward -- ssh devbox`")
			}
			if name == "" && len(words) > 0 {
				name = far.MachineName(words)
			}
			forwarder, err := a.forwarder(cmd.Context(), far.CleanName(name))
			if err != nil {
				return err
			}
			forwarder.Command = words
			if ownStreams {
				return forwarder.Serve(cmd.Context(), far.OwnStreams(), func() {})
			}
			return a.keepForwarding(cmd.Context(), forwarder, append(slices.Clone(words), program, "relay"))
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&name, "name", "", "what requests and the log call the other machine (by default the command's last word)")
	flags.StringVar(&program, "program", "tabwire", "tabwire's `path` on the other machine")
	flags.BoolVar(&ownStreams, "stdio", false, "serve the relay that started this process")
	cobra.CheckErr(flags.MarkHidden("stdio"))
	return command
}

// forwarder chooses the profile now and keeps to it. A far call never starts the user's own browser.
func (a *app) forwarder(ctx context.Context, machine string) (*far.Forwarder, error) {
	options, err := a.launchOptions()
	if err != nil {
		return nil, err
	}
	profile, err := launch.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	if options.Browser = profile.Kind; profile.Kind == socket.Everyday {
		options.Profile = profile.ID
	}
	dial := func(ctx context.Context, hello *wire.ClientHello, answer wire.Handler) (*client.Client, error) {
		_, connection, err := redial(ctx, launch.Connect, options, func(ctx context.Context, path string) (*client.Client, error) {
			return client.DialFor(ctx, path, hello, answer)
		})
		return connection, err
	}
	return &far.Forwarder{Machine: machine, Profile: profile, Env: a.hello().GetEnv(), Dial: dial}, nil
}

// keepForwarding gives up only on a command that has never worked, or on a version that never will.
func (a *app) keepForwarding(ctx context.Context, forwarder *far.Forwarder, words []string) error {
	hasWorked := false
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		started := time.Now()
		conn, err := far.Start(ctx, words)
		if err == nil {
			err = forwarder.Serve(ctx, conn, func() {
				hasWorked = true
				fmt.Fprintf(a.stdout, "Agents on %s can use the profile %q. Ctrl-C ends that.\n", forwarder.Machine, forwarder.Profile.Label)
			})
		}
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // Ctrl-C is how it is meant to end
		case errors.Is(err, far.ErrMismatch):
			return fault.New(fault.NoBrowser, "%v", err)
		case !hasWorked:
			return fault.New(fault.NoBrowser, "cannot forward to %s: %v. Any error above says why. "+
				"Install tabwire there if it is missing, and name it with --program if it is not on that PATH", forwarder.Machine, err)
		case time.Since(started) > longestPause:
			pause = shortestPause
		}
		fmt.Fprintf(a.stderr, "tabwire: the link to %s is down; trying again in %v\n", forwarder.Machine, pause)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

func relayCommand(a *app) *cobra.Command {
	var through string
	command := &cobra.Command{
		Use:   "relay",
		Short: "The other end of forward, which runs it for you",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			conn := far.OwnStreams()
			if through != "" {
				conn, err = far.Start(cmd.Context(), []string{through, "forward", "--stdio", "--name", cmp.Or(os.Getenv("WSL_DISTRO_NAME"), "WSL")})
			} else if terminalWidth(a.stdout) > 0 {
				err = errors.New("it needs plain streams and no terminal. On the browser's machine, run `tabwire forward -- ssh THIS_MACHINE`, without -t")
			}
			if err == nil {
				err = far.Relay(cmd.Context(), a.home, conn)
			}
			if err != nil {
				return fault.New(fault.NoBrowser, "cannot relay: %v", err)
			}
			return nil
		},
	}
	command.Flags().StringVar(&through, "through", "", "start this tabwire.exe as the other end")
	cobra.CheckErr(command.Flags().MarkHidden("through"))
	return command
}
