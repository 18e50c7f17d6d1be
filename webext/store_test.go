package webext

import (
	"encoding/json"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestTheStoreBuildKeepsTheStoresRules(t *testing.T) {
	files, err := StoreFiles()
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Key, Description string
		UpdateURL        string `json:"update_url"`
		Icons            map[string]string
		Permissions      []string
		Hosts            []string `json:"host_permissions"`
	}
	if err := json.Unmarshal(files["manifest.json"], &manifest); err != nil {
		t.Fatal(err)
	}
	if manifest.Key != "" || manifest.UpdateURL != "" || len(manifest.Description) > 132 || files[manifest.Icons["128"]] == nil {
		t.Errorf("the store takes no key or update_url, 132 characters of description, and needs a 128-pixel icon: %+v", manifest)
	}

	outsideCode := regexp.MustCompile(`\beval\(|\bnew Function\(|\bimportScripts\(|\bimport\(|<script[^>]+src="(https?:)?//`)
	for name, content := range files {
		if kind := path.Ext(name); (kind == ".js" || kind == ".html") && outsideCode.Match(content) {
			t.Errorf("%s can run code from outside the package, with %s", name, outsideCode.Find(content))
		}
	}

	reasons, err := os.ReadFile("../docs/security.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, permission := range append(manifest.Hosts, manifest.Permissions...) {
		if !strings.Contains(string(reasons), "\n| `"+permission+"` |") {
			t.Errorf("docs/security.md gives no reason for %s", permission)
		}
	}
	for _, permission := range manifest.Permissions {
		api := strings.Replace(permission, "nativeMessaging", "runtime.connectNative", 1)
		if !strings.Contains(string(files["worker.js"]), "chrome."+api) {
			t.Errorf("the worker does not use %s, and the store rejects an unused permission", permission)
		}
	}
}
