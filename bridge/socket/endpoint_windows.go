package socket

import (
	"context"
	"crypto/rand"
	"net"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// listen gives the pipe a random name, because all users share one namespace and another could take a known name first.
func listen(string) (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	onlyThisUser := "D:P(A;;GA;;;" + user.User.Sid.String() + ")"
	return winio.ListenPipe(`\\.\pipe\tabwire-`+rand.Text(), &winio.PipeConfig{SecurityDescriptor: onlyThisUser})
}

// unlink has nothing to do: a pipe goes with its process.
func unlink(string) {}

// checkPeer has nothing to do: Windows has checked the peer against the pipe's access list.
func checkPeer(net.Conn) error { return nil }

// Dial connects to a host of this user.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, path)
}
