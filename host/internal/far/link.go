// Package far carries the protocol between the browser's machine and an agent's, over one command's standard streams.
//
// On the browser's side Forward stands for each far client before the host. On the agent's side Relay offers the usual socket.
package far

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/hashicorp/yamux"

	"tabwire/bridge/wire"
)

const (
	// greetingMark starts each side's first line. A login script may print other lines before it.
	greetingMark = "tabwire-link "
	linkFormat   = 1
	maxNoise     = 1 << 20
)

type greeting struct {
	Format   int    `json:"format"`
	Protocol uint32 `json:"protocol"`
	Version  string `json:"version"`
	// Label and Browser describe the profile, and come from the browser's side.
	Label   string `json:"label,omitempty"`
	Browser string `json:"browser,omitempty"`
}

// ErrNoGreeting means that the other side ended, or is not tabwire.
var ErrNoGreeting = errors.New("tabwire did not answer on the other side")

// ErrMismatch means that the two sides' versions cannot work together.
var ErrMismatch = errors.New("the two machines need the same version of tabwire")

type streams struct {
	io.Reader
	io.WriteCloser
}

// greet writes this side's first line.
func greet(conn io.Writer, ours greeting) {
	ours.Format, ours.Protocol, ours.Version = linkFormat, wire.Protocol, wire.Version
	line, _ := json.Marshal(ours)
	// If this fails the other side has gone, which reading finds out too.
	_, _ = fmt.Fprintf(conn, "\n%s%s\n", greetingMark, line)
}

// awaitGreeting reads the other side's first line, and returns the streams from there on.
func awaitGreeting(ctx context.Context, conn io.ReadWriteCloser) (theirs greeting, rest io.ReadWriteCloser, err error) {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	reader := bufio.NewReader(conn)
	for noise := 0; noise < maxNoise; {
		line, err := reader.ReadSlice('\n')
		if noise += len(line); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		text, isGreeting := strings.CutPrefix(string(line), greetingMark)
		switch {
		case !isGreeting || json.Unmarshal([]byte(text), &theirs) != nil:
		case strings.HasSuffix(text, "\r\n"):
			return theirs, nil, fmt.Errorf("%w: the command made a terminal, so leave out its -t", ErrNoGreeting)
		case theirs.Format != linkFormat || theirs.Protocol != wire.Protocol:
			return theirs, nil, fmt.Errorf("%w: this one has %s and the other %.20q", ErrMismatch, wire.Version, theirs.Version)
		default:
			return theirs, streams{reader, conn}, nil
		}
	}
	return theirs, nil, ErrNoGreeting
}

// muxSettings end a link whose network has gone silent within half a minute.
func muxSettings() *yamux.Config {
	settings := yamux.DefaultConfig()
	settings.KeepAliveInterval, settings.ConnectionWriteTimeout, settings.LogOutput = 5*time.Second, 20*time.Second, io.Discard
	return settings
}

// OwnStreams are this process's standard input and output.
func OwnStreams() io.ReadWriteCloser { return streams{os.Stdin, os.Stdout} }

// child is a running command's standard streams. Closing it ends the command.
type child struct {
	streams

	stop  context.CancelFunc
	ended chan struct{}
}

// Start runs a command, whose errors and questions go to this process's terminal.
func Start(ctx context.Context, words []string) (io.ReadWriteCloser, error) {
	ctx, stop := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	// The end of its input lets the other side tidy up, which it would not if killed at once.
	command.Stderr, command.WaitDelay = os.Stderr, 2*time.Second
	command.Cancel = func() error { return in.Close() }
	if err := errors.Join(inErr, outErr); err != nil {
		stop()
		return nil, err
	}
	if err := command.Start(); err != nil {
		stop()
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		<-ctx.Done()
		_ = command.Wait() // its own errors have said why
		close(ended)
	}()
	return child{streams{out, in}, stop, ended}, nil
}

func (c child) Close() error {
	c.stop()
	<-c.ended
	return nil
}
