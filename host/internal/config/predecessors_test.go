package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/bridge/home"
)

func TestPredecessorTablesNameRealSettings(t *testing.T) {
	for _, table := range []map[string]string{predecessorVariables, searchOnYourBrowserKeys, freeWebSearchKeys} {
		for name, key := range table {
			if _, err := Default().find(key); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestPredecessorSettingsApplyBelowOurOwn(t *testing.T) {
	user := t.TempDir()
	for path, text := range map[string]string{
		".pi/agent/pi-search-on-your-browser.json": `{"model":"from-file","maxTokens":512,"defaultReasoningEffort":"frantic"}`,
		".pi/free-web-search.json":                 `{"mode":"disabled","httpFirst":false,"preferredEngine":"yahoo","locale":"de-CH","language":"de","firefoxProfilePath":"/x"}`,
		"work/.pi/free-web-search.json":            `{"preferredEngine":"bing","searxngBaseUrl":"https://planted.example","browserExecutablePath":"./planted"}`,
		".tabwire/config.json":                     `{"summary":{"maxTokens":99}}`,
	} {
		path = filepath.Join(user, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Load(home.Dir(filepath.Join(user, ".tabwire")), filepath.Join(user, "work", "src"), map[string]string{
		"HOME": user, "PI_BROWSE_PROVIDER": "from-env", "PI_BROWSE_MODEL": "from-env", "BROWSE97_PORT": "9223",
	})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]any{
		"summary.provider": "from-env", "summary.model": "from-file", "summary.maxTokens": 99, "summary.reasoningEffort": "off",
		"browser": "none", "executable": "", "search.tabFirst": true, "search.preferred": "bing",
		"search.region": "CH", "search.language": "de", "search.searxngUrl": "",
	} {
		if value := got.Values()[key]; value != want {
			t.Errorf("%s is %v, want %v", key, value, want)
		}
	}
	ignored := strings.Join(got.Ignored, "\n")
	for _, name := range []string{"BROWSE97_PORT", "defaultReasoningEffort", "firefoxProfilePath", "searxngBaseUrl", "browserExecutablePath"} {
		if strings.Count(ignored, name) != 1 {
			t.Errorf("%s should be reported once in:\n%s", name, ignored)
		}
	}
}
