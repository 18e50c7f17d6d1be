package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/internal/address"
)

const (
	rootsTimeout = 3 * time.Second
	// From this version of MCP on, a server sends no requests, and asks for the roots in the result of a call.
	asksInResults = "2026-07-28"
	rootsKey      = "roots"
)

// roots are the folders in which the agent says that it works.
type roots struct {
	mu      sync.Mutex
	session *sdk.ServerSession // set if it can be asked at any time
	folders []string
}

// learn takes the roots from a call, or returns the result that asks for them.
//
//nolint:staticcheck // MCP has deprecated roots, but clients still give their workspace that way
func (r *roots) learn(request *sdk.CallToolRequest) *sdk.CallToolResult {
	if can := request.ClientCapabilities(); can == nil || can.RootsV2 == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case request.ProtocolVersion() < asksInResults:
		r.session = request.Session
	case request.Params.InputResponses == nil:
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}}
	default:
		if listed, ok := request.Params.InputResponses[rootsKey].(*sdk.ListRootsResult); ok {
			r.folders = foldersOf(listed)
		}
	}
	return nil
}

// list asks afresh, since the user may have opened another project.
//
//nolint:staticcheck // as above
func (r *roots) list(ctx context.Context) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.session != nil {
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		if listed, err := r.session.ListRoots(ctx, nil); err == nil {
			r.folders = foldersOf(listed)
		}
	}
	return r.folders
}

//nolint:staticcheck // as above
func foldersOf(listed *sdk.ListRootsResult) (folders []string) {
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if path, _, ok := address.FilePath(root.URI); ok {
			folders = append(folders, path)
		}
	}
	return folders
}
