package install

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"tabwire/bridge/home"
)

// stamp marks a folder whose whole content is ours to replace and delete.
const stamp = ".tabwire"

// tree maps slash-separated paths to file contents.
type tree map[string][]byte

func readTree(files fs.FS) (tree, error) {
	content := tree{}
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content[path], err = fs.ReadFile(files, path)
		}
		return err
	})
	return content, err
}

// differences lists the paths that folder lacks, holds with other content, or should not hold.
func (want tree) differences(folder string) []string {
	have, _ := readTree(os.DirFS(folder))
	var paths []string
	for path, content := range want {
		if found, ok := have[path]; !ok || !bytes.Equal(found, content) {
			paths = append(paths, path)
		}
	}
	for path := range have {
		if _, ok := want[path]; !ok && path != stamp {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// unpack makes folder hold exactly these files. It works in place, because Chrome forgets an extension whose folder goes away.
func (want tree) unpack(folder string) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 && !exists(filepath.Join(folder, stamp)) {
		return fmt.Errorf("%s holds files that tabwire did not write; move them, or set %s to another folder", folder, home.Variable)
	}
	if err := writeFile(filepath.Join(folder, stamp), []byte("tabwire install replaces everything in this folder.\n")); err != nil {
		return err
	}
	for _, path := range want.differences(folder) {
		var err error
		if content, ok := want[path]; ok {
			err = writeFile(filepath.Join(folder, path), content)
		} else {
			err = os.Remove(filepath.Join(folder, path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}

// copyBinary puts the running program at target, never writing into a file that a host may be running from.
func copyBinary(target string) (replaced bool, err error) {
	source, err := os.Executable()
	if err != nil {
		return false, err
	}
	if sameContent(source, target) {
		return false, os.Chmod(target, 0o755)
	}
	program, err := os.Open(source)
	if err != nil {
		return false, err
	}
	defer program.Close()
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return false, err
	}
	replaced = exists(target)
	if replaced && runtime.GOOS == "windows" {
		// Windows lets a running program be renamed, but not replaced.
		removeOldBinaries(target)
		if err := os.Rename(target, fmt.Sprintf("%s.%d.old", target, time.Now().UnixNano())); err != nil {
			return false, err
		}
	}
	if err := atomic.WriteFile(target, program); err != nil {
		return false, err
	}
	return replaced, os.Chmod(target, 0o755)
}

// removeOldBinaries deletes the copies that earlier upgrades set aside, unless they still run.
func removeOldBinaries(target string) {
	folder := filepath.Dir(target)
	old, _ := fs.Glob(os.DirFS(folder), filepath.Base(target)+".*.old")
	for _, name := range old {
		_ = os.Remove(filepath.Join(folder, name))
	}
}

func sameContent(a, b string) bool {
	first, errFirst := digest(a)
	second, errSecond := digest(b)
	return errors.Join(errFirst, errSecond) == nil && bytes.Equal(first, second)
}

func digest(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
