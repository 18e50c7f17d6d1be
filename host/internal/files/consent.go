package files

import (
	"context"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// The rights, as the extension and the activity log name them.
const (
	toRead    = "read file"
	toSave    = "save file"
	toReplace = "replace file"
)

// logTimeout keeps a frozen browser from holding up a file that needs no question.
const logTimeout = 2 * time.Second

// admit logs the use of a path. With a concern, it fails unless the user has agreed.
func (a *Access) admit(ctx context.Context, right, path string, why concern) error {
	if _, done := a.admitted.Load(right + path); done {
		return nil
	}
	access := &wire.FileAccess{Right: right, Path: path, Guarded: why != ""}
	if why == "" {
		brief, cancel := context.WithTimeout(ctx, logTimeout)
		defer cancel()
		if a.caller.Browser.AdmitFile(brief, access) != nil {
			a.caller.Log(path, right, "allowed")
		}
		return nil
	}
	if a.caller.Browser == nil {
		a.caller.Log(path, right, "denied")
		return fault.New(fault.Denied, "%s is %s, so only the user can allow it, and there is no browser to ask in. "+
			"Use an ordinary file in the workspace or the temporary folder, or ask the user to run this with the tabwire command line.", path, why)
	}
	if err := a.caller.Browser.AdmitFile(ctx, access); err != nil {
		return fault.New(fault.CodeOf(err), "%s is %s: %v", path, why, err)
	}
	a.admitted.Store(right+path, true)
	return nil
}
