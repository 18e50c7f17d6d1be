// Package launch picks the host that serves a client, and starts one when none does.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

// Auto prefers the everyday browser, then a managed one, then plain HTTP. The other modes are the kinds of host.
const Auto = "auto"

// Options says which host a client wants.
type Options struct {
	Home home.Dir
	// Browser is auto (also when empty), everyday, visible, headless or none.
	Browser string
	// Profile is a label. Empty means the only profile there is.
	Profile string
	// Executable is the managed browser's program. Empty means the first one found.
	Executable string
	// UserAgent, if set, is that of a managed browser that has to be started.
	UserAgent string
	// Notify, if set, is told when a browser is started or a lesser one stands in.
	Notify func(message string)
}

func (o Options) notify(format string, args ...any) {
	if o.Notify != nil {
		o.Notify(fmt.Sprintf(format, args...))
	}
}

// ParseMode accepts a browser mode as typed. Empty means Auto.
func ParseMode(typed string) (string, error) {
	mode := cmp.Or(strings.ToLower(strings.TrimSpace(typed)), Auto)
	if !slices.Contains([]string{Auto, socket.Everyday, socket.Visible, socket.Headless, socket.None}, mode) {
		return "", fault.New(fault.BadInput, "%q is not a browser mode. Use auto, everyday, visible, headless or none.", typed)
	}
	return mode, nil
}

// Connect returns a listening host that fits opts, starting one if need be. It never chooses between profiles.
func Connect(ctx context.Context, opts Options) (socket.Host, error) {
	chosen, err := choose(&opts)
	if label, _ := UsesRelay(opts.Home); chosen == nil && (opts.Browser == Auto || opts.Browser == socket.Everyday) && strings.EqualFold(cmp.Or(opts.Profile, label), label) && !fault.Is(err, fault.Ambiguous) {
		if host, isFar, err := relayed(ctx, opts); isFar {
			return host, err
		}
	}
	switch {
	case err != nil:
		return socket.Host{}, err
	case chosen != nil && (opts.Browser != Auto || opts.Profile != "" || chosen.reachable()):
		return chosen.connect(ctx, opts)
	case chosen != nil:
		opts.notify("The profile %q is closed and cannot be started from here, so its logins are not in use.", chosen.Label)
	}
	switch opts.Browser {
	case socket.Everyday:
		return socket.Host{}, brokenHop(ctx, opts.Home)
	case socket.None:
		return standalone(ctx, opts)
	case Auto:
		if _, found := running(opts.Home, serves(persistent)); !found && opts.Profile == "" && (opts.Executable == "" || isAnyFirefox(opts.Executable)) && defaultExecutable() == "" {
			return withoutBrowser(ctx, opts)
		}
	}
	return managed(ctx, opts, persistent)
}

func withoutBrowser(ctx context.Context, opts Options) (socket.Host, error) {
	if _, found := running(opts.Home, isStandalone); !found {
		opts.notify("No Chrome or Chromium that tabwire can start was found, so pages are read over plain HTTP.")
	}
	return standalone(ctx, opts)
}

// await polls until a matching host listens. It gives up when ctx ends, with ctx's cause.
func await(ctx context.Context, dir home.Dir, matches func(socket.Host) bool) (host socket.Host, err error) {
	err = poll(ctx, func() (found bool) {
		host, found = running(dir, matches)
		return found
	})
	return host, err
}

func running(dir home.Dir, matches func(socket.Host) bool) (socket.Host, bool) {
	hosts, _ := socket.Discover(dir)
	if at := slices.IndexFunc(hosts, matches); at >= 0 {
		return hosts[at], true
	}
	return socket.Host{}, false
}

const pollInterval = 10 * time.Millisecond

func poll(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func hasDisplay() bool {
	if runtime.GOOS == "linux" {
		return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	}
	return os.Getenv("SSH_CONNECTION") == ""
}
