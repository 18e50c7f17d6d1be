package cli

import (
	"io"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/config"
	"tabwire/install"
)

func appInMode(t *testing.T, mode string) *app {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TABWIRE_BROWSER", mode)
	t.Chdir(t.TempDir())
	return &app{home: home.Dir(t.TempDir()), stderr: io.Discard}
}

func TestTheHostLearnsOfTheBrowserFlag(t *testing.T) {
	a := appInMode(t, "headless")
	for flag, want := range map[string]string{"": "headless", "visible": "visible", "Auto": "auto"} {
		a.browser = flag
		hello := a.hello()
		if settings, err := config.Load(a.home, hello.GetCwd(), hello.GetEnv()); err != nil || settings.Browser != want {
			t.Errorf("--browser %q gave %+v, %v", flag, settings, err)
		}
	}
}

func TestDoctorAcceptsAsk(t *testing.T) {
	a := appInMode(t, config.Ask)
	if check := a.checkSettings(t.Context())[0]; check.Verdict != install.OK || check.Detail != "Browser mode ask" {
		t.Errorf("got %+v", check)
	}
}
