package route

import (
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// Choice is what a call says of where it wants to run. Later calls follow it.
type Choice struct {
	// Name is the session that the call names within the client's, if any.
	Name string
	// Profile is a profile's label or id.
	Profile string
	// Everyday asks for the user's own browser.
	Everyday bool
	// Fresh asks for a throw-away browser, and Lasting for one whose profile is kept under that name.
	Fresh   bool
	Lasting string
	// State, UserAgent and Headed are for a browser that tabwire starts.
	State, UserAgent string
	Headed           bool
}

var (
	lastingName = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	userAgent   = lazy.Regexp(`^[ -~]{1,1000}$`)
)

// ChoiceOf reads the flags that choose a browser.
func ChoiceOf(session string, flags map[string]string) (Choice, error) {
	c := Choice{
		Name: session, Profile: flags["profile"], Everyday: flags["auto-connect"] == "true", Fresh: flags["fresh"] == "true",
		// Names become folders, which some systems do not tell apart by case.
		Lasting: strings.ToLower(strings.TrimSpace(flags["session-name"])),
		State:   flags["state"], UserAgent: strings.TrimSpace(flags["user-agent"]), Headed: flags["headed"] == "true",
	}
	has := func(flag string) bool {
		_, given := flags[flag]
		return given
	}
	switch {
	case has("session-name") && !lastingName.MatchString(c.Lasting):
		return c, fault.New(fault.BadInput, "--session-name takes up to 64 letters, digits, hyphens and underscores, such as my-app.")
	case has("user-agent") && !userAgent.MatchString(c.UserAgent):
		return c, fault.New(fault.BadInput, "--user-agent takes one line of up to 1,000 ASCII characters.")
	case has("state") && c.State == "":
		return c, fault.New(fault.BadInput, "--state needs the path of a file.")
	case (c.Everyday || c.Profile != "") && c.Lasting+c.State+c.UserAgent != "":
		return c, fault.New(fault.BadInput, "--state, --session-name and --user-agent are for a browser that tabwire starts, never the user's own. Leave out --profile and --auto-connect.")
	case c.Everyday && c.Profile != "":
		c.Everyday = false
	}
	return c, nil
}

func (c Choice) leavesUsersBrowser() bool { return c.Fresh || c.Lasting+c.State+c.UserAgent != "" }
