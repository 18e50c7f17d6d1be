package install_test

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
	"tabwire/install"
	"tabwire/webext"
)

// unpackStoreBuild writes the store's build with one change to its worker, and returns the id that Chromium derives from its folder.
func unpackStoreBuild(t *testing.T, folder, old, replacement string) string {
	t.Helper()
	for name, content := range must(webext.StoreFiles()) {
		text := string(content)
		if name == "worker.js" {
			rig.Contains(t, text, old)
			text = strings.Replace(text, old, replacement, 1)
		}
		write(t, filepath.Join(folder, name), text, 0o600)
	}
	var id []byte
	digest := sha256.Sum256([]byte(must(filepath.EvalSymlinks(folder))))
	for _, pair := range digest[:16] {
		id = append(id, 'a'+pair>>4, 'a'+pair&15)
	}
	return string(id)
}

func TestTheStoreBuildUnderItsOwnID(t *testing.T) {
	t.Parallel()
	cli, site := newCLI(t, "everyday"), accounts(t)
	folder := filepath.Join(cli.Dir, "store")
	// A request for /newer arrives as from a later host, with a field that this build does not know.
	id := unpackStoreBuild(t, folder, "link.receive(frame)", `{
		for (const op of Object.values(frame.request ?? {})) if (op.url?.endsWith("/newer")) op.addedLater = true;
		link.receive(frame) }`)
	dataDir := installInto(t, cli, "profile")
	manifest := filepath.Join(dataDir, "NativeMessagingHosts", install.HostName+".json")
	withoutID := string(must(os.ReadFile(manifest)))

	again := []string{"install", "--user-data-dir", dataDir, "--no-pi", "--store-id"}
	cli.Fails(t, "bad_input", "holds no extension id", append(again, id[1:])...)
	steps := cli.OK(t, append(again, "https://chromewebstore.google.com/detail/tabwire/"+id+"?hl=en")...)
	rig.Contains(t, steps, "/detail/"+id, "Add to Chrome")
	rig.Lacks(t, steps, "Developer mode")
	installInto(t, cli, "profile") // An upgrade keeps the id.

	browser := startUserBrowser(t, cli, dataDir, "--load-extension="+folder)
	first := up(t, cli)
	cli.Read(t, site+"/login?as=ada")
	expectUser(t, cli, site, "ada")
	cli.OK(t, "browser", "open", site+"/me")
	rig.Contains(t, cli.OK(t, "doctor"), "Loaded in "+filepath.Join(dataDir, "Default"))
	cli.Fails(t, "unsupported", "lets the store update it", "read", site+"/newer")
	expectUser(t, cli, site, "ada")
	if now := up(t, cli); now.PID != first.PID {
		t.Errorf("the host was %d and is %d, so the extension reloaded itself", first.PID, now.PID)
	}
	browser.quit(t)
	var stored strings.Builder
	for _, log := range must(filepath.Glob(filepath.Join(dataDir, "Default", "Local Extension Settings", id, "*.log"))) {
		stored.Write(must(os.ReadFile(log)))
	}
	rig.Contains(t, stored.String(), "profileId")
	rig.Lacks(t, stored.String(), "reloadedFor")
	cli.Fails(t, "no_browser", "is not running", "doctor")

	write(t, manifest, withoutID, 0o600)
	cli.Fails(t, "no_browser", id, "doctor")
	cli.OK(t, append(again, "none")...)
	rig.Lacks(t, string(must(os.ReadFile(manifest))), id)
}

func TestAStoreBuildOfAnotherProtocolNamesTheFix(t *testing.T) {
	t.Parallel()
	for name, other := range map[string]struct{ protocol, fix string }{
		"older": {"PROTOCOL - 1", "lets the store update the extension"},
		"newer": {"PROTOCOL + 1", "run `tabwire install` from the newer version"},
	} {
		t.Run(name, func(t *testing.T) {
			cli := newCLI(t, "everyday")
			folder, dataDir := filepath.Join(cli.Dir, "store"), filepath.Join(cli.Dir, "profile")
			id := unpackStoreBuild(t, folder, "protocol: PROTOCOL", "protocol: "+other.protocol)
			cli.OK(t, "install", "--user-data-dir", dataDir, "--no-pi", "--store-id", id)
			startUserBrowser(t, cli, dataDir, "--load-extension="+folder)
			cli.Fails(t, "no_browser", other.fix, "read", accounts(t)+"/me")
			cli.Fails(t, "no_browser", other.fix, "doctor")
		})
	}
}
