package install_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// app signs a user in with a cookie that has no expiry, and with both kinds of web storage.
func app(t *testing.T, requests *atomic.Int32) string {
	return rig.Loopback(t, rig.Paths{
		"/": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/favicon.ico" {
				requests.Add(1)
			}
			script := ""
			if name := r.FormValue("as"); name != "" {
				http.SetCookie(w, &http.Cookie{Name: "user", Value: name, HttpOnly: true})
				script = fmt.Sprintf("localStorage.token = 'é%[1]s'; sessionStorage.cart = '%[1]s';", name)
			}
			user := "nobody"
			if cookie, err := r.Cookie("user"); err == nil {
				user = cookie.Value
			}
			rig.HTML(fmt.Sprintf(`<meta charset=utf-8><p id=who></p><script>%s who.textContent = [%q, localStorage.token, sessionStorage.cart, %q].join()</script>`,
				script, user, r.UserAgent()))(w, r)
		},
	})
}

// startingOffline names the script outright, since it is a host that starts these browsers, with a PATH of its own.
func startingOffline(t *testing.T, cli *rig.CLI) (_ *rig.CLI, starts string) {
	cli, starts = browserOnPath(t, cli, "chromium", "")
	cli = cli.With("TABWIRE_EXECUTABLE=" + filepath.Join(cli.Dir, "path", "chromium"))
	t.Cleanup(func() { cli.Run(t, "browser", "close") })
	return cli, starts
}

func who(t *testing.T, cli *rig.CLI, site string, flags ...string) string {
	t.Helper()
	cli.OK(t, append([]string{"browser", "open", site}, flags...)...)
	return cli.OK(t, "browser", "get", "text", "#who")
}

func TestStateIsSavedAndLoadedOnlyInABrowserThatTabwireStarts(t *testing.T) {
	t.Parallel()
	cli, _ := startingOffline(t, rig.Own(t, rig.Options{}).With("TABWIRE_BROWSER=auto"))
	var requests atomic.Int32
	site, other, path := app(t, &requests), app(t, &requests), filepath.Join(cli.Dir, "state.json")
	who(t, cli, site+"/?as=owner")
	if out := cli.Run(t, "browser", "state", "save", path); out.Status == 0 || !strings.Contains(out.Stderr, "everyday browser") {
		t.Errorf("the everyday browser answered %+v", out)
	}

	who(t, cli, other+"/?as=ada", "--fresh")
	who(t, cli, site+"/?as=ada")
	before := requests.Load()
	rig.Contains(t, cli.OK(t, "browser", "state", "save", path), "1 cookie and the storage of 2 origins")
	rig.Contains(t, cli.OK(t, "browser", "get", "text", "#who"), "éada,ada")
	var saved struct {
		Cookies []struct{ HTTPOnly, Session bool }
		Origins []struct{ Origin string }
	}
	if err := json.Unmarshal(must(os.ReadFile(path)), &saved); err != nil || !saved.Cookies[0].HTTPOnly || !saved.Cookies[0].Session {
		t.Errorf("saved %+v, %v", saved, err)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 || requests.Load() != before {
		t.Errorf("the mode is %o, and the sites got %d requests", mode, requests.Load()-before)
	}
	cli.OK(t, "browser", "close")
	if out := cli.Run(t, "browser", "state", "load", path); out.Status == 0 || !strings.Contains(out.Stderr, "everyday browser") {
		t.Errorf("the everyday browser answered %+v", out)
	}

	rig.Contains(t, cli.Run(t, "browser", "--state", "missing.json", "open", site).Stderr, "there is no file", "without the user's logins")
	cli.OK(t, "browser", "close")

	rig.Contains(t, cli.Run(t, "browser", "--json", "--state", "missing.json", "open", site).Stdout, `"success":false`, "without the user's logins")
	cli.OK(t, "browser", "close")
	rig.Contains(t, cli.Run(t, "browser", "--json", "--user-agent", "Survey/1.0", "back").Stdout, `"success":false`, `"warning":"This session is now`)
	cli.OK(t, "browser", "close")

	// As Windows PowerShell would copy it.
	write(t, path, "\ufeff"+strings.ReplaceAll(string(must(os.ReadFile(path))), "\n", "\r\n"), 0o600)
	rig.Contains(t, cli.OK(t, "browser", "--state", path, "--user-agent", "Survey/1.0", "open", site), "without the user's logins", "✓ Loaded 1 cookie")
	rig.Contains(t, cli.OK(t, "browser", "get", "text", "#who"), "ada,éada,ada,Survey/1.0")
	rig.Contains(t, who(t, cli, other), "ada,éada,,")
	who(t, cli, site+"/?as=bo")
	rig.Contains(t, who(t, cli, site, "--state", path), "bo,ébo")
	rig.Contains(t, cli.Run(t, "browser", "open", site, "--user-agent", "Other").Stderr, "Use `close` first")
	write(t, path, `{"cookies": [{"name": "a;b", "value": "c", "domain": "127.0.0.1"}]}`, 0o600)
	rig.Contains(t, cli.OK(t, "browser", "state", "load", path), "Unconfirmed", "refused these cookies: a;b")
	write(t, path, `{"token": "x"}`, 0o600)
	rig.Contains(t, cli.Run(t, "browser", "state", "load", path).Stderr, "not a state file")

	rig.Contains(t, who(t, cli, site, "--auto-connect"), "owner,éowner")
}

func TestANamedProfileLastsAndCanBeShown(t *testing.T) {
	t.Parallel()
	cli, starts := startingOffline(t, newCLI(t, "headless").With(display(t)))
	var requests atomic.Int32
	site := app(t, &requests)
	who(t, cli, site+"/?as=ada", "--session-name", "Shop")
	second := cli.With("TABWIRE_SESSION=second")
	rig.Contains(t, who(t, second, site, "--session-name", "shop"), "ada,éada")
	rig.Contains(t, cli.OK(t, "browser", "close"), "--session-name shop")
	rig.Contains(t, second.OK(t, "browser", "get", "text", "#who"), "HeadlessChrome")
	second.OK(t, "browser", "close")
	if named := pids(starts)[1]; alive(named) {
		t.Error("the named browser outlived its last session")
	}
	rig.Contains(t, who(t, cli, site), "nobody")

	before := requests.Load()
	shown := who(t, cli, site, "--session-name", "shop", "--headed")
	if !strings.HasPrefix(shown, "ada,éada") || strings.Contains(shown, "Headless") || requests.Load() != before+1 {
		t.Errorf("after a restart the page shows %q, and the site got %d requests", shown, requests.Load()-before)
	}
	rig.Contains(t, cli.Run(t, "browser", "open", site, "--session-name", "../shop").Stderr, "letters, digits")
}
