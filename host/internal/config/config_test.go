package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fault"
)

func loadFrom(t *testing.T, user, project string, env map[string]string) (*Config, error) {
	t.Helper()
	dir, root := home.Dir(t.TempDir()), t.TempDir()
	for path, text := range map[string]string{dir.Config(): user, filepath.Join(root, ProjectFile): project} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir, filepath.Join(root, "src", "deep"), env)
}

func TestLaterSourcesOverrideEarlierOnes(t *testing.T) {
	got, err := loadFrom(t, `{"browser":"visible","consent":"leave","read":{"maxChars":1,"timeoutMs":2}}`,
		`{"read":{"maxChars":3}}`, map[string]string{"TABWIRE_BROWSER": " None "})
	if err != nil || got.Browser != "none" || got.Consent != "leave" || got.Read != (Read{MaxChars: 3, TimeoutMs: 2}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "{\r\n\"profile\": \"work\"\r\n}\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		if got, err := loadFrom(t, saved, "", nil); err != nil || got.Profile != "work" {
			t.Errorf("%q gave %+v, %v", saved, got, err)
		}
	}
}

func TestMistakesNameTheFileAndTheKey(t *testing.T) {
	for _, c := range []struct{ user, project, want string }{
		{`{"brwoser":"none"}`, "", `config.json: "brwoser" is not a setting; did you mean "browser"?`},
		{`{"read":{"maxchar":5}}`, "", `did you mean "read.maxChars"?`},
		{`{"maxChars":5}`, "", `did you mean "read.maxChars"?`},
		{`{"read":{"maxChars":"5"}}`, "", `"read.maxChars" must be a whole number`},
		{`{"read":{"maxChars":-5}}`, "", "must not be negative"},
		{`{"read":5}`, "", `"read" must be an object`},
		{`{"browser":"firefox"}`, "", "must be one of auto, everyday"},
		{"{\n\"browser\":\"none\",\n}", "", "config.json, line 3"},
		{`[]`, "", "one JSON object"},
		{`{"version":2,"future":1}`, "", "newer tabwire"},
		{"", `{"executable":"./run.sh"}`, `.tabwire.json: "executable" cannot be set by a project`},
		{"", `{"Executable":"./run.sh"}`, "is not a setting"},
		{"", `{"consent":"accept"}`, "cannot be set by a project"},
	} {
		if _, err := loadFrom(t, c.user, c.project, nil); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s gave %v, want %s", c.user, c.project, err, c.want)
		}
	}
}
