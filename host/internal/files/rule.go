package files

import (
	"path/filepath"
	"slices"
	"strings"

	"tabwire/bridge/disk"
	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
)

// A concern is why the user is asked about a path. It continues "PATH is". The empty concern needs no question.
type concern string

const (
	outside concern = "outside the workspace"
	hidden  concern = "a dot-file or in a dot-folder"
	keyFile concern = "a key file"
	ownFile concern = "in tabwire's own folder"
)

var (
	keyName = lazy.Regexp(`(?i)^(id_(rsa|dsa|ecdsa|ed25519)[^.]*|kubeconfig|_netrc|credentials` +
		`|(credentials|secrets?|client_secret.*|service[-_]?account.*)\.(json|ya?ml|toml|ini|xml|csv|txt)` +
		`|.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keychain(-db)?|kdbx|gpg|ovpn|env|tfstate|tfvars))(\.(bak|backup|old|orig))?$`)
	// keyText finds a private key under any name, also inside a JSON string.
	keyText = lazy.Regexp(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(\r?\n|\\n)|^PuTTY-User-Key-File`)
)

// judge is the rule for local files; docs/files.md has it in words. The path has its links resolved.
// A new picture or PDF is harmless: nothing runs it, and it takes no file's place.
func judge(places *wire.Places, session, path string, harmless bool) concern {
	switch {
	case places.GetCommandLine() || holds(spillFolder(places, session), path):
		return ""
	case mayHold(places.GetState(), path) || mayHold(places.GetSpill(), path):
		return ownFile
	}
	why := outside
	for _, folder := range slices.Concat(places.GetWorkspace(), places.GetTemporary()) {
		rest, inside := disk.Within(folder, path)
		opensHome := mayHold(folder, places.GetHome()) && mayHold(places.GetHome(), path)
		switch {
		case !inside || opensHome || filepath.Clean(folder) == filepath.Dir(folder):
		case harmless:
			return ""
		case rest != "." && strings.Contains("/"+filepath.ToSlash(rest), "/."):
			why = hidden
		case keyName.MatchString(filepath.Base(path)):
			why = keyFile
		default:
			return ""
		}
	}
	return why
}

// judge also guards the host's own folder, which is not the client's when only one of them has TABWIRE_HOME.
func (a *Access) judge(places *wire.Places, path string, harmless bool) concern {
	why := judge(places, a.caller.Session, path, harmless)
	own, _ := filepath.EvalSymlinks(string(a.dir)) // a folder that is not there holds nothing
	if why == "" && !places.GetCommandLine() && mayHold(own, path) && !holds(places.GetSpill(), path) {
		return ownFile
	}
	return why
}

func holds(folder, path string) bool {
	_, inside := disk.Within(folder, path)
	return inside
}

// mayHold ignores case, as many disks do. It only ever leads to a question.
func mayHold(folder, path string) bool { return holds(strings.ToLower(folder), strings.ToLower(path)) }
