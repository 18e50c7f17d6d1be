// Command dist builds the release: one archive per platform, the extension as a zip and as Firefox's add-on, and their checksums.
// npm.go and store.go add the npm packages and the store's zip. Arguments such as linux/amd64 choose the platforms.
// Run it from the project's root once the extension is built, as `make dist` does. One commit always gives the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/webext"
)

var everyPlatform = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// epoch stands in for every file's time. Zip cannot hold an earlier one.
var epoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the folder to write to")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = everyPlatform
	}
	if err := release(*out, platforms); err != nil {
		log.Fatal(err)
	}
}

func release(out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	write := func(name string, content []byte) error {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Printf("%s  %.1f MB\n", filepath.Join(out, name), float64(len(content))/1e6)
		return os.WriteFile(filepath.Join(out, name), content, 0o644)
	}
	publish := func(name string, files []file) error {
		pack := packTar
		if filepath.Ext(name) == ".zip" {
			pack = packZip
		}
		var archive bytes.Buffer
		if err := pack(&archive, files); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return write(name, archive.Bytes())
	}

	for _, platform := range platforms {
		name, files, err := bundle(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := publish(name, files); err != nil {
			return err
		}
		if name, files, err = npmBinary(platform, files[len(files)-1]); err != nil {
			return err
		}
		if err := publish(name, files); err != nil {
			return err
		}
	}
	for _, gather := range []func() (string, []file, error){npmLauncher, storeBuild} {
		name, files, err := gather()
		if err != nil {
			return err
		}
		if err := publish(name, files); err != nil {
			return err
		}
	}
	extension, err := collect(webext.Files(), "", ".")
	if err != nil {
		return err
	}
	if err := publish("tabwire-"+wire.Version+"-extension.zip", extension); err != nil {
		return err
	}
	addOn, err := webext.FirefoxAddOn()
	if err == nil {
		err = write("tabwire-"+wire.Version+"-firefox.xpi", addOn)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// bundle compiles for one platform, and returns its archive's name and contents, the program last.
func bundle(platform string) (string, []file, error) {
	system, architecture, _ := strings.Cut(platform, "/")
	folder := fmt.Sprintf("tabwire-%s-%s-%s", wire.Version, system, architecture)
	program, suffix := "tabwire", ".tar.gz"
	if system == "windows" {
		program, suffix = "tabwire.exe", ".zip"
	}
	scratch, err := os.MkdirTemp("", "tabwire-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(scratch, program), "./host")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	binary, err := os.ReadFile(filepath.Join(scratch, program))
	if err != nil {
		return "", nil, err
	}
	manual, err := collect(os.DirFS("."), folder+"/", "LICENSE", "README.md", "docs")
	return folder + suffix, append(manual, file{folder + "/" + program, 0o755, binary}), err
}

// collect reads the files at or under roots, and puts prefix before their names.
func collect(source fs.FS, prefix string, roots ...string) ([]file, error) {
	var files []file
	for _, root := range roots {
		err := fs.WalkDir(source, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(source, path)
			files = append(files, file{prefix + path, 0o644, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func packTar(w io.Writer, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: epoch}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
