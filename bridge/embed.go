// Package bridge embeds the Pi package, so that the binary alone can install it.
package bridge

import "embed"

// Pi holds the Pi extension, its skills and its prompts.
//
//go:embed pi/tabwire.gen.js pi/skills pi/prompts
var Pi embed.FS
