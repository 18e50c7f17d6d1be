package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	maxManifestEntries = 100
	spillKind          = "spill"
)

// Artifact describes a saved or spilled file to a program, with the fields that pi-agent-browser-native gives it.
type Artifact struct {
	Kind          string `json:"kind"`
	Path          string `json:"path"`
	RequestedPath string `json:"requestedPath,omitempty"`
	AbsolutePath  string `json:"absolutePath"`
	Exists        bool   `json:"exists"`
	SizeBytes     int64  `json:"sizeBytes"`
	Replaced      bool   `json:"replaced,omitempty"`
	// Status is saved, evicted (a spill file that made room) or missing.
	Status  string `json:"status"`
	Cwd     string `json:"cwd"`
	Session string `json:"session"`
}

// trail is what one command line, with all the steps of a batch, did with files.
type trail struct {
	spilled []File
	// typed is how each absolute path was asked for.
	typed map[string]string
}

// account returns the details of the files that a command line wrote, and of the session's recent ones.
func (j *Job) account(ctx context.Context, env Env, saved []File) map[string]any {
	describe := func(file File) Artifact {
		typed := env.trail.typed[file.Path]
		return Artifact{
			Kind: strings.ToLower(file.Kind), Path: cmp.Or(typed, file.Path), RequestedPath: typed, AbsolutePath: file.Path,
			Exists: true, SizeBytes: file.Size, Status: "saved", Replaced: file.Replaced, Cwd: env.Files.Folder(ctx), Session: env.Session,
		}
	}
	details := map[string]any{}
	var written []Artifact
	for _, file := range saved {
		written = append(written, describe(file))
		details["artifacts"], details["savedFile"], details["savedFilePath"] = written, describe(file), file.Path
	}
	for _, file := range env.trail.spilled {
		if !slices.ContainsFunc(saved, func(other File) bool { return other.Path == file.Path }) {
			written = append(written, describe(file))
			details["fullOutputPath"] = file.Path
		}
	}
	// Pi stores the details of every result, so the manifest goes only with those that change it.
	if len(written) > 0 {
		entries := j.remember(ctx, env, written)
		live := len(slices.DeleteFunc(slices.Clone(entries), func(entry Artifact) bool { return !entry.Exists }))
		details["artifactManifest"] = map[string]any{
			"entries": entries, "liveCount": live, "evictedCount": len(entries) - live, "maxEntries": maxManifestEntries,
		}
		details["artifactRetentionSummary"] = fmt.Sprintf("%d of this session's %s still on disk.", live, plural(len(entries), "recent file"))
	}
	return details
}

// remember adds to a session's manifest, and returns it as the disk now has it, oldest first.
func (j *Job) remember(ctx context.Context, env Env, written []Artifact) []Artifact {
	session := env.Session
	j.mu.Lock()
	entries := j.manifests[session]
	for _, artifact := range written {
		entries = slices.DeleteFunc(entries, func(old Artifact) bool { return old.AbsolutePath == artifact.AbsolutePath })
		entries = append(entries, artifact)
	}
	j.manifests[session] = entries[max(len(entries)-maxManifestEntries, 0):]
	entries = slices.Clone(j.manifests[session])
	j.mu.Unlock()

	for i := range entries {
		entry := &entries[i]
		if file, err := env.Files.Stat(ctx, entry.AbsolutePath); err != nil || file.Exists() {
			continue
		}
		entry.Exists, entry.Status = false, "missing"
		if entry.Kind == spillKind {
			entry.Status = "evicted"
		}
	}
	return entries
}
