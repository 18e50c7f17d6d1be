package launch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/install"
)

const (
	// KindVariable tells a host, through its browser's environment, that the browser is visible or headless.
	KindVariable = "TABWIRE_MANAGED"

	browserLockSuffix = ".browser.lock"
	// closeWait is how long a browser gets to save its cookies before it is killed.
	closeWait = 10 * time.Second
)

// supervisorRecord is current only while the browser lock is held.
type supervisorRecord struct {
	PID       int    `json:"pid"`
	Kind      string `json:"kind"`
	UserAgent string `json:"userAgent,omitempty"`
}

func browserLock(dir home.Dir, name string) string {
	return filepath.Join(dir.Run(), name+browserLockSuffix)
}

func supervisorFile(dir home.Dir, name string) string {
	return filepath.Join(dir.Run(), name+".browser.json")
}

// Supervise runs a managed browser until it quits or this process is told to end, and then tidies up after it.
// It is a process of its own because clients come and go, while a browser lives only as long as its DevTools pipe is held.
func Supervise(ctx context.Context, dir home.Dir, name, kind, program, userAgent string) error {
	if !lasts(name) && !strings.HasPrefix(name, socket.FreshPrefix) || name != filepath.Base(name) || strings.Contains(name, ".") {
		return fmt.Errorf("%q is not the name of a managed profile", name)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	lock := flock.New(browserLock(dir, name))
	defer lock.Close()
	waiting, cancel := context.WithTimeout(ctx, time.Second) // Others probe the lock for an instant.
	defer cancel()
	if _, err := lock.TryLockContext(waiting, pollInterval); err != nil {
		return fmt.Errorf("the profile %s is in use: %w", name, err)
	}
	defer tidy(dir, name)
	if err := home.WriteJSON(supervisorFile(dir, name), supervisorRecord{PID: os.Getpid(), Kind: kind, UserAgent: userAgent}); err != nil {
		return err
	}
	if err := prepareProfile(dir, dataDir(dir, name)); err != nil {
		return err
	}

	browser := exec.CommandContext(ctx, program, arguments(dataDir(dir, name), kind, runtime.GOOS)...)
	if userAgent != "" {
		browser.Args = append(browser.Args, "--user-agent="+userAgent)
	}
	if strings.HasPrefix(name, namedPrefix) {
		// Chrome keeps the cookies that have no expiry only for a restored session. Without its tabs, that is all that is restored.
		_ = os.RemoveAll(filepath.Join(dataDir(dir, name), "Default", "Sessions"))
		browser.Args = append(browser.Args, "--restore-last-session")
	}
	browser.Env = append(os.Environ(), home.Variable+"="+string(dir), KindVariable+"="+kind, socket.ManagedVariable+"="+name)
	browser.Stdout, browser.Stderr = os.Stdout, os.Stderr
	browser.Cancel = func() error { return terminate(browser.Process) }
	browser.WaitDelay = closeWait
	browser.SysProcAttr = tied()
	// Linux ties the browser to the thread that started it, not to the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var err error
	switch {
	case install.IsFirefox(program):
		err = runFirefox(browser, dir, name, kind)
	case takesLoadExtension(program) && !strings.Contains(dir.Extension(), ","):
		browser.Args = append(browser.Args, "--load-extension="+dir.Extension())
		err = browser.Run()
	default:
		err = runWithPipe(browser, dir.Extension())
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	if !lasts(name) {
		_ = os.Remove(startLog(dir, name))
	}
	return nil
}

// takesLoadExtension is true of builds known to honour --load-extension, a comma-separated list. Google Chrome has ignored it since 137.
// The flag is preferred where it works: under a DevTools pipe, pages see navigator.webdriver.
func takesLoadExtension(program string) bool {
	name := strings.ToLower(filepath.Base(program))
	return runtime.GOOS != "windows" && (strings.Contains(name, "chromium") || strings.Contains(name, "for testing"))
}

func arguments(dataDir, kind, system string) []string {
	args := []string{
		"--user-data-dir=" + dataDir, "--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble",
		"--silent-debugger-extension-api", "--window-size=1280,900", "--log-level=2",
		// The profile must open alike on a desktop and over SSH, where a keyring would be locked or would prompt unseen.
		"--password-store=basic",
	}
	if kind == socket.Headless {
		args = append(args, "--headless", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	}
	if system == "windows" {
		args = append(args, "--do-not-de-elevate") // An elevated Chrome would start itself again, and lose the pipe.
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise.
	}
	return append(args, "about:blank")
}

func prepareProfile(dir home.Dir, dataDir string) error {
	if err := install.Prepare(dir, dataDir); err != nil {
		return err
	}
	preferences := filepath.Join(dataDir, "Default", "Preferences")
	if _, err := os.Stat(preferences); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Outside developer mode, an extension that reloads itself after an upgrade stays disabled.
	return home.WriteJSON(preferences, map[string]any{"extensions": map[string]any{"ui": map[string]any{"developer_mode": true}}})
}

func tidy(dir home.Dir, name string) {
	_ = os.Remove(supervisorFile(dir, name))
	if lasts(name) {
		return
	}
	// The browser's helper processes may write for a moment after it has gone.
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = poll(ctx, func() bool {
		_, found := running(dir, serves(name))
		return !found && os.RemoveAll(dataDir(dir, name)) == nil
	})
	// A session may use the name again, so the browser lock goes last: once it is free, nothing more is deleted.
	for _, path := range []string{startLock(dir, name), browserLock(dir, name)} {
		_ = os.Remove(path)
	}
}
