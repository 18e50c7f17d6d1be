package visit

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tabwire/bridge/home"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// target is a web address or a file.
type target struct {
	address  *url.URL
	path     string
	fragment string
}

var (
	pathStart = regexp.MustCompile(`^(/[^/]|\.\.?[/\\]|~[/\\]|[a-zA-Z]:[/\\])`)
	// No top-level domain is spelt like these, so a missing file is not mistaken for a host.
	fileSuffix = regexp.MustCompile(`(?i)^[^/:]*\.(x?html?|pdf|txt|json|xml|markdown|csv|png|jpe?g)$`)
	drive      = regexp.MustCompile(`^/([a-zA-Z]:)`)
)

func resolve(typed, cwd string) (target, error) {
	// Pi passes a file that the user mentioned with its leading @.
	for _, name := range []string{typed, address.Unwrap(typed), strings.TrimPrefix(address.Unwrap(typed), "@")} {
		if found, ok := existingFile(name, cwd); ok {
			return found, nil
		}
	}
	text := address.Unwrap(typed)
	if strings.HasPrefix(strings.ToLower(text), "file:") {
		file, err := url.Parse(text)
		if err != nil || file.Path == "" || (file.Host != "" && file.Host != "localhost") {
			return target{}, fault.New(fault.BadInput, "%q is not the URL of a local file; give its path", text)
		}
		return target{path: filepath.FromSlash(drive.ReplaceAllString(file.Path, "$1")), fragment: file.Fragment}, nil
	}
	if pathStart.MatchString(text) || fileSuffix.MatchString(text) {
		return target{path: absolute(text, cwd)}, nil
	}
	parsed, err := address.Parse(typed)
	return target{address: parsed}, err
}

// existingFile finds name as it stands, or else as a path with a #fragment.
func existingFile(name, cwd string) (target, bool) {
	// Cleaning a path would let the ".." in a link from the web climb to any file.
	if strings.Contains(name, "://") {
		return target{}, false
	}
	path, fragment, _ := strings.Cut(name, "#")
	for _, candidate := range []target{{path: absolute(name, cwd)}, {path: absolute(path, cwd), fragment: fragment}} {
		if info, err := os.Stat(candidate.path); err == nil && info.Mode().IsRegular() {
			return candidate, true
		}
	}
	return target{}, false
}

func absolute(path, cwd string) string {
	if strings.HasPrefix(filepath.ToSlash(path), "~/") {
		if expanded, err := home.Expand(path); err == nil {
			return expanded
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cwd, path)
}

func loadFile(ctx context.Context, file target, request Request) (*Document, error) {
	page, err := fetch.ReadFile(file.path)
	if err != nil {
		return nil, err
	}
	if request.BaseURL != "" {
		base, err := address.Parse(request.BaseURL)
		if err != nil {
			return nil, err
		}
		page.URL = base.String()
	}
	return convert(ctx, page, request.Whole, file.fragment)
}
