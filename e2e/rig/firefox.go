package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/install"
	"tabwire/webext"
)

// Firefox is set when the tests are to start Firefox wherever they would start Chromium, as in `make test-firefox`.
var Firefox = os.Getenv("TABWIRE_TEST_BROWSER") == "firefox"

// NotInFirefox ends a test there, with a reason that `make test-firefox` lists.
func NotInFirefox(t testing.TB, reason string) {
	t.Helper()
	if !Firefox {
		return
	}
	if list, err := os.OpenFile(os.Getenv("TABWIRE_TEST_LEFT_OUT"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintf(list, "%s: %s\n", t.Name(), reason)
		list.Close()
	}
	t.Skip("not in Firefox: " + reason)
}

// endIfRefusedByFirefox lets a test that reads, and then drives a page, run as far as Firefox can go.
func endIfRefusedByFirefox(t testing.TB, args []string, printed string) {
	t.Helper()
	if Firefox && args[0] == "browser" && strings.Contains(printed, "no trusted input") {
		NotInFirefox(t, "run only up to its first step in a driven tab, for which Firefox has no trusted input")
	}
}

// prepareFirefox makes a profile that stays on loopback. No preference lifts the throttling of background tabs.
func (c *Chrome) prepareFirefox() (err error) {
	if c.proxy, err = newProxy(c.Web); err != nil {
		return err
	}
	preferences := install.FirefoxPreferences(map[string]any{
		"network.proxy.type": 1, "network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": c.proxy.port(),
		"network.proxy.no_proxies_on": UnknownHost, "network.proxy.failover_direct": false,
		"network.dns.disabled": true, "network.trr.mode": 5, "network.http.http3.enable": false,
		"marionette.port": 0, "remote.prefs.recommended": false,
		"devtools.console.stdout.content": true,
	})
	return errors.Join(os.MkdirAll(filepath.Join(c.Profile, "extensions"), 0o700), os.WriteFile(filepath.Join(c.Profile, "user.js"), []byte(preferences), 0o600))
}

// launchFirefox shows what Firefox and the add-on print if TABWIRE_TEST_LOG is set.
func (c *Chrome) launchFirefox() error {
	addOn := filepath.Join(c.Profile, "extensions", webext.FirefoxID+".xpi")
	if err := os.Link(home.Dir(c.Home).AddOn(), addOn); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	portFile := filepath.Join(c.Profile, "MarionetteActivePort")
	_ = os.Remove(portFile) // an earlier run's
	process := exec.Command("firefox-esr", "--no-remote", "--profile", c.Profile, "--marionette", "--remote-allow-system-access")
	if c.options.Display == "" {
		process.Args = append(process.Args, "--headless")
	}
	process.Env = c.With("DISPLAY="+c.options.Display, install.FirefoxQuiet).Env
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Getenv("TABWIRE_TEST_LOG") != "" {
		process.Stdout, process.Stderr = os.Stderr, os.Stderr
	}
	before := len(c.Hosts())
	if err := process.Start(); err != nil {
		return fmt.Errorf("cannot start firefox-esr: %w", err)
	}
	c.process = process
	var port int
	if !poll(func() bool {
		text, _ := os.ReadFile(portFile)
		port, _ = strconv.Atoi(string(text))
		return port != 0
	}) {
		return errors.New("firefox-esr did not start")
	}
	remote, err := dialMarionette(port)
	if err != nil {
		return err
	}
	c.DevTools = &DevTools{firefox: remote}
	if err := c.Send("", "Firefox.trust", map[string]any{"certificate": c.proxy.authority.Raw}, nil); err != nil {
		return err
	}
	if !poll(func() bool { return len(c.Hosts()) > before }) {
		return errors.New("the add-on did not connect")
	}
	return nil
}
