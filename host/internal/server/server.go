// Package server is the host: it serves socket clients and relays to the extension.
package server

import (
	"context"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/tools"
	"tabwire/webext"
)

const (
	handshakeTimeout = 10 * time.Second
	reloadWait       = 2 * time.Second
	// idleExit is how long a host with no browser stays after its last call, which is as long as it caches a page.
	idleExit = 5 * time.Minute
)

type server struct {
	services *tools.Services
	listener *socket.Listener
	hello    *wire.Hello
	// extension is nil on a host with no browser.
	extension *wire.Peer
	profile   *wire.ExtensionHello
	// mismatch is why the extension cannot be used. Clients are told, since nobody reads a native host's errors.
	mismatch error
	activity *activity
	brake    brake
	stop     context.CancelFunc
}

// RunNative is the host that Chrome starts. It returns when Chrome closes stdin.
func RunNative(ctx context.Context, dir home.Dir, kind string, stdin io.ReadCloser, stdout io.Writer) error {
	ctx, s := newServer(ctx, dir, kind)
	defer s.stop()
	s.extension = wire.NewPeer(struct {
		io.ReadCloser
		io.Writer
	}{stdin, stdout})
	defer s.extension.Close()
	s.extension.WatchForSilence()

	greeting, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	hello, err := s.extension.Handshake(greeting, s.hello)
	if hello == nil {
		return err
	}
	s.mismatch = err
	profile := hello.GetExtension()
	s.profile = profile
	s.brake.set(profile.GetStopped())
	listening := make(chan struct{})
	go func() {
		defer s.stop()
		err := s.extension.Serve(func(ctx context.Context, request *wire.Request) (*wire.Response, error) {
			select {
			case <-listening:
				return s.answerExtension(ctx, request)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
		if err != nil {
			slog.Error("the link to the extension failed", "error", err)
		}
	}()
	if build := profile.GetBuild(); build != webext.Build() && build != wire.StoreBuild {
		// The extension is about to reload itself, which would cut off the first client's call.
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(reloadWait):
		}
	}
	host := socket.Host{ID: profile.GetProfileId(), Label: profile.GetLabel(), Kind: kind, Browser: profile.GetBrowser()}
	if s.listener, err = socket.Listen(dir, host); err != nil {
		return err
	}
	close(listening)
	s.endWhenAbandoned(ctx, s.listener.Host())
	s.serveClients(ctx)
	return nil
}

// RunStandalone is the host with no browser. It returns when it has been idle for a while.
func RunStandalone(ctx context.Context, dir home.Dir) (err error) {
	ctx, s := newServer(ctx, dir, socket.None)
	defer s.stop()
	if s.listener, err = socket.Listen(dir, socket.Host{ID: socket.None, Kind: socket.None}); err != nil {
		return err
	}
	s.activity.whenIdle(idleExit, s.stop)
	s.serveClients(ctx)
	return nil
}

func newServer(ctx context.Context, dir home.Dir, kind string) (context.Context, *server) {
	logTo(dir)
	ctx, stop := context.WithCancel(ctx)
	executable, _ := os.Executable() // only for messages
	host := &wire.HostHello{Executable: executable, Kind: kind, ExtensionBuild: webext.Build()}
	return ctx, &server{
		services: tools.NewServices(dir),
		hello:    &wire.Hello{Protocol: wire.Protocol, Version: wire.Version, Role: &wire.Hello_Host{Host: host}},
		activity: newActivity(),
		stop:     stop,
	}
}

// serveClients returns when ctx has ended. The socket is gone before any client is hung up on, so a retry never finds it.
func (s *server) serveClients(ctx context.Context) {
	connections, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		s.listener.Close()
		hangUp()
	})
	var clients sync.WaitGroup
	for ctx.Err() == nil {
		conn, err := s.listener.Accept()
		if err == nil {
			clients.Go(func() { s.serveClient(connections, conn) })
		} else if ctx.Err() == nil {
			slog.Error("cannot accept a client", "error", err)
			time.Sleep(100 * time.Millisecond) // out of file descriptors, most likely
		}
	}
	<-connections.Done()
	clients.Wait()
}
