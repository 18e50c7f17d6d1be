// Package launch picks the host that serves a client, and starts one when none does.
package launch

import (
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
	// Notify, if set, is told when a browser is started or a lesser one stands in.
	Notify func(message string)
}

func (o Options) notify(format string, args ...any) {
	if o.Notify != nil {
		o.Notify(fmt.Sprintf(format, args...))
	}
}

// Connect returns a listening host that fits opts. It never chooses between profiles.
func Connect(ctx context.Context, opts Options) (socket.Host, error) {
	opts.Browser = strings.ToLower(strings.TrimSpace(opts.Browser))
	opts.Profile = strings.TrimSpace(opts.Profile)
	if opts.Browser == "" {
		opts.Browser = Auto
	}
	if !slices.Contains([]string{Auto, socket.Everyday, socket.Visible, socket.Headless, socket.None}, opts.Browser) {
		return socket.Host{}, fault.New(fault.BadInput, "%q is not a browser mode. Use auto, everyday, visible, headless or none.", opts.Browser)
	}
	hosts, err := socket.Discover(opts.Home)
	if err != nil {
		return socket.Host{}, fault.New(fault.NoBrowser, "Cannot look for running browsers: %v. Check %s.", err, home.Variable)
	}
	if opts.Profile != "" {
		return connectLabelled(ctx, opts, hosts)
	}
	switch opts.Browser {
	case socket.None:
		return standalone(ctx, opts)
	case socket.Visible, socket.Headless:
		return managed(ctx, opts, persistent)
	}

	switch profiles := everydayProfiles(opts.Home, hosts); {
	case len(profiles) > 1:
		return socket.Host{}, fault.New(fault.Ambiguous,
			`Several browser profiles have tabwire: %s. Choose one with --profile LABEL, or set "profile" in %s.`, describe(profiles), opts.Home.Config())
	case len(profiles) == 0 && opts.Browser == socket.Everyday:
		return socket.Host{}, brokenHop(ctx, opts.Home)
	case len(profiles) == 1 && (opts.Browser == socket.Everyday || profiles[0].reachable()):
		return profiles[0].connect(ctx, opts)
	case len(profiles) == 1:
		opts.notify("The profile %q is closed and cannot be started from here, so its logins are not in use.", profiles[0].Label)
	}
	return embedded(ctx, opts, hosts)
}

// embedded is what auto falls back on.
func embedded(ctx context.Context, opts Options, hosts []socket.Host) (socket.Host, error) {
	if at := slices.IndexFunc(hosts, serves(persistent)); at >= 0 {
		return hosts[at], nil
	}
	if opts.Executable == "" && defaultExecutable() == "" {
		opts.notify("No Chrome or Chromium that tabwire can start was found, so pages are read over plain HTTP.")
		return standalone(ctx, opts)
	}
	return managed(ctx, opts, persistent)
}

func connectLabelled(ctx context.Context, opts Options, hosts []socket.Host) (socket.Host, error) {
	all := everydayProfiles(opts.Home, hosts)
	for _, host := range hosts {
		if host.Kind != socket.Everyday {
			all = append(all, profile{Host: host})
		}
	}
	named := slices.DeleteFunc(slices.Clone(all), func(p profile) bool {
		return !strings.EqualFold(p.Label, opts.Profile) && p.ID != opts.Profile
	})
	switch {
	case len(named) > 1:
		return socket.Host{}, fault.New(fault.Ambiguous,
			"%d profiles are labelled %q. Rename one in tabwire's toolbar popup.", len(named), opts.Profile)
	case len(named) == 1 && opts.Browser != Auto && opts.Browser != named[0].Kind:
		return socket.Host{}, fault.New(fault.BadInput,
			"The profile %q is served by the %s browser, not the %s one. Drop either the profile or the browser mode.", opts.Profile, named[0].Kind, opts.Browser)
	case len(named) == 1:
		return named[0].connect(ctx, opts)
	case strings.EqualFold(opts.Profile, persistent) && opts.Browser != socket.Everyday && opts.Browser != socket.None:
		return managed(ctx, opts, persistent)
	case strings.EqualFold(opts.Profile, socket.None) && (opts.Browser == Auto || opts.Browser == socket.None):
		return standalone(ctx, opts)
	case len(all) == 0:
		return socket.Host{}, fault.New(fault.NotFound,
			"No profile is labelled %q, and none has connected. `tabwire doctor` says why.", opts.Profile)
	default:
		return socket.Host{}, fault.New(fault.NotFound, "No profile is labelled %q. Choose from: %s.", opts.Profile, describe(all))
	}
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
