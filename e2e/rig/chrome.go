package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
)

// Options change how Chromium starts.
type Options struct {
	// Display runs it with a window on that X display. Empty is headless.
	Display string
	// Extensions are the folders of more unpacked extensions.
	Extensions []string
	Flags      []string
}

// Chrome is a user's everyday browser with tabwire installed. No flag lifts the throttling of background tabs.
type Chrome struct {
	*CLI
	*Web
	*DevTools
	// Profile is the user data folder.
	Profile string
	options Options
	process *exec.Cmd
	proxy   *proxy
}

// Start installs tabwire into a fresh profile, and returns when the extension has connected. Close it when done.
func Start(options Options) (*Chrome, error) {
	cli, err := NewCLI("everyday")
	if err != nil {
		return nil, err
	}
	c := &Chrome{CLI: cli, Web: newWeb(), Profile: filepath.Join(cli.Dir, "profile"), options: options}
	if err = c.install(); err == nil {
		err = c.Launch()
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Own starts a browser for one test that would disturb the others.
func Own(t testing.TB, options Options) *Chrome {
	t.Helper()
	c, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

var shared struct {
	once   sync.Once
	chrome *Chrome
	err    error
}

// Shared returns the one browser of this test package, whose TestMain must be Main.
func Shared(t testing.TB) *Chrome {
	t.Helper()
	shared.once.Do(func() { shared.chrome, shared.err = Start(Options{}) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.chrome
}

// Main runs a package's tests and then closes its shared browser.
func Main(m *testing.M) {
	m.Run()
	if shared.chrome != nil {
		shared.chrome.Close()
	}
}

func (c *Chrome) install() error {
	// "Load unpacked" needs Developer mode, and without it a reload disables the extension.
	preferences := filepath.Join(c.Profile, "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(preferences), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(preferences, []byte(`{"extensions":{"ui":{"developer_mode":true}}}`), 0o600); err != nil {
		return err
	}
	if Firefox {
		if err := c.prepareFirefox(); err != nil {
			return err
		}
	}
	// Installing compiles the PDF reader, which takes seconds, so all browsers share one copy.
	compiled := Root("bin", "cache")
	if err := errors.Join(os.MkdirAll(compiled, 0o700), os.MkdirAll(c.Home, 0o700), os.Symlink(compiled, filepath.Join(c.Home, "cache"))); err != nil {
		return err
	}
	if out, err := c.Command(context.Background(), "install", "--user-data-dir", c.Profile, "--no-pi").CombinedOutput(); err != nil {
		return fmt.Errorf("tabwire install: %w\n%s", err, out)
	}
	return nil
}

// Launch starts the browser, also again after Quit, and waits for the extension to connect.
func (c *Chrome) Launch() error {
	if Firefox {
		return c.launchFirefox()
	}
	extensions := append([]string{filepath.Join(c.Home, "extension")}, c.options.Extensions...)
	flags := slices.Concat(c.Flags(), c.options.Flags, []string{
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		// Preloading the address bar's popups takes nearly half the CPU of a start.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		"--window-size=1280,800", "--remote-debugging-pipe",
		"--user-data-dir=" + c.Profile, "--load-extension=" + strings.Join(extensions, ","),
	})
	if c.options.Display == "" {
		flags = append(flags, "--headless")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	process := exec.Command("chromium", append(flags, "about:blank")...)
	process.Env = c.With("DISPLAY=" + c.options.Display).Env
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	before := len(c.Hosts())
	var err error
	if c.DevTools, err = startWithDevTools(process); err != nil {
		return fmt.Errorf("cannot start chromium: %w", err)
	}
	c.process = process
	if !poll(func() bool { return len(c.Hosts()) > before }) {
		return errors.New("the extension did not connect")
	}
	return nil
}

// Hosts returns the hosts of everyday profiles that are running.
func (c *Chrome) Hosts() []socket.Host {
	hosts, _ := socket.Discover(home.Dir(c.Home)) // none before the first has started
	return slices.DeleteFunc(hosts, func(host socket.Host) bool { return host.Kind != socket.Everyday })
}

// Quit ends the browser as closing its last window would.
func (c *Chrome) Quit() { c.end(syscall.SIGTERM) }

// Kill ends the browser as a crash would.
func (c *Chrome) Kill() { c.end(syscall.SIGKILL) }

func (c *Chrome) end(signal syscall.Signal) {
	if c.process == nil {
		return
	}
	group := -c.process.Process.Pid
	_ = syscall.Kill(group, signal)
	_ = c.process.Wait() // a signal is how it ends
	_ = syscall.Kill(group, syscall.SIGKILL)
	c.process = nil
}

// Close ends the browser and removes everything.
func (c *Chrome) Close() {
	c.Quit()
	if c.proxy != nil {
		c.proxy.close()
	}
	c.server.CloseClientConnections()
	c.server.Close()
	c.CLI.Close()
}
