package summary

import (
	"context"

	"tabwire/bridge/wire"
)

// Model answers one prompt. Asked to Describe itself, it gives only its name and context window.
type Model interface {
	Complete(ctx context.Context, request *wire.Complete) (*wire.Completion, error)
}

// Caller sends a request to the other end of a socket.
type Caller interface {
	Call(ctx context.Context, request *wire.Request) (*wire.Response, error)
}

// ClientModel has the client make the call, with its own model and credentials.
type ClientModel struct {
	Client Caller
}

// Complete implements Model.
func (m ClientModel) Complete(ctx context.Context, request *wire.Complete) (*wire.Completion, error) {
	response, err := m.Client.Call(ctx, &wire.Request{Op: &wire.Request_Complete{Complete: request}})
	return response.GetCompletion(), err
}
