package rig

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"tabwire/bridge/disk"
	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
)

// Agent is a client that keeps its socket open, as Pi does.
type Agent struct{ *wire.Peer }

// Connect starts an agent session on the browser's host. Close it when done.
func (c *Chrome) Connect(session string) (*Agent, error) { return c.connect(session, false, nil) }

// ConnectAttended starts a session that has a user at its terminal, so that its calls wait for the user's answers.
func (c *Chrome) ConnectAttended(session string) (*Agent, error) {
	return c.connect(session, true, nil)
}

// ConnectAnswering starts a session whose agent answers the host's own questions.
func (c *Chrome) ConnectAnswering(session string, answer wire.Handler) (*Agent, error) {
	return c.connect(session, false, answer)
}

func (c *Chrome) connect(session string, attended bool, answer wire.Handler) (*Agent, error) {
	hosts := c.Hosts()
	if len(hosts) == 0 {
		return nil, errors.New("no host is running")
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conn, err := socket.Dial(ctx, hosts[0].Socket)
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	peer := wire.NewPeer(conn)
	hello := &wire.ClientHello{Session: session, Agent: "A test", Cwd: c.Dir, Env: env, Attended: attended}
	if _, err := peer.Handshake(ctx, &wire.Hello{Role: &wire.Hello_Client{Client: hello}}); err != nil {
		return nil, err
	}
	files := disk.New(disk.Caller{Cwd: c.Dir, Home: env["HOME"], State: home.Dir(c.Home)})
	go func() {
		defer files.Close()
		_ = peer.Serve(func(ctx context.Context, request *wire.Request) (*wire.Response, error) { // a lost link fails the calls
			if request.GetDisk() != nil || answer == nil {
				return files.Answer(ctx, request)
			}
			return answer(ctx, request)
		})
	}()
	return &Agent{peer}, nil
}

// Ask sends one request.
func (a *Agent) Ask(request *wire.Request) (*wire.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return a.Call(ctx, request)
}

// Tool calls a tool and returns its text.
func (a *Agent) Tool(name string, arguments map[string]any) (string, error) {
	result, err := a.Result(name, arguments)
	return result.GetText(), err
}

// Result calls a tool and returns its text, images and details.
func (a *Agent) Result(name string, arguments map[string]any) (*wire.ToolResult, error) {
	fields, err := structpb.NewStruct(arguments)
	if err != nil {
		return nil, err
	}
	response, err := a.Ask(&wire.Request{Op: &wire.Request_CallTool{CallTool: &wire.CallTool{Name: name, Arguments: fields}}})
	return response.GetTool(), err
}

// Browse runs one command of agent_browser.
func (a *Agent) Browse(argv ...any) (string, error) {
	return a.Tool("agent_browser", map[string]any{"args": argv})
}

// Status returns what the host says of itself.
func (a *Agent) Status() (*wire.HostStatus, error) {
	response, err := a.Ask(&wire.Request{Op: &wire.Request_GetStatus{GetStatus: &wire.GetStatus{}}})
	return response.GetStatus(), err
}

// EndSession does what Pi does when it quits.
func (a *Agent) EndSession() error {
	_, err := a.Ask(&wire.Request{Op: &wire.Request_EndSession{EndSession: &wire.EndSession{}}})
	return err
}
