package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

// The package manager and sudo are stand-ins that note what they were asked. A CI run on a new machine uses the real ones.
func TestMissingProgramsAreInstalledOnlyWhereThatIsAllowed(t *testing.T) {
	const (
		apt      = `echo "apt-get $*" >>"$0.asked"`
		install  = "apt-get install -qq -y --no-install-recommends chromium xvfb"
		linux    = "echo Linux"
		asRoot   = "echo 0"
		asUser   = "echo 1000"
		openSudo = `[ "$1" = -n ] || exec "$@"`
	)
	for name, c := range map[string]struct {
		programs       map[string]string
		ok             bool
		asked, printed string
	}{
		"present":            {map[string]string{"id": asRoot, "apt-get": apt, "chromium": "", "Xvfb": ""}, true, "", ""},
		"root":               {map[string]string{"id": asRoot, "apt-get": apt}, true, install, ""},
		"passwordless sudo":  {map[string]string{"id": asUser, "apt-get": apt, "sudo": openSudo}, true, install, ""},
		"sudo would prompt":  {map[string]string{"id": asUser, "apt-get": apt, "sudo": "exit 1"}, false, "", "  sudo apt-get update"},
		"the install fails":  {map[string]string{"id": asRoot, "apt-get": "exit 100"}, false, "", "Run this, then try again"},
		"no package manager": {map[string]string{"id": asRoot}, false, "", "Missing: chromium Xvfb"},
	} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			c.programs["uname"], c.programs["grep"] = linux, "exit 1" // not Ubuntu
			for program, body := range c.programs {
				write(t, filepath.Join(path, program), "#!/bin/sh\n"+body+"\n", 0o755)
			}
			for _, real := range []string{"sh", "env"} {
				if err := os.Symlink(must(exec.LookPath(real)), filepath.Join(path, real)); err != nil {
					t.Fatal(err)
				}
			}
			need := exec.Command(rig.Root("e2e", "need.sh"), "chromium", "Xvfb")
			need.Env = []string{"PATH=" + path}
			printed, err := need.CombinedOutput()
			asked, _ := os.ReadFile(filepath.Join(path, "apt-get.asked"))
			if (err == nil) != c.ok || (c.asked == "") != (len(asked) == 0) {
				t.Errorf("it ended with %v after asking for %q, and printed:\n%s", err, asked, printed)
			}
			rig.Contains(t, string(asked), c.asked)
			rig.Contains(t, string(printed), c.printed)
		})
	}
}
