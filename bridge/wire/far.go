package wire

import "strings"

// FarPrefix starts the session of an agent on another machine. `tabwire forward` adds it, so that agent cannot take it off.
// webext/policy/agents.ts has the same.
const FarPrefix = "far:"

// IsFar reports whether a session is that of an agent on another machine.
func IsFar(session string) bool { return strings.HasPrefix(session, FarPrefix) }
