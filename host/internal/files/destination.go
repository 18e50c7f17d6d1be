package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
)

// Output describes a file that is about to be made.
type Output struct {
	// Kind is such as "Screenshot".
	Kind string
	// Suffixes are those that suit the content, the usual one first. Nil is for content that is not known yet.
	Suffixes []string
	// Private keeps a new file from other users.
	Private bool
	// Overwrite lets a tool call replace a file that tabwire did not write.
	Overwrite bool
}

// Destination is a file or a folder that may be written to.
type Destination struct {
	// Path is as the caller knows it, made absolute.
	Path     string
	IsFolder bool

	access *Access
	output Output
}

// Plan checks all that can be checked about a path, and waits for the user's consent where that is needed.
// So a command fails before it has done anything.
func (a *Access) Plan(ctx context.Context, typed string, output Output) (*Destination, error) {
	entry, err := a.Find(ctx, typed)
	if err != nil {
		return nil, err
	}
	to := &Destination{Path: entry.Path, access: a, output: output}
	to.IsFolder = entry.disk.GetKind() == wire.DiskEntry_KIND_FOLDER || strings.HasSuffix(filepath.ToSlash(address.Unwrap(typed)), "/")
	probe := entry.Resolved()
	if to.IsFolder {
		probe = join(probe, "file"+slices.Concat(output.Suffixes, []string{""})[0])
		err = to.clear(ctx, toSave, entry.Resolved(), probe, true)
	} else {
		err = to.check(ctx, entry)
	}
	if err != nil {
		return nil, err
	}
	trial := a.draft(ctx, Entry{entry.Path, &wire.DiskEntry{Path: probe}}, false)
	defer trial.Discard()
	if err := trial.send(false, false); err != nil {
		return nil, err
	}
	return to, nil
}

// check decides whether the file at a path, as it is now, may be written.
func (d *Destination) check(ctx context.Context, file Entry) error {
	if file.Exists() && !file.IsFile() {
		return fault.New(fault.BadInput, "%s is not an ordinary file. Give another path.", file.Path)
	}
	for _, path := range []string{file.Path, file.Resolved()} {
		if err := d.output.suits(path); err != nil {
			return err
		}
	}
	places, err := d.access.where(ctx)
	if err != nil {
		return err
	}
	if !file.Exists() || places.GetCommandLine() || d.access.wrote(ctx, file) {
		return d.clear(ctx, toSave, file.Resolved(), file.Resolved(), true)
	}
	if !d.output.Overwrite {
		return fault.New(fault.BadInput, "%s exists, and is not as tabwire wrote it. Give another path or, if it is meant to be lost, add --overwrite.", file.Path)
	}
	return d.clear(ctx, toReplace, file.Resolved(), file.Resolved(), false)
}

// clear gets the user's consent to subject, a file or its folder, if the path needs it. The rest is logged once it is written.
func (d *Destination) clear(ctx context.Context, right, subject, path string, losesNothing bool) error {
	a := d.access
	places, err := a.where(ctx)
	if err != nil {
		return err
	}
	why := a.judge(places, path, losesNothing && isPictureOrPDF(path))
	if why == "" {
		return nil
	}
	_, err = chrome.RetryAfterApproval(ctx, a.caller.Browser, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, a.admit(ctx, right, subject, why)
	})
	return err
}

// next returns the file to write. In a folder it is always a new one, since the caller did not name it.
func (d *Destination) next(ctx context.Context, name string) (Entry, error) {
	if !d.IsFolder {
		return d.access.Stat(ctx, d.Path)
	}
	folder, err := d.access.Stat(ctx, d.Path)
	if err != nil {
		return Entry{}, err
	}
	name = filepath.Base(name)
	suffix := filepath.Ext(name)
	for number, numbered := 2, name; ; number++ {
		file, err := d.access.Stat(ctx, join(d.Path, numbered))
		if err != nil {
			return file, err
		}
		if !file.Exists() && file.Resolved() == join(folder.Resolved(), numbered) {
			if _, agreed := d.access.admitted.Load(toSave + folder.Resolved()); agreed {
				return file, nil
			}
			return file, d.clear(ctx, toSave, file.Resolved(), file.Resolved(), true)
		}
		numbered = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, suffix), number, suffix)
	}
}
