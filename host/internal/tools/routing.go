package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/client"
	"tabwire/host/internal/command"
	"tabwire/host/internal/route"
)

// runRouted runs a command in the browser that it chooses, or to which the session has moved.
func (s *Session) runRouted(ctx context.Context, invocation *command.Invocation) (*Result, error) {
	choice, err := route.ChoiceOf(invocation.Flag("session"), invocation.TakePlace())
	if err != nil {
		return nil, err
	}
	place, err := s.Router.Place(ctx, choice)
	switch {
	case err != nil:
		return nil, err
	case place.Profile != "":
		invocation.Default("profile", place.Profile) // so that the other host keeps the command
		return s.relayToProfile(ctx, place.Profile, "agent_browser", browserArgs{Args: invocation.Words(), Stdin: invocation.Stdin})
	case !place.Fresh:
		return s.run(ctx, invocation)
	case invocation.Entry.EndsSession && choice.Name == "":
		return s.closeFresh(ctx, invocation.On("json"))
	}
	result, notes, err := s.runInFresh(ctx, invocation, choice, place.IsNews)
	switch said := joinPresent("\n", notes...); {
	case said == "":
	case err != nil:
		err = fmt.Errorf("%w\n%s", err, said) // the session has moved all the same, and no later command says so
	case !invocation.On("json"):
		result.Text = joinPresent("\n", said, result.Text)
	}
	return result, err
}

// runInFresh runs a command in the session's own browser. The notes say what was done to get there, also if it then fails.
// Under --json, a command that runs puts them in its envelope.
func (s *Session) runInFresh(ctx context.Context, invocation *command.Invocation, choice route.Choice, isNews bool) (_ *Result, notes []string, _ error) {
	// Models repeat the mode on every call. Only a command that begins a job gets a new profile.
	renew := choice.Fresh && invocation.Entry.StartsJob
	if renew {
		saved, err := s.doInFresh(ctx, command.SaveVideos{All: true}, command.Options{})
		if err != nil {
			return nil, notes, err
		}
		notes = append(notes, saved.Text)
	}
	browser, release, err := s.Router.Fresh(ctx, choice, renew)
	if err != nil {
		return nil, notes, err
	}
	defer release()
	if isNews {
		notes = append(notes, "This session is now in a throw-away browser, without the user's logins, until `close`.")
	}
	// Scripts repeat --state on every command, and only the first may set the cookies.
	if choice.State != "" && !s.Router.HasLoaded(choice.State) {
		options := command.Options{Session: choice.Name, Unmarked: invocation.Flag("content-boundaries") == "false"}
		loaded, err := s.in(browser).Do(ctx, command.LoadState{Path: choice.State}, options)
		if err == nil {
			if loaded.Unconfirmed || !invocation.On("json") {
				notes = append(notes, loaded.Text)
			}
			err = s.Router.NoteLoaded(choice.State)
		}
		if err != nil {
			return nil, notes, err
		}
	}
	moved := s.in(browser)
	if invocation.On("json") {
		moved.notice, notes = joinPresent("\n", notes...), nil
	}
	result, err := moved.run(ctx, invocation)
	return result, notes, err
}

// doInFresh runs a command in the browser that was started for the session or, if that is not running, with none.
func (s *Session) doInFresh(ctx context.Context, typed command.Command, options command.Options) (*command.Reply, error) {
	browser, release := s.Router.RunningFresh(ctx)
	defer release()
	return s.in(browser).Do(ctx, typed, options)
}

// closeFresh saves the throw-away browser's videos, which would go with its profile, and ends it.
func (s *Session) closeFresh(ctx context.Context, asJSON bool) (*Result, error) {
	result, err := ResultOf(s.doInFresh(ctx, command.ClosedFresh{Name: s.Router.ProfileName()}, command.Options{JSON: asJSON}))
	if err != nil {
		return nil, err
	}
	return result, s.Router.EndFresh(ctx)
}

// SaveVideos saves what a session that is about to end is still recording, here and in its throw-away browser.
func (s *Session) SaveVideos(ctx context.Context) error {
	_, here := s.Do(ctx, command.SaveVideos{All: true}, command.Options{})
	_, there := s.doInFresh(ctx, command.SaveVideos{All: true}, command.Options{})
	return errors.Join(here, there)
}

// Routed makes a tool run in the browser to which agent_browser has moved the session.
// Another profile's host is sent the whole call, under the tool's name.
func Routed[Args any](tool string, run func(context.Context, *Session, Args) (*Result, error)) func(context.Context, *Session, Args) (*Result, error) {
	return func(ctx context.Context, s *Session, args Args) (*Result, error) {
		place, err := s.Router.Place(ctx, route.Choice{})
		switch {
		case err != nil:
			return nil, err
		case place.Profile != "":
			return s.relayToProfile(ctx, place.Profile, tool, args)
		case !place.Fresh:
			return run(ctx, s, args)
		}
		browser, release, err := s.Router.Fresh(ctx, route.Choice{}, false)
		if err != nil {
			return nil, err
		}
		defer release()
		return run(ctx, s.in(browser), args)
	}
}

func (s *Session) relayToProfile(ctx context.Context, profile, tool string, args any) (*Result, error) {
	return relay(client.Call{Tool: tool, KeyOrder: s.KeyOrder}, args, func(call client.Call) (*wire.ToolResult, error) {
		return s.Router.ToProfile(ctx, profile, call)
	})
}

// Relay runs a tool that only reads in another kind of browser than this host's, such as "headless".
func (s *Session) Relay(ctx context.Context, browser, tool string, args any) (*Result, error) {
	return relay(client.Call{Tool: tool, ReadOnly: true}, args, func(call client.Call) (*wire.ToolResult, error) {
		return s.Router.ToBrowser(ctx, browser, call)
	})
}

func relay(call client.Call, args any, send func(client.Call) (*wire.ToolResult, error)) (*Result, error) {
	encoded, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(encoded, &call.Arguments)
	}
	if err != nil {
		return nil, err
	}
	result, err := send(call)
	if err != nil {
		return nil, err
	}
	return &Result{Text: result.GetText(), Images: result.GetImages(), Data: result.GetData().AsMap(), Details: result.GetDetails().AsMap()}, nil
}

// in returns the session as it would be in another browser, also for reading a URL.
func (s *Session) in(browser *chrome.Browser) *Session {
	moved, fetcher := *s, *s.Fetch
	moved.Browser, moved.Fetch, fetcher.Browser = browser, &fetcher, browser
	return &moved
}
