package install

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"tabwire/bridge/home"
	"tabwire/webext"
)

var extensionID = regexp.MustCompile(`\b[a-p]{32}\b`)

// storeID is the id of the store's build of the extension, or "" if none is known.
func storeID(dir home.Dir) string { return cmp.Or(readReceipt(dir).StoreID, webext.StoreID) }

// extensionIDs are those that may start the host.
func extensionIDs(dir home.Dir) []string {
	if id := storeID(dir); id != "" && id != webext.ID {
		return []string{webext.ID, id}
	}
	return []string{webext.ID}
}

func extensionOrigins(dir home.Dir) (origins []string) {
	for _, id := range extensionIDs(dir) {
		origins = append(origins, "chrome-extension://"+id+"/")
	}
	return origins
}

// chooseStoreID takes an id, or an address that holds one. "none" forgets the last, and "" keeps it.
func (r *receipt) chooseStoreID(typed string) error {
	id := extensionID.FindString(strings.ToLower(typed))
	if typed != "" && typed != "none" && id == "" {
		return fmt.Errorf("%q holds no extension id; --store-id takes the 32 letters on its card in chrome://extensions, or its listing's address", typed)
	}
	if typed != "" {
		r.StoreID = id
	}
	return nil
}

// addingSteps are the steps that add the extension to a Chromium browser.
func addingSteps(dir home.Dir) []string {
	if id := storeID(dir); id != "" {
		return []string{
			"Open https://chromewebstore.google.com/detail/" + id + " in the profile that your agent should use.",
			`Press "Add to Chrome".`,
		}
	}
	return []string{
		"Open chrome://extensions in the profile that your agent should use.",
		`Turn on "Developer mode" and leave it on.`,
		`Press "Load unpacked" and choose ` + dir.Extension(),
	}
}
