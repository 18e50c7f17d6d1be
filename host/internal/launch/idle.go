package launch

import (
	"time"

	"tabwire/bridge/socket"
)

// IdleLimit is how long a managed browser may go unused before it is ended, or 0 for as long as it likes.
func IdleLimit(host socket.Host, system string) time.Duration {
	switch {
	case OfSession(host): // its agent may have been killed, and so never end its session
		return 30 * time.Minute
	case system == "darwin" && host.Kind == socket.Headless: // it gets the Dock's clicks, so the user's own Chrome seems not to open
		return 10 * time.Minute
	}
	return 0
}
