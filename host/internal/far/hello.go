package far

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// ownVariables are those that a far agent keeps. None names a program, a file or a server.
var ownVariables = []string{
	"LANG", "LC_ALL", "TABWIRE_SEARCH_ENGINE", "BRAVE_SEARCH_API_KEY", "BRAVE_API_KEY", "GOOGLE_CSE_API_KEY", "GOOGLE_CSE_ID",
	"WEB_SEARCH_PROVIDER", "WEB_SCREENSHOT_ANALYZE",
}

// introduce names a client as far. Its folder stops being a path, so that no settings are looked for there on this machine.
func (f *Forwarder) introduce(theirs *wire.ClientHello) *wire.ClientHello {
	env := map[string]string{}
	maps.Copy(env, f.Env)
	for name, value := range theirs.GetEnv() {
		if slices.Contains(ownVariables, name) {
			env[name] = value
		}
	}
	const longestAgent = 30
	digest := sha256.Sum256([]byte(strings.Join(f.Command, "\x00")))
	prefix := fmt.Sprintf("%s%s:%x:", wire.FarPrefix, f.Machine, digest[:6])
	return &wire.ClientHello{
		Session: prefix + cmp.Or(theirs.GetSession(), "default"),
		Agent:   "Remote (" + f.Machine + "): " + text.Clip(text.PrintableLine(cmp.Or(theirs.GetAgent(), "an agent")), longestAgent),
		Cwd:     prefix + theirs.GetCwd(),
		Env:     env, Attended: theirs.GetAttended(), Completes: theirs.GetCompletes(),
	}
}

var unfitForName = lazy.Regexp(`[^\pL\pN@._-]+`)

// MachineName takes the far side's name from the command that reaches it, which the far side cannot choose.
func MachineName(command []string) string {
	name := command[len(command)-1]
	if len(command) == 1 || strings.HasPrefix(name, "-") {
		name = strings.TrimSuffix(path.Base(strings.ReplaceAll(command[0], `\`, "/")), ".exe")
	}
	return CleanName(name)
}

// CleanName keeps a name from holding the marks that part a session's name.
func CleanName(name string) string {
	const longest = 30
	return text.Clip(cmp.Or(unfitForName.ReplaceAllString(name, "-"), "remote"), longest)
}
