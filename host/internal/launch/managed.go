package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
	"tabwire/install"
)

const (
	// persistent names the usual managed profile, and namedPrefix starts the name of one that an agent has asked to keep.
	// Any other is thrown away when its browser ends.
	persistent  = "managed"
	namedPrefix = "named-"
)

func lasts(name string) bool { return name == persistent || strings.HasPrefix(name, namedPrefix) }

func dataDir(dir home.Dir, name string) string {
	if given, isNamed := strings.CutPrefix(name, namedPrefix); isNamed {
		return filepath.Join(dir.Named(), given)
	}
	if name == persistent {
		return dir.Profile()
	}
	return filepath.Join(dir.Fresh(), name)
}

func serves(name string) func(socket.Host) bool {
	return func(h socket.Host) bool { return h.Managed == name }
}

// Fresh starts a managed browser on a new, empty profile. End it with the host's Managed name, which deletes the profile.
// It is visible only if opts.Browser says so.
func Fresh(ctx context.Context, opts Options) (socket.Host, error) {
	return fresh(ctx, opts, socket.FreshPrefix+strings.ToLower(rand.Text()[:8]))
}

func fresh(ctx context.Context, opts Options, name string) (socket.Host, error) {
	if opts.Browser != socket.Visible {
		opts.Browser = socket.Headless
	}
	host, err := managed(ctx, opts, name)
	if err != nil {
		err = errors.Join(err, End(context.WithoutCancel(ctx), opts.Home, name))
	}
	return host, err
}

func managed(ctx context.Context, opts Options, name string) (socket.Host, error) {
	host, err := startOnce(ctx, opts.Home, name, serves(name), func() (*exec.Cmd, error) {
		if stillRuns(ctx, opts.Home, name) {
			return nil, nil
		}
		return supervisor(opts, name)
	})
	switch {
	case isStartFailure(err):
		// Left running, a browser with no host would hold the profile and fail every later call too.
		_ = End(context.WithoutCancel(ctx), opts.Home, name)
		return host, fault.New(fault.NoBrowser, "The managed browser %v. See %s, or use --browser none.", err, startLog(opts.Home, name))
	case err == nil && opts.Browser == socket.Visible && host.Kind != socket.Visible:
		return socket.Host{}, fault.New(fault.NoBrowser,
			"The managed browser is already running headless, perhaps for another agent. Run `tabwire stop`, then ask for the visible one again.")
	}
	return host, err
}

// stillRuns tells a browser that is between two hosts from one that is on its way out, or is not there at all.
func stillRuns(ctx context.Context, dir home.Dir, name string) (alive bool) {
	ctx, cancel := context.WithTimeout(ctx, closeWait)
	defer cancel()
	_ = poll(ctx, func() bool {
		_, found := running(dir, serves(name))
		alive = socket.Held(browserLock(dir, name))
		return found || !alive
	})
	return alive
}

func supervisor(opts Options, name string) (*exec.Cmd, error) {
	kind := socket.Headless
	if opts.Browser != socket.Headless && hasDisplay() {
		kind = socket.Visible
	} else if opts.Browser == socket.Visible {
		return nil, fault.New(fault.NoBrowser, "There is no display to show a browser on. Use --browser headless.")
	}
	program, err := ManagedExecutable(opts.Executable)
	if err != nil {
		return nil, err
	}
	opts.notify("Starting %s (%s) on tabwire's own profile. `tabwire stop` ends it.", filepath.Base(program), kind)
	if os.Geteuid() == 0 && !install.IsFirefox(program) {
		opts.notify("As root, the browser can only run without its sandbox.")
	}
	return self(opts.Home, "supervise", "--user-agent="+opts.UserAgent, name, kind, program)
}

// ManagedExecutable returns the program that the managed browser would be: the configured one, else the first found.
func ManagedExecutable(configured string) (string, error) {
	if isAnyFirefox(configured) {
		if program := managedFirefox(); program != "" {
			return program, nil
		}
	}
	if configured == "" || isAnyFirefox(configured) {
		if program := defaultExecutable(); program != "" {
			return program, nil
		}
		return "", fault.New(fault.NoBrowser,
			"No Chrome, Chromium, Edge, Brave or Vivaldi was found outside Snap and Flatpak, nor a Firefox ESR, Developer Edition or Nightly from 153 on. Install one, or use --browser none.")
	}
	program := configured
	if strings.HasPrefix(program, "~") {
		program, _ = home.Expand(program)
	}
	if bundle, ok := strings.CutSuffix(filepath.Clean(program), ".app"); ok {
		program = filepath.Join(program, "Contents", "MacOS", bundledProgram(bundle))
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return "", fault.New(fault.NoBrowser, "The configured browser cannot be run: %v. Correct that setting, or remove it.", err)
	}
	if install.IsFirefox(program) {
		if err := checkFirefox(program); err != nil {
			return "", err
		}
	}
	return filepath.Abs(program)
}

func defaultExecutable() string {
	if program := defaultChromium(); program != "" {
		return program
	}
	return managedFirefox()
}

func defaultChromium() string {
	for _, browser := range install.Browsers() {
		// These two allow one instance only, whatever its user data folder.
		if browser.Executable != "" && !browser.Firefox && browser.Name != "Arc" && browser.Name != "Dia" {
			return browser.Executable
		}
	}
	return ""
}
