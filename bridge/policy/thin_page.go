package policy

import (
	_ "embed" // for the signs
	"encoding/json"
)

//go:embed thin-page.json
var thinPage []byte

// ThinPageSigns tell that a page's content is missing, or yet to come. The host's document/wall applies them to HTML,
// and extractors/glance.ts to a page that is still loading.
type ThinPageSigns struct {
	// These are lengths of text outside the furniture. Below StillDrawing a tab waits for more. Below Thin a fetched
	// page is tried again in a tab. No frame of banners and small print has as much as Ample.
	StillDrawing, Thin, Ample int
	// Furniture surrounds the content: menus, footers and controls.
	FurnitureTags, FurnitureRoles []string
	// A spinner's id or class contains one of SpinnerNameParts, or is one of SpinnerNames.
	SpinnerNameParts, SpinnerNames []string
	// WaitingText is a pattern, in any case, for the whole text of a placeholder.
	WaitingText string
	// ExecutableScriptType is a pattern for the type of a script that runs.
	ExecutableScriptType string
}

// ThinPage returns the signs in thin-page.json.
func ThinPage() ThinPageSigns { return decode[ThinPageSigns](thinPage) }

func decode[T any](file []byte) (value T) {
	if err := json.Unmarshal(file, &value); err != nil {
		panic(err) // a mistake in an embedded file, met at start-up
	}
	return value
}
