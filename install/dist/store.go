package main

import (
	"maps"
	"slices"

	"tabwire/bridge/wire"
	"tabwire/webext"
)

// storeBuild returns the zip to upload to the Chrome Web Store.
func storeBuild() (string, []file, error) {
	contents, err := webext.StoreFiles()
	var files []file
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, file{name, 0o644, contents[name]})
	}
	return "tabwire-" + wire.Version + "-store.zip", files, err
}
