package launch

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
	"tabwire/install"
)

const (
	// anyFirefox, as the configured program, is whichever edition can be managed. With none, it is the usual browser.
	anyFirefox = "firefox"
	// oldestFirefox is the add-on's strict_min_version.
	oldestFirefox = 153
	versionWait   = 20 * time.Second
)

// firefoxVersion matches "153.9.0esr", Developer Edition's "154.0b3", Nightly's "155.0a1" and the release's "153.0.1".
var firefoxVersion = regexp.MustCompile(`(\d+)\.[\d.]+(esr|a\d|b\d)?`)

// checkFirefox says why the program cannot be a managed browser.
func checkFirefox(program string) error {
	ctx, cancel := context.WithTimeout(context.Background(), versionWait)
	defer cancel()
	output, _ := exec.CommandContext(ctx, program, "--version").Output() // one that will not say is given its chance
	const otherwise = "Set \"executable\" to one that will do, or install Chromium."
	version := firefoxVersion.FindStringSubmatch(string(output))
	if version == nil {
		return nil
	}
	if major, _ := strconv.Atoi(version[1]); major < oldestFirefox {
		return fault.New(fault.NoBrowser, "%s is Firefox %s, and tabwire needs %d or later. %s", program, version[0], oldestFirefox, otherwise)
	}
	if version[2] == "" {
		return fault.New(fault.NoBrowser, "%s is the ordinary Firefox %s. %s %s", program, version[0], install.UnsignedEditions, otherwise)
	}
	return nil
}

// managedFirefox returns the first edition that can be managed, or "".
func managedFirefox() string {
	for _, program := range install.FirefoxPrograms() {
		if checkFirefox(program) == nil {
			return program
		}
	}
	return ""
}

// DrivableExecutable returns the setting for a browser in which pages are to be operated, which rules Firefox out.
func DrivableExecutable(configured string) (string, error) {
	if configured != "" && !install.IsFirefox(configured) {
		return configured, nil
	}
	if program := defaultChromium(); program != "" {
		return program, nil
	}
	return "", fault.New(fault.NoBrowser,
		"A session's own browser must be Chrome, Chromium, Edge, Brave or Vivaldi, and none was found outside Snap and Flatpak. Ask the user to install one.")
}

// bundledProgram is the program's name within a macOS bundle.
func bundledProgram(bundle string) string {
	if install.IsFirefox(bundle) {
		return "firefox"
	}
	return filepath.Base(bundle)
}

// runFirefox turns the command for a managed browser into Firefox's, whose profile is a folder within Chromium's.
func runFirefox(browser *exec.Cmd, dir home.Dir, name, kind string) error {
	profile := filepath.Join(dataDir(dir, name), "firefox")
	if err := install.PrepareFirefox(dir, profile); err != nil {
		return err
	}
	defer func() {
		hosts, _ := socket.Discover(dir)
		if !slices.ContainsFunc(hosts, func(h socket.Host) bool { return h.Browser == "Firefox" && h.Managed != name }) {
			install.ReleaseFirefox(dir)
		}
	}()
	browser.Args = append(browser.Args[:1], "--no-remote", "--profile", profile)
	if kind == socket.Headless {
		browser.Args = append(browser.Args, "--headless")
	}
	if runtime.GOOS == "windows" {
		browser.Args = append(browser.Args, "--wait-for-browser") // or the launcher exits once it has started the browser
	} else {
		browser.Cancel = func() error { return browser.Process.Signal(syscall.SIGTERM) }
	}
	browser.Env = append(browser.Env, install.FirefoxQuiet)
	return browser.Run()
}

func isAnyFirefox(configured string) bool { return strings.EqualFold(configured, anyFirefox) }
