package route

import (
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/launch"
)

// ToProfile runs a tool on the host of another profile.
func (r *Router) ToProfile(ctx context.Context, id string, call client.Call) (*wire.ToolResult, error) {
	return r.relay(ctx, launch.Options{Home: r.Home, Profile: id, Executable: r.Settings.Executable}, call)
}

// ToBrowser runs a tool on the host of another kind of browser, such as "headless", which it starts if need be.
func (r *Router) ToBrowser(ctx context.Context, kind string, call client.Call) (*wire.ToolResult, error) {
	if wire.IsFar(r.Hello.GetSession()) {
		return nil, r.needBrowser("another browser mode")
	}
	return r.relay(ctx, launch.Options{Home: r.Home, Browser: kind, Executable: r.Settings.Executable}, call)
}

func (r *Router) relay(ctx context.Context, options launch.Options, call client.Call) (*wire.ToolResult, error) {
	return call.Run(ctx, func(ctx context.Context) (*client.Client, func(), error) {
		host, err := launch.Connect(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		other, err := client.DialFor(ctx, host.Socket, r.Hello, r.Client.Call)
		return other, other.Close, err
	})
}
