package launch

import (
	"slices"
	"strings"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

// Choice returns the error, if any, with which Connect would refuse to choose a profile. It starts nothing.
func Choice(opts Options) error {
	_, err := choose(&opts)
	return err
}

// choose tidies opts and returns the one profile that they mean. With none, the mode alone says what to start.
func choose(opts *Options) (chosen *profile, err error) {
	if opts.Browser, err = ParseMode(opts.Browser); err != nil {
		return nil, err
	}
	opts.Profile = strings.TrimSpace(opts.Profile)
	if opts.Profile == "" && opts.Browser != Auto && opts.Browser != socket.Everyday {
		return nil, nil
	}
	hosts, err := socket.Discover(opts.Home)
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "Cannot look for running browsers: %v. Check %s.", err, home.Variable)
	}
	profiles := everydayProfiles(opts.Home, hosts)
	switch {
	case opts.Profile != "":
		for _, host := range hosts {
			if host.Kind != socket.Everyday {
				profiles = append(profiles, profile{Host: host})
			}
		}
		return chooseByLabel(opts, profiles)
	case len(profiles) > 1:
		return nil, fault.New(fault.Ambiguous,
			`Several browser profiles have tabwire: %s. Choose one with --profile LABEL or TABWIRE_PROFILE, or set "profile" in %s.`,
			describe(profiles), opts.Home.Config())
	case len(profiles) == 1:
		return &profiles[0], nil
	}
	return nil, nil
}

func chooseByLabel(opts *Options, all []profile) (*profile, error) {
	is := func(label string) bool { return strings.EqualFold(label, opts.Profile) }
	named := slices.DeleteFunc(slices.Clone(all), func(p profile) bool { return !is(p.Label) && p.ID != opts.Profile })
	switch {
	case len(named) > 1:
		return nil, fault.New(fault.Ambiguous, "%d profiles are labelled %q. Rename one in tabwire's toolbar popup.", len(named), opts.Profile)
	case len(named) == 1 && !named[0].suits(opts.Browser):
		return nil, fault.New(fault.BadInput,
			"The profile %q is of the kind %q, but the browser mode is %q. Drop one of the two.", opts.Profile, named[0].Kind, opts.Browser)
	case len(named) == 1:
		return &named[0], nil
	case is(persistent) && opts.Browser != socket.Everyday && opts.Browser != socket.None:
		return nil, nil
	case is(socket.None) && (opts.Browser == Auto || opts.Browser == socket.None):
		opts.Browser = socket.None
		return nil, nil
	case len(all) == 0:
		return nil, fault.New(fault.NotFound, "No profile is labelled %q, and none has connected. `tabwire doctor` says why.", opts.Profile)
	default:
		return nil, fault.New(fault.NotFound, "No profile is labelled %q. Choose from: %s.", opts.Profile, describe(all))
	}
}

// suits is lenient where no other account is at stake: a throw-away profile is only ever asked for by its name.
func (p profile) suits(mode string) bool {
	return mode == Auto || mode == p.Kind || mode == socket.Headless && p.Kind == socket.Visible || p.Fresh()
}
