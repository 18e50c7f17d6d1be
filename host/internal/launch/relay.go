package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

// relayWait covers a link that is being made again.
const relayWait = 3 * time.Second

// relayMark outlasts a link that drops. Without it, an agent would go on in a browser of this machine, without the user's logins.
func relayMark(dir home.Dir) string { return filepath.Join(dir.Run(), "relay.json") }

type relayRecord struct {
	Format int    `json:"format"`
	Label  string `json:"label"`
}

// NoteRelay records that this machine's agents use a browser on another.
func NoteRelay(dir home.Dir, label string) error {
	return home.WriteJSON(relayMark(dir), relayRecord{1, label})
}

// ForgetRelay returns this machine's agents to its own browsers, once the link has ended.
func ForgetRelay(dir home.Dir) { _ = os.Remove(relayMark(dir)) }

// UsesRelay reports whether this machine's agents use a browser on another, and the label of its profile.
func UsesRelay(dir home.Dir) (label string, uses bool) {
	var record relayRecord
	err := home.ReadJSON(relayMark(dir), &record)
	return record.Label, err == nil
}

// relayed returns the relay's host where the browser is on another machine. isFar is false where it is not.
func relayed(ctx context.Context, opts Options) (host socket.Host, isFar bool, err error) {
	if program := windowsProgram(); program != "" {
		host, err = startOnce(ctx, opts.Home, "relay", socket.Host.IsRelay, func() (*exec.Cmd, error) {
			opts.notify("Using the browser in Windows, through %s.", program)
			return self(opts.Home, "relay", "--through", program)
		})
		if isStartFailure(err) {
			err = fault.New(fault.NoBrowser, "The link to Windows %v. Run `tabwire doctor` there, or use --browser headless for a browser in WSL.", err)
		}
		return host, true, err
	}
	label, uses := UsesRelay(opts.Home)
	if !uses {
		return host, false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, relayWait)
	defer cancel()
	if host, err = await(ctx, opts.Home, socket.Host.IsRelay); err != nil {
		err = fault.New(fault.NoBrowser, "The link to the browser's machine (profile %q) is down. While `tabwire forward` runs there, it connects again by itself. "+
			"To use this machine's own browser from now on, run `tabwire stop` here.", label)
	}
	return host, true, err
}

// windowsProgram returns, under WSL, the tabwire that is installed in Windows.
func windowsProgram() string {
	if os.Getenv("WSL_DISTRO_NAME") == "" && !exists("/proc/sys/fs/binfmt_misc/WSLInterop") {
		return ""
	}
	if program, err := exec.LookPath("tabwire.exe"); err == nil {
		return program
	}
	// WSL has Windows' PATH, which holds the user's own WindowsApps folder and so tells their home.
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		program := filepath.Join(folder, "..", "..", "..", "..", ".tabwire", "bin", "tabwire.exe")
		if filepath.Base(folder) == "WindowsApps" && exists(program) {
			return program
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
