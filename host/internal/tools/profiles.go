package tools

import (
	"context"

	"tabwire/host/internal/command"
)

// Profiles remembers which Chrome profile --profile chose for an agent session, or for a session named within it.
type Profiles interface {
	Choose(ctx context.Context, name, label string) error
	Leave(name string) error
	// Chosen returns no id if none was chosen. Elsewhere says that it is another host's.
	Chosen(name string) (id string, elsewhere bool, err error)
	Relay(ctx context.Context, id, tool string, args any) (*Result, error)
}

// followProfile acts on a command's --profile, which later commands follow, and returns the profile now in use.
func (s *Session) followProfile(ctx context.Context, invocation *command.Invocation) (id string, elsewhere bool, err error) {
	name := invocation.Flag("session")
	switch label := invocation.Take("profile"); {
	case label != "":
		// With a profile, pi-agent-browser-native's "fresh" means only "move there".
		invocation.Take("fresh")
		if err = s.Profiles.Choose(ctx, name, label); err == nil && name == "" {
			err = s.Fresh.End(ctx)
		}
	case invocation.On("fresh"):
		err = s.Profiles.Leave(name)
	}
	if err != nil {
		return "", false, err
	}
	return s.Profiles.Chosen(name)
}
