package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"tabwire/bridge/disk"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/catalogue"
	"tabwire/host/internal/client"
	"tabwire/host/internal/config"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
)

const (
	dialTimeout = 10 * time.Second
	dialTries   = 5
	dialPause   = 100 * time.Millisecond
	// oneCallGCPercent lets a process that makes one call end before its first collection, which is a sixth of its work.
	oneCallGCPercent = 400
)

func (a *app) hello() *wire.ClientHello {
	cwd, _ := os.Getwd() // a deleted folder has no project settings and no files
	env := config.Environment()
	// The host resolves the settings again, to start a throw-away browser, and the flag must count there too.
	if mode, err := launch.ParseMode(a.browser); a.browser != "" && err == nil {
		env["TABWIRE_BROWSER"] = mode
	}
	session, agent := defaultSession(cwd)
	return &wire.ClientHello{
		Session: cmp.Or(a.session, os.Getenv("TABWIRE_SESSION"), session), Agent: agent,
		Cwd: cwd, Env: env, Attended: terminalWidth(a.stderr) > 0,
	}
}

// ownDisk is the disk as the command line has it, with its caller's rights.
func (a *app) ownDisk() disk.Caller {
	user, _ := os.UserHomeDir() // with none, a path from ~ is refused
	return disk.Caller{CommandLine: true, Cwd: a.hello().GetCwd(), Home: user, State: a.home}
}

// settings returns this process's configuration, with the common flags applied.
func (a *app) settings() (*config.Config, error) {
	hello := a.hello()
	settings, err := config.Load(a.home, hello.GetCwd(), hello.GetEnv())
	if err != nil {
		return nil, err
	}
	if a.browser != "" && a.browser != launch.Auto && a.browser != socket.Everyday {
		settings.Profile = "" // the flag outranks a setting that names an everyday profile
	}
	settings.Browser, settings.Profile = cmp.Or(a.browser, settings.Browser), cmp.Or(a.profile, settings.Profile)
	return settings, nil
}

func (a *app) launchOptions() (launch.Options, error) {
	settings, err := a.settings()
	if err != nil {
		return launch.Options{}, err
	}
	// Pi puts the question and passes on the answer. Where nobody was asked, no browser is used.
	if settings.Browser == config.Ask {
		settings.Browser = socket.None
	}
	return launch.Options{
		Home: a.home, Browser: settings.Browser, Profile: settings.Profile, Executable: settings.Executable,
		Notify: func(message string) { fmt.Fprintln(a.stderr, "tabwire:", message) },
	}, nil
}

// connect reaches the host that the settings choose, starting it if need be.
func (a *app) connect(ctx context.Context, hello *wire.ClientHello) (*client.Client, error) {
	_, connection, err := a.reach(ctx, launch.Connect, hello, a.ownDisk())
	return connection, err
}

type finder func(context.Context, launch.Options) (socket.Host, error)

func (a *app) reach(ctx context.Context, find finder, hello *wire.ClientHello, files disk.Caller) (socket.Host, *client.Client, error) {
	options, err := a.launchOptions()
	if err != nil {
		return socket.Host{}, nil, err
	}
	return redial(ctx, find, options, func(ctx context.Context, path string) (*client.Client, error) {
		return client.DialWithFiles(ctx, path, hello, files)
	})
}

// redial looks again when a host does not answer: one that was just killed is still listed for a moment.
func redial(ctx context.Context, find finder, options launch.Options, dial func(context.Context, string) (*client.Client, error)) (socket.Host, *client.Client, error) {
	if err := client.CheckSandbox(ctx, options.Home); err != nil {
		return socket.Host{}, nil, err
	}
	for tries := 1; ; tries++ {
		host, err := find(ctx, options)
		if err != nil {
			return host, nil, err
		}
		dialing, cancel := context.WithTimeout(ctx, dialTimeout)
		connection, err := dial(dialing, host.Socket)
		isStuck := dialing.Err() != nil
		cancel()
		if !fault.Is(err, fault.NoBrowser) || isStuck || tries == dialTries {
			return host, connection, err
		}
		time.Sleep(dialPause)
	}
}

// callTool runs one tool, showing its progress.
func (a *app) callTool(ctx context.Context, name string, arguments map[string]any, keyOrder ...string) (*wire.ToolResult, error) {
	debug.SetGCPercent(oneCallGCPercent)
	tool, err := catalogue.Find(name)
	if err != nil {
		return nil, err
	}
	ctx, erase := a.showProgress(ctx)
	defer erase()
	call := client.Call{Tool: name, ReadOnly: tool.ReadOnly, Arguments: arguments, KeyOrder: keyOrder}
	return call.Run(ctx, func(ctx context.Context) (*client.Client, func(), error) {
		host, err := a.connect(ctx, a.hello())
		return host, host.Close, err
	})
}
