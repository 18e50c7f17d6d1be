package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// startWait outlasts the extension's 30-second alarm, the slowest way in which a worker comes to connect.
const startWait = 45 * time.Second

// startFailure completes a sentence about the thing that was started.
type startFailure string

func (f startFailure) Error() string { return string(f) }

const errSlow startFailure = "did not connect in time"

func isStartFailure(err error) bool {
	_, ok := errors.AsType[startFailure](err)
	return ok
}

// startOnce runs the prepared command, detached, and waits for its host. Of several clients that ask at once, one starts it.
// A nil command means that the host is already on its way.
func startOnce(ctx context.Context, dir home.Dir, name string, isHost func(socket.Host) bool, prepare func() (*exec.Cmd, error)) (socket.Host, error) {
	if host, found := running(dir, isHost); found {
		return host, nil
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, startWait, errSlow)
	defer cancel()

	if err := os.MkdirAll(dir.Run(), 0o700); err != nil {
		return socket.Host{}, fault.New(fault.NoBrowser, "Cannot keep state: %v. Set %s to a folder that you can write to.", err, home.Variable)
	}
	turn := flock.New(startLock(dir, name))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, pollInterval); err != nil {
		return socket.Host{}, cmp.Or(context.Cause(ctx), err)
	}
	if host, found := running(dir, isHost); found {
		return host, nil
	}

	command, err := prepare()
	if err != nil {
		return socket.Host{}, err
	}
	if command != nil {
		output := startLog(dir, name)
		if err := startDetached(command, output, name == socket.Everyday); err != nil {
			return socket.Host{}, startFailure(fmt.Sprintf("did not start (%v)", err))
		}
		go func() {
			// The user's own browser may exit cleanly after handing over to another of its processes.
			if err := command.Wait(); err != nil || name != socket.Everyday {
				fail(startFailure(fmt.Sprintf("stopped at once (%s)", cmp.Or(lastWords(output), command.ProcessState.String()))))
			}
		}()
	}
	return await(ctx, dir, isHost)
}

func startLock(dir home.Dir, name string) string { return filepath.Join(dir.Run(), name+".start.lock") }

// startLog holds the output of the latest start only.
func startLog(dir home.Dir, name string) string {
	return filepath.Join(dir.Logs(), "start-"+name+".log")
}

// startDetached lets the command outlive this process, holding neither its terminal nor its pipes nor its working folder.
func startDetached(command *exec.Cmd, logPath string, mustOutlive bool) error {
	command.Dir = filepath.VolumeName(command.Path) + string(filepath.Separator)
	// A managed browser's host may be the starter, and the user's own browser must not take itself for a managed one.
	command.Env = slices.DeleteFunc(command.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == KindVariable || name == socket.ManagedVariable
	})
	if err := detach(command, mustOutlive); err != nil {
		return err
	}
	// A log that cannot be written is no reason not to start.
	_ = os.MkdirAll(filepath.Dir(logPath), 0o700)
	if log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		defer log.Close()
		command.Stdout, command.Stderr = log, log
	}
	return command.Start()
}

// dbusNoise is what Chromium prints by the dozen, harmlessly, on a machine with no desktop.
var dbusNoise = lazy.Regexp(`(?m)^.*:ERROR:dbus/.*$`)

// lastWords returns the end of a log as one line.
func lastWords(logPath string) string {
	const limit = 600
	log, _ := os.ReadFile(logPath)
	log = dbusNoise.ReplaceAll(log, nil)
	return text.OneLine(strings.ToValidUTF8(string(log[max(0, len(log)-limit):]), ""))
}

// self prepares a run of this program on the given home.
func self(dir home.Dir, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), home.Variable+"="+string(dir))
	return command, nil
}

func isStandalone(h socket.Host) bool { return h.Kind == socket.None }

// standalone returns the host that has no browser.
func standalone(ctx context.Context, opts Options) (socket.Host, error) {
	host, err := startOnce(ctx, opts.Home, socket.None, isStandalone, func() (*exec.Cmd, error) { return self(opts.Home, "serve") })
	if isStartFailure(err) {
		err = fault.New(fault.NoBrowser, "The plain HTTP host %v. See %s.", err, opts.Home.Logs())
	}
	return host, err
}
