package launch

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
)

// stopWait is a little more than a host allows for closing its tabs.
const stopWait = 7 * time.Second

// Running returns what there is to stop: every host, and every managed browser that has none just now.
func Running(dir home.Dir) ([]socket.Host, error) {
	hosts, err := socket.Discover(dir)
	entries, _ := os.ReadDir(dir.Run())
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), browserLockSuffix)
		var record supervisorRecord
		if isLock && !slices.ContainsFunc(hosts, serves(name)) && socket.Held(browserLock(dir, name)) {
			_ = home.ReadJSON(supervisorFile(dir, name), &record)
			hosts = append(hosts, socket.Host{Label: name, Kind: record.Kind, Managed: name})
		}
	}
	return hosts, err
}

// Stopped is what Stop did to one host.
type Stopped struct {
	socket.Host
	Sessions []SessionTabs `json:"sessions"`
	// LeftRunning is set for a managed browser that shows tabs in which the user has worked.
	LeftRunning bool `json:"leftRunning,omitempty"`
}

// SessionTabs counts what became of one agent session's tabs.
type SessionTabs struct {
	Session string `json:"session"`
	// Title names the agent and its folder, as the tab group does.
	Title  string `json:"title"`
	Closed uint32 `json:"closed"`
	Left   uint32 `json:"left"`
}

// Stop closes the agents' tabs, and then ends the host or, unless the user has work in it, the managed browser.
// A host that does not answer is ended all the same.
func Stop(ctx context.Context, dir home.Dir, host socket.Host) (Stopped, error) {
	ended, unanswered := closeTabs(ctx, host)
	if unanswered != nil && host.Kind == socket.Visible {
		return Stopped{Host: host}, fault.New(fault.OutcomeUnknown, "%s was left running, since it may hold the user's work and did not answer. Close its window. The cause: %v", host.Label, unanswered)
	}
	stopped := Stopped{Host: host, Sessions: []SessionTabs{}, LeftRunning: host.Kind == socket.Visible && ended.GetUsersWork()}
	for _, each := range ended.GetSessions() {
		tabs := SessionTabs{each.GetSession(), each.GetTitle(), each.GetClosed(), each.GetLeft()}
		if host.Managed != "" && !stopped.LeftRunning {
			tabs.Closed, tabs.Left = tabs.Closed+tabs.Left, 0 // kept tabs go with their browser
		}
		stopped.Sessions = append(stopped.Sessions, tabs)
	}
	if stopped.LeftRunning {
		return stopped, nil
	}
	err := halt(ctx, dir, host)
	// An everyday browser and its tabs outlast the host.
	if unanswered != nil && host.Kind == socket.Everyday {
		err = errors.Join(fault.New(fault.OutcomeUnknown, "The agents' tabs in %s may still be open. Run `tabwire stop` again, or close them by hand. The cause: %v", host.Label, unanswered), err)
	}
	return stopped, err
}

func closeTabs(ctx context.Context, host socket.Host) (*wire.EndedSessions, error) {
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	connection, err := client.Dial(ctx, host.Socket, &wire.ClientHello{Agent: "The command line"})
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	response, err := connection.Peer().Call(ctx, &wire.Request{Op: &wire.Request_Stop{Stop: &wire.Stop{TabsOnly: true}}})
	return response.GetEnded(), err
}

// halt ends a managed browser. Any other host closes its tabs and exits, and an everyday browser then starts a new one.
func halt(ctx context.Context, dir home.Dir, host socket.Host) error {
	if host.Managed != "" {
		return End(ctx, dir, host.Managed)
	}
	return retire(ctx, dir, host)
}

// StopAll stops everything that runs.
func StopAll(ctx context.Context, dir home.Dir) error {
	hosts, err := Running(dir)
	for _, host := range hosts {
		err = errors.Join(err, halt(ctx, dir, host))
	}
	forgetFresh(dir)
	return err
}

// Restart makes every host exit but leaves the browsers running, so that each starts the newly installed binary.
func Restart(ctx context.Context, dir home.Dir) error {
	hosts, err := socket.Discover(dir)
	for _, host := range hosts {
		err = errors.Join(err, retire(ctx, dir, host))
	}
	return err
}

// retire asks a host to exit, and kills one that is hung or speaks another protocol.
func retire(ctx context.Context, dir home.Dir, host socket.Host) error {
	gone := func() bool {
		_, found := running(dir, func(h socket.Host) bool { return h.PID == host.PID })
		return !found
	}
	// While the host is listed it holds its lock, so the pid is still its own.
	if askToStop(ctx, host) != nil && ctx.Err() == nil && !gone() {
		if process, err := os.FindProcess(host.PID); err == nil {
			_ = process.Kill()
		}
	}
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	if poll(ctx, gone) != nil {
		return fault.New(fault.Timeout, "The host of %q did not stop. End process %d by hand.", host.Label, host.PID)
	}
	return nil
}

func askToStop(ctx context.Context, host socket.Host) error {
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	connection, err := client.Dial(ctx, host.Socket, &wire.ClientHello{Agent: "The command line"})
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Stop(ctx)
}

// End closes the managed browser with this name, if it runs, and waits until it and its host have gone.
func End(ctx context.Context, dir home.Dir, name string) error {
	ctx, cancel := context.WithTimeout(ctx, closeWait+5*time.Second)
	defer cancel()
	asked := false
	err := poll(ctx, func() bool {
		if !socket.Held(browserLock(dir, name)) {
			_, found := running(dir, serves(name))
			return !found
		}
		var record supervisorRecord
		if !asked && home.ReadJSON(supervisorFile(dir, name), &record) == nil {
			if process, err := os.FindProcess(record.PID); err == nil {
				asked = terminate(process) == nil
			}
		}
		return false
	})
	if err != nil {
		return fault.New(fault.Timeout, "The managed browser %q did not close. Quit it by hand; it uses %s.", name, dataDir(dir, name))
	}
	return nil
}
