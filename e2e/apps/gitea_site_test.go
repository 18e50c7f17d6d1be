//go:build apps

package apps

import (
	"encoding/base64"
	"net/http"
	"testing"

	"tabwire/e2e/rig"
)

func TestGiteasPrivateWikiIsSearchedAndLeftAsItWas(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"README.md": "A shop.\n"})
	r.call(http.MethodPatch, "", object{"private": true}, nil)
	pages := map[string]string{"Home": "Start here.", "Backups": "The archive is copied to the vault every night at two.", "Releases": "We ship on Tuesdays."}
	for title, text := range pages {
		r.call(http.MethodPost, "/wiki/new", object{"title": title, "content_base64": base64.StdEncoding.EncodeToString([]byte(text))}, nil)
	}
	a := g.signedIn(t)

	found := a.CLI.OK(t, "read", r.URL+"/wiki", "--site", "--find", "when is the archive copied?", "--session", a.Name())
	rig.Contains(t, found, "every night at two", "/wiki/Backups")

	var left []struct{ Title string }
	if r.call(http.MethodGet, "/wiki/pages", nil, &left); len(left) != len(pages) {
		t.Errorf("the wiki's pages are now %v", left)
	}
	rig.Contains(t, a.CLI.OK(t, "read", r.URL+"/wiki/Releases", "--session", a.Name()), "Tuesdays")
}
