package visit

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/files"
	"tabwire/host/internal/lazy"
)

// target is a web address or a file.
type target struct {
	address  *url.URL
	file     files.Entry
	fragment string
}

var (
	pathStart = lazy.Regexp(`^(/[^/]|\.\.?[/\\]|~[/\\]|[a-zA-Z]:[/\\])`)
	// No top-level domain is spelt like these, so a missing file is not mistaken for a host.
	fileSuffix = lazy.Regexp(`(?i)^[^/:]*\.(x?html?|pdf|txt|json|xml|markdown|csv|png|jpe?g|doc[xm]?|xls[xm]?|ppt[xm]?|epub|ipynb)$`)
)

func resolve(ctx context.Context, disk *files.Access, typed string) (target, error) {
	// Pi passes a file that the user mentioned with its leading @.
	text := address.Unwrap(typed)
	for _, name := range slices.Compact([]string{typed, text, strings.TrimPrefix(text, "@")}) {
		if found, ok := existingFile(ctx, disk, name); ok {
			return found, nil
		}
	}
	if strings.HasPrefix(strings.ToLower(text), "file:") {
		path, fragment, ok := address.FilePath(text)
		if !ok {
			return target{}, fault.New(fault.BadInput, "%q is not the URL of a local file; give its path", text)
		}
		file, err := disk.Stat(ctx, path)
		return target{file: file, fragment: fragment}, err
	}
	if pathStart.MatchString(text) || fileSuffix.MatchString(text) {
		file, err := disk.Stat(ctx, text)
		return target{file: file}, err
	}
	parsed, err := address.Parse(typed)
	return target{address: parsed}, err
}

// existingFile finds name as it stands, or else as a path with a #fragment.
func existingFile(ctx context.Context, disk *files.Access, name string) (target, bool) {
	// Cleaning a path would let the ".." in a link from the web climb to any file.
	if strings.Contains(name, "://") {
		return target{}, false
	}
	if file, err := disk.Stat(ctx, name); err == nil && file.IsFile() {
		return target{file: file}, true
	}
	path, fragment, found := strings.Cut(name, "#")
	if !found {
		return target{}, false
	}
	file, err := disk.Stat(ctx, path)
	return target{file: file, fragment: fragment}, err == nil && file.IsFile()
}

func (j *Job) loadFile(ctx context.Context, client *fetch.Client, file target, request Request) (*Document, error) {
	page, err := client.ReadFile(ctx, file.file)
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
	return j.convert(ctx, page, request.Part, file.fragment)
}
