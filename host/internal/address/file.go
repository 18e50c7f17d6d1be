package address

import (
	"net/url"
	"path/filepath"

	"tabwire/host/internal/lazy"
)

var drive = lazy.Regexp(`^/([a-zA-Z]:)`)

// FilePath returns the path that a file: URL names, if it is on this machine.
func FilePath(text string) (path, fragment string, ok bool) {
	file, err := url.Parse(text)
	if err == nil && drive.MatchString("/"+file.Host) && len(file.Host) == len("C:") { // file://C:/ lacks a slash, and browsers take it
		file.Host, file.Path = "", "/"+file.Host+file.Path
	}
	if err != nil || file.Scheme != "file" || file.Path == "" || (file.Host != "" && file.Host != "localhost") {
		return "", "", false
	}
	return filepath.FromSlash(drive.ReplaceAllString(file.Path, "$1")), file.Fragment, true
}
