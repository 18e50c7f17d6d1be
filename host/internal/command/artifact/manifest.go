package artifact

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

const maxManifestEntries = 100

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

// Report tells a client of the files that one command wrote.
type Report struct {
	Artifacts     []Artifact `json:"artifacts,omitempty"`
	SavedFile     *Artifact  `json:"savedFile,omitempty"`
	SavedFilePath string     `json:"savedFilePath,omitempty"`
	// FullOutputPath is set when the output was cut to its budget.
	FullOutputPath string `json:"fullOutputPath,omitempty"`
	// Pi stores the details of every result, so the manifest goes only with those that change it.
	Manifest  *Manifest `json:"artifactManifest,omitempty"`
	Retention string    `json:"artifactRetentionSummary,omitempty"`
}

// Manifest lists a session's recent files, oldest first.
type Manifest struct {
	Entries      []Artifact `json:"entries"`
	LiveCount    int        `json:"liveCount"`
	EvictedCount int        `json:"evictedCount"`
	MaxEntries   int        `json:"maxEntries"`
}

// Manifests keeps each session's recent files. The zero value is ready to use.
type Manifests struct {
	mu        sync.Mutex
	bySession map[string][]Artifact
}

// Forget removes a session's manifest.
func (m *Manifests) Forget(session string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.bySession, session)
}

// Record adds the saved files, and those that the store spilled, to the session's manifest.
func (m *Manifests) Record(ctx context.Context, session string, store *Store, saved []File) Report {
	describe := func(file File) Artifact {
		typed := store.typed[file.Path]
		return Artifact{
			Kind: strings.ToLower(file.Kind), Path: cmp.Or(typed, file.Path), RequestedPath: typed, AbsolutePath: file.Path,
			Exists: true, SizeBytes: file.Size, Status: "saved", Replaced: file.Replaced, Cwd: store.files.Folder(ctx), Session: session,
		}
	}
	var report Report
	for _, file := range saved {
		described := describe(file)
		report.Artifacts, report.SavedFile, report.SavedFilePath = append(report.Artifacts, described), &described, file.Path
	}
	written := slices.Clone(report.Artifacts)
	for _, file := range store.spilled {
		if !slices.ContainsFunc(saved, func(other File) bool { return other.Path == file.Path }) {
			written, report.FullOutputPath = append(written, describe(file)), file.Path
		}
	}
	if len(written) > 0 {
		entries := m.add(session, written)
		live := checkOnDisk(ctx, store.files, entries)
		report.Manifest = &Manifest{entries, live, len(entries) - live, maxManifestEntries}
		report.Retention = fmt.Sprintf("%d of this session's %s still on disk.", live, text.Plural(len(entries), "recent file"))
	}
	return report
}

// add returns a copy of the session's entries.
func (m *Manifests) add(session string, written []Artifact) []Artifact {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bySession == nil {
		m.bySession = map[string][]Artifact{}
	}
	entries := m.bySession[session]
	for _, artifact := range written {
		entries = slices.DeleteFunc(entries, func(old Artifact) bool { return old.AbsolutePath == artifact.AbsolutePath })
		entries = append(entries, artifact)
	}
	m.bySession[session] = entries[max(len(entries)-maxManifestEntries, 0):]
	return slices.Clone(m.bySession[session])
}

// checkOnDisk marks the entries whose files are gone, and counts the rest.
func checkOnDisk(ctx context.Context, disk *files.Access, entries []Artifact) (live int) {
	for i := range entries {
		entry := &entries[i]
		if file, err := disk.Stat(ctx, entry.AbsolutePath); err != nil || file.Exists() {
			live++
			continue
		}
		entry.Exists, entry.Status = false, "missing"
		if entry.Kind == spillKind {
			entry.Status = "evicted"
		}
	}
	return live
}
