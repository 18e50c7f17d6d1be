package server

import (
	"log/slog"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/files"
	"tabwire/host/internal/journal"
)

// files returns the client's files, for one call.
func (c *connection) files() *files.Access {
	log := func(path, operation, decision string) {
		activity := &wire.Activity{
			Time: time.Now().UTC().Format(time.RFC3339Nano), Session: c.client.GetSession(), Agent: c.client.GetAgent(),
			Site: path, Operation: operation, Decision: decision,
		}
		if err := journal.Append(c.services.Home, c.listener.Host().Label, activity); err != nil {
			slog.Warn("cannot log the use of a file", "error", err)
		}
	}
	return files.For(c.services.Home, files.Caller{Session: c.client.GetSession(), Client: c.peer.Call, Browser: c.browser, Log: log})
}
