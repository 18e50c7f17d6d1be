package tools

import (
	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command"
	"tabwire/host/internal/config"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/files"
	"tabwire/host/internal/route"
	"tabwire/host/internal/search"
	"tabwire/host/internal/visit"
	"tabwire/host/internal/visit/site"
)

// DefaultSession is the agent session of a client that names none.
const DefaultSession = "default"

// Services are the jobs and their state, which last as long as the host.
type Services struct {
	Home     home.Dir
	Visits   *visit.Job
	Sites    *site.Job
	Engines  *search.Health
	Commands *command.Job
	Named    *fetch.Named
}

// NewServices returns the jobs of a host that has just started.
func NewServices(dir home.Dir) *Services {
	visits := visit.NewJob(dir)
	return &Services{Home: dir, Visits: visits, Sites: site.NewJob(visits), Engines: &search.Health{}, Commands: command.NewJob(dir), Named: fetch.NewNamed()}
}

// EndSession forgets what was kept for an agent session.
func (s *Services) EndSession(id string) {
	s.Visits.Forget(id)
	s.Sites.Forget(id)
	s.Commands.Forget(id)
	s.Named.Forget(id)
}

// Session is what one call of a tool knows of its caller.
type Session struct {
	*Services
	Hello  *wire.ClientHello
	Config *config.Config
	// Client takes requests back to the caller.
	Client  *wire.Peer
	Browser *chrome.Browser // nil with no browser
	Fetch   *fetch.Client
	Files   *files.Access
	Router  *route.Router
	// KeyOrder is that of wire.CallTool.
	KeyOrder []string
	// notice is that of command.Env.
	notice string
}

// NewSession reads the caller's settings afresh, so that an edit takes effect at the next call.
func (s *Services) NewSession(hello *wire.ClientHello, client *wire.Peer, browser *chrome.Browser, disk *files.Access) (*Session, error) {
	settings, err := config.Load(s.Home, hello.GetCwd(), hello.GetEnv())
	if err != nil {
		return nil, err
	}
	fetcher := &fetch.Client{Browser: browser, Files: disk, Env: hello.GetEnv(), Consent: settings.Consent, Named: s.Named, Session: hello.GetSession()}
	return &Session{Services: s, Hello: hello, Config: settings, Client: client, Browser: browser, Fetch: fetcher, Files: disk}, nil
}
