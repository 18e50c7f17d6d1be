package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/webext"
)

// Verdict grades a check.
type Verdict string

// Only Fail makes doctor exit with 1.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is the state of one hop.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix,omitempty"`
}

func (c Check) String() string { return strings.TrimSpace(c.Name + ": " + c.Detail + " " + c.Fix) }

const reinstall = "Run `tabwire install`."

// Installed reports whether Install has run for this home.
func Installed(dir home.Dir) bool { return exists(dir.Receipt()) }

// Diagnose follows the path from the everyday browser to a listening host, in the order in which it must be mended. It writes nothing.
func Diagnose(ctx context.Context, dir home.Dir) []Check {
	sys := thisSystem()
	if !Installed(dir) {
		checks := []Check{{"Installation", Warn, "tabwire is not installed in your everyday browser.", reinstall}}
		for _, browser := range sys.browsers() {
			if browser.Confined != "" {
				checks = append(checks, checkRegistration(dir, browser)...)
			}
		}
		return checks
	}
	program, current := checkProgram(ctx, dir)
	checks := []Check{program, checkFiles(dir, current)}
	profiles := Profiles(dir)
	checks = append(checks, checkBrowsers(dir, readReceipt(dir).browsers(sys), profiles)...)
	checks = append(checks, checkAddOns(dir, profiles)...)
	return append(checks, checkExtension(dir, profiles)...)
}

// checkProgram also reports whether the installed binary is the very one that is running.
func checkProgram(ctx context.Context, dir home.Dir) (check Check, current bool) {
	const name = "Program"
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, dir.Binary(), "--version")
	command.Env = []string{} // A browser may offer no more.
	output, err := command.Output()
	switch {
	case !exists(dir.Binary()):
		return Check{name, Fail, dir.Binary() + " is missing.", reinstall}, false
	case errors.Is(err, fs.ErrPermission):
		return Check{name, Fail, dir.Binary() + " is not executable.",
			reinstall + " If its disk is mounted noexec, set " + home.Variable + " to a folder on another."}, false
	case err != nil:
		return Check{name, Fail, fmt.Sprintf("%s does not run: %v.", dir.Binary(), err), reinstall}, false
	}
	if self, _ := os.Executable(); !sameContent(self, dir.Binary()) {
		return Check{name, Warn, fmt.Sprintf("Browsers start %s, which is another build than %s.", dir.Binary(), self),
			"Run `tabwire install` from the build that you want."}, false
	}
	return Check{name, OK, fmt.Sprintf("%s (%s)", dir.Binary(), strings.TrimSpace(string(output))), ""}, true
}

// checkFiles compares contents only when this binary is the installed one, since another build embeds other files.
func checkFiles(dir home.Dir, compare bool) Check {
	const name = "Extension files"
	if !exists(filepath.Join(dir.Extension(), "manifest.json")) {
		return Check{name, Fail, dir.Extension() + " holds no extension.", reinstall}
	}
	if want, err := readTree(webext.Files()); err == nil && compare {
		if changed := want.differences(dir.Extension()); len(changed) > 0 {
			return Check{name, Fail, fmt.Sprintf("%s differs from what was installed.", filepath.Join(dir.Extension(), changed[0])), reinstall}
		}
	}
	return Check{name, OK, dir.Extension(), ""}
}

// checkBrowsers lets a browser fail the run only if it is, or may be, the one in use.
func checkBrowsers(dir home.Dir, browsers []Browser, profiles []Profile) []Check {
	if len(browsers) == 0 {
		return []Check{{"Browser", Fail, noBrowserProblem, noBrowserFix}}
	}
	var checks []Check
	for _, browser := range browsers {
		unused := len(profiles) > 0 && !slices.ContainsFunc(profiles, func(p Profile) bool {
			return p.Browser.DataDir == browser.DataDir || p.Browser.Firefox && browser.isOpenFirefox()
		})
		for _, check := range checkRegistration(dir, browser) {
			if check.Verdict == Fail && unused {
				check.Verdict = Warn
			}
			checks = append(checks, check)
		}
	}
	return checks
}

func checkRegistration(dir home.Dir, browser Browser) []Check {
	name, fix := "Host manifest", reinstall
	if browser.Confined != "" {
		return []Check{{browser.Confined, Fail, confinedProblem(browser), confinedFix}}
	}
	if browser.Custom {
		fix = fmt.Sprintf("Run `tabwire install --user-data-dir %s`.", ShellWord(browser.DataDir))
	}
	var checks []Check
	for _, path := range browser.manifests(dir) {
		if problem := manifestProblem(dir, browser, path); problem != "" {
			checks = append(checks, Check{name, Fail, browser.Name + ": " + problem + ".", fix})
		} else {
			checks = append(checks, Check{name, OK, path, ""})
		}
	}
	return checks
}

func manifestProblem(dir home.Dir, browser Browser, path string) string {
	var m manifest
	switch err := home.ReadJSON(path, &m); {
	case browser.registry != "" && readRegistry(registryKey(browser.registry)) != path:
		return fmt.Sprintf(`the registry key HKCU\%s does not name %s`, registryKey(browser.registry), path)
	case errors.Is(err, fs.ErrNotExist):
		return path + " is missing"
	case err != nil:
		return err.Error()
	case m.Name != HostName || m.Type != "stdio":
		return fmt.Sprintf("%s does not describe the stdio host %s", path, HostName)
	case browser.Firefox && (!slices.Contains(m.AllowedExtensions, webext.FirefoxID) || m.AllowedOrigins != nil):
		return fmt.Sprintf("%s does not allow the add-on's id, %s, in the way that Firefox takes", path, webext.FirefoxID)
	case !browser.Firefox && slices.ContainsFunc(extensionOrigins(dir), func(origin string) bool { return !slices.Contains(m.AllowedOrigins, origin) }):
		return fmt.Sprintf("%s does not allow the extension's id, %s", path, strings.Join(extensionIDs(dir), " or "))
	case m.Path != dir.Binary():
		return fmt.Sprintf("%s starts %s instead of %s", path, m.Path, dir.Binary())
	}
	return ""
}

// LoadSteps tells the user how to add the extension, which a browser allows no program to do for them.
func LoadSteps(dir home.Dir) []string {
	return withFirefoxSteps(dir, addingSteps(dir))
}

// checkExtension explains, for each profile that has the extension, whether it has started a host and why not.
func checkExtension(dir home.Dir, profiles []Profile) []Check {
	const name = "Extension"
	hosts, err := socket.Discover(dir)
	if err != nil {
		return []Check{{name, Fail, err.Error(), "Make that folder yours and private (mode 700)."}}
	}
	hosts = slices.DeleteFunc(hosts, func(h socket.Host) bool { return h.Kind != socket.Everyday })
	if browser, isUnreadable := Unreadable(dir); isUnreadable && len(profiles) == 0 && len(hosts) == 0 {
		return []Check{{name, Fail, "No profile is connected, and " + browser.DataDir + " cannot be read to see why.",
			"Open your browser. If it is open, see that tabwire is on at chrome://extensions."}}
	}
	if len(profiles) == 0 && len(hosts) == 0 {
		return []Check{{name, Fail, "No browser profile has loaded the extension.", strings.Join(LoadSteps(dir), " ")}}
	}
	var checks []Check
	for _, profile := range profiles {
		where := filepath.Join(profile.Browser.DataDir, profile.Folder)
		check := Check{Name: name, Verdict: Warn}
		switch {
		case slices.ContainsFunc(hosts, func(h socket.Host) bool { return profile.HasID(h.ID) }):
			check.Verdict, check.Detail = OK, "Loaded in "+where
		case profile.Disabled() && profile.extension != "" && profile.extension != webext.ID:
			check.Detail, check.Fix = "It is turned off in "+where+".", "Turn tabwire on at chrome://extensions."
		case profile.Disabled():
			check.Detail = "It is turned off in " + where + "."
			check.Fix = `Turn on "Developer mode" and tabwire at chrome://extensions.`
			if profile.Browser.Firefox {
				check.Fix = "Turn tabwire on in about:addons. " + UnsignedEditions + " They need xpinstall.signatures.required set to false."
			}
		case !profile.Browser.Running():
			check.Detail, check.Fix = "The browser that uses "+where+" is not running.", "Start it."
		default:
			check.Detail = "The browser is running, but " + where + " has not started the host."
			check.Fix = "Open a window of that profile. If it has one, click tabwire's toolbar icon for the browser's own error, and see " + dir.Logs() + "."
		}
		if check.Verdict == Warn && len(hosts) == 0 {
			check.Verdict = Fail
		}
		checks = append(checks, check)
	}
	return checks
}

// DiagnosePi reports whether Pi loads exactly one tabwire package. It reports nothing where there is no sign of Pi.
func DiagnosePi(dir home.Dir) []Check {
	const name = "Pi"
	_, notOnPath := exec.LookPath("pi")
	switch copies := piCopies(); {
	case len(copies) == 1:
		return []Check{{name, OK, "Loads " + copies[0], ""}}
	case len(copies) > 1:
		return []Check{{name, Warn, "Pi loads tabwire more than once: " + strings.Join(copies, ", ") + ".", "Keep one; drop the others with `pi remove`."}}
	case notOnPath != nil && !exists(piSettings()):
		return nil
	case exists(dir.Pi()):
		return []Check{{name, Warn, piSettings() + " does not list tabwire.", fmt.Sprintf("Run `pi install %s`.", ShellWord(dir.Pi()))}}
	default:
		return []Check{{name, Warn, piSettings() + " does not list tabwire.", reinstall}}
	}
}
