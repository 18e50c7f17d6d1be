// Package route decides which host serves a call: the one that the client is connected to, another profile's, or that
// of a throw-away browser.
package route

import (
	"context"
	"errors"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/config"
	"tabwire/host/internal/fault"
)

// Router routes the calls of one client.
type Router struct {
	Home home.Dir
	// Own is the host that the client is connected to.
	Own   socket.Host
	Hello *wire.ClientHello
	// Client takes another host's requests back to the caller.
	Client *wire.Peer
	// Settings are needed to start a browser, and not to end a session.
	Settings *config.Config
}

// Place is where a call runs. The zero Place is this host's own browser.
type Place struct {
	// Profile is the id of another profile, whose host is to be sent the whole call.
	Profile string
	// Fresh is the browser that tabwire has started for the session.
	Fresh bool
	// IsNews means that the call moves there without having asked for a browser by name.
	IsNews bool
}

// Place acts on a call's choice, and returns where the session now is.
func (r *Router) Place(ctx context.Context, choice Choice) (Place, error) {
	var err error
	if choice.Everyday {
		if choice.Profile, err = r.everydayProfile(ctx); err != nil {
			return Place{}, err
		}
	}
	moves := choice.leavesUsersBrowser() || choice.Headed && choice.Profile == "" && r.Own.Kind == socket.Headless
	switch {
	case choice.Profile != "":
		// With a profile, pi-agent-browser-native's "fresh" means only "move there".
		if err = r.chooseProfile(ctx, choice.Name, choice.Profile); err == nil && choice.Name == "" {
			err = r.EndFresh(ctx)
		}
	case moves:
		err = r.leaveProfile(choice.Name)
	}
	if err != nil {
		return Place{}, err
	}
	switch id, err := r.chosenProfile(choice.Name); {
	case err != nil || id == r.Own.ID:
		return Place{}, err
	case id != "":
		return Place{Profile: id}, nil
	}
	return Place{Fresh: moves || r.hasFresh(), IsNews: moves && !r.hasFresh() && !choice.Fresh && choice.Lasting == ""}, nil
}

// EndSession ends the agent session in every other browser that it has used.
func (r *Router) EndSession(ctx context.Context) error {
	return errors.Join(r.EndFresh(ctx), r.endInProfiles(ctx))
}

// needBrowser keeps a session from moving to a browser that the user did not give it.
func (r *Router) needBrowser(flag string) error {
	if wire.IsFar(r.Hello.GetSession()) {
		return fault.New(fault.Denied, "An agent on another machine cannot use %s: it starts no browser and changes no profile there. Leave that out.", flag)
	}
	if r.Own.Kind == socket.None {
		return fault.New(fault.NoBrowser, "This session runs without a browser, so it cannot use %s. Ask the user to change the \"browser\" setting.", flag)
	}
	return nil
}
