package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	commandLine = "The command line"
	piVariable  = "PI_SESSION_ID"
)

// agents are those that name their conversation to the commands that they run. Gemini CLI only says that it is there.
var agents = []struct{ name, variable string }{
	{"Claude Code", "CLAUDE_CODE_SESSION_ID"},
	{"Codex", "CODEX_THREAD_ID"},
	{"Cursor", "CURSOR_CONVERSATION_ID"},
	{"Pi", piVariable},
}

// defaultSession returns the session of a command line that names none, and who is calling.
func defaultSession(cwd string) (session, agent string) {
	var ids []string
	for _, each := range agents {
		if id := os.Getenv(each.variable); id != "" {
			ids, agent = append(ids, id), each.name
		}
	}
	switch {
	case len(ids) == 0:
		project := projectOf(cwd)
		return sessionName(filepath.Base(project), project), commandLine
	case len(ids) > 1:
		// An agent that another has started inherits its variable, and nothing says which of them is calling.
		return sessionName("agent", strings.Join(ids, "\n")), commandLine
	case ids[0] == os.Getenv(piVariable):
		return ids[0], agent // the session of Pi's own tools
	default:
		return sessionName(agent, ids[0]), agent
	}
}

// sessionName is a word that people recognise, and a digest that tells namesakes apart.
func sessionName(word, identity string) string {
	digest := sha256.Sum256([]byte(identity))
	parts := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return strings.Join(append(parts, hex.EncodeToString(digest[:4])), "-")
}

// projectOf returns the repository that holds the folder, or else the folder. Each work tree is a project of its own.
func projectOf(folder string) string {
	folder = withoutLinks(folder)
	userHome, _ := os.UserHomeDir() // with none, the search goes up to the root
	userHome = withoutLinks(userHome)
	// A repository of dot-files in the home folder does not make one project of all that is below it.
	for dir := folder; dir != userHome && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, mark := range []string{".git", ".jj", ".hg"} {
			if _, err := os.Lstat(filepath.Join(dir, mark)); err == nil {
				return dir
			}
		}
	}
	return folder
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
