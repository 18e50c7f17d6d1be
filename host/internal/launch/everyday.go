package launch

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
	"tabwire/install"
)

// reconnectWait covers the gap between a host's exit and the extension's starting the next, with a reload in between.
const reconnectWait = 10 * time.Second

// profile is a profile that a client could mean. It has a Socket while its host runs, and a place on disk otherwise.
type profile struct {
	socket.Host
	place install.Profile
	// isUnseen means that its browser's folder cannot be read, so that its place is not known.
	isUnseen bool
}

// everydayProfiles counts closed profiles too: which one happens to be open must not decide whose account an agent uses.
func everydayProfiles(dir home.Dir, hosts []socket.Host) []profile {
	var profiles []profile
	for _, host := range hosts {
		if host.Kind == socket.Everyday {
			profiles = append(profiles, profile{Host: host})
		}
	}
	known, _ := socket.Known(dir)
	closed := slices.DeleteFunc(known, func(k socket.Profile) bool {
		return slices.ContainsFunc(hosts, func(h socket.Host) bool { return h.ID == k.ID })
	})
	if len(closed) == 0 {
		return profiles
	}
	places := install.Profiles(dir)
	_, someAreUnseen := install.Unreadable(dir)
	for _, k := range closed {
		host := socket.Host{ID: k.ID, Label: k.Label, Kind: socket.Everyday, Browser: k.Browser}
		// One that is nowhere on disk has had the extension removed.
		if at := slices.IndexFunc(places, func(p install.Profile) bool { return p.HasID(k.ID) }); at >= 0 {
			profiles = append(profiles, profile{Host: host, place: places[at]})
		} else if someAreUnseen {
			profiles = append(profiles, profile{Host: host, isUnseen: true})
		}
	}
	return profiles
}

// Closed returns the labels of the everyday profiles that have the extension but no host just now.
func Closed(dir home.Dir) []string {
	hosts, _ := socket.Discover(dir)
	labels := []string{}
	for _, p := range everydayProfiles(dir, hosts) {
		if p.Socket == "" {
			labels = append(labels, p.Label)
		}
	}
	return labels
}

// AwaitEveryday waits until some everyday profile is connected.
func AwaitEveryday(ctx context.Context, dir home.Dir) (socket.Host, error) {
	return await(ctx, dir, func(h socket.Host) bool { return h.Kind == socket.Everyday })
}

func describe(profiles []profile) string {
	var names []string
	for _, p := range profiles {
		if p.Socket == "" {
			names = append(names, fmt.Sprintf("%q (closed)", p.Label))
		} else {
			names = append(names, fmt.Sprintf("%q", p.Label))
		}
	}
	return strings.Join(names, ", ")
}

// executable falls back on the brand for a custom user data folder, which belongs to no browser in particular.
func (p profile) executable() string {
	if !p.place.Browser.Custom || p.place.Browser.Firefox {
		return p.place.Browser.Executable
	}
	for _, browser := range install.Browsers() {
		if browser.Name == p.Browser && browser.Executable != "" {
			return browser.Executable
		}
	}
	return ""
}

func (p profile) reachable() bool {
	return p.Socket != "" || p.isUnseen || p.place.Browser.Running() || hasDisplay() && p.executable() != ""
}

func (p profile) connect(ctx context.Context, opts Options) (socket.Host, error) {
	if p.Socket != "" {
		return p.Host, nil
	}
	isHost := func(h socket.Host) bool { return h.ID == p.ID }
	if p.isUnseen {
		ctx, cancel := context.WithTimeout(ctx, hostRestartWait)
		defer cancel()
		if host, err := await(ctx, opts.Home, isHost); err == nil {
			return host, nil
		}
		return socket.Host{}, fault.New(fault.NoBrowser, "The profile %q is not connected, and tabwire may not read the browser's folder to start it. "+
			"Open it, or use --browser headless to go without its logins. If it no longer has the extension, take it out of %s.", p.Label, opts.Home.Known())
	}
	if p.place.Browser.Running() {
		// Starting it again would only open a window in the user's face.
		ctx, cancel := context.WithTimeoutCause(ctx, reconnectWait, errSlow)
		defer cancel()
		host, err := await(ctx, opts.Home, isHost)
		return host, p.explain(ctx, opts.Home, err)
	}
	if opts.Browser != Auto || !p.reachable() {
		return socket.Host{}, fault.New(fault.NoBrowser, "The browser with the profile %q is not running. Start it.", p.Label)
	}
	host, err := startOnce(ctx, opts.Home, socket.Everyday, isHost, func() (*exec.Cmd, error) {
		opts.notify("Starting your browser with the profile %q.", p.Label)
		if p.place.Browser.Firefox {
			return exec.Command(p.executable(), "--profile", p.place.Browser.DataDir), nil
		}
		args := []string{"--profile-directory=" + p.place.Folder}
		if p.place.Browser.Custom {
			args = append(args, "--user-data-dir="+p.place.Browser.DataDir)
		}
		return exec.Command(p.executable(), args...), nil
	})
	return host, p.explain(ctx, opts.Home, err)
}

func (p profile) explain(ctx context.Context, dir home.Dir, err error) error {
	if !isStartFailure(err) {
		return err
	}
	if check, found := firstProblem(context.WithoutCancel(ctx), dir); found {
		return fault.New(fault.NoBrowser, "The profile %q %v. %s", p.Label, err, check)
	}
	return fault.New(fault.NoBrowser, "The profile %q %v. Open a window of it, or run `tabwire doctor`.", p.Label, err)
}

// brokenHop says why no everyday browser is there.
func brokenHop(ctx context.Context, dir home.Dir) error {
	check, found := firstProblem(ctx, dir)
	if !found {
		return fault.New(fault.NoBrowser, "Your everyday browser is not connected. Run `tabwire doctor`.")
	}
	return fault.New(fault.NoBrowser, "Your everyday browser is not connected. %s", check)
}

func firstProblem(ctx context.Context, dir home.Dir) (install.Check, bool) {
	checks := install.Diagnose(ctx, dir)
	at := slices.IndexFunc(checks, func(c install.Check) bool { return c.Verdict == install.Fail })
	if at < 0 && install.Installed(dir) {
		return install.Check{}, false
	}
	return checks[max(at, 0)], true
}
