// Package bridge embeds the Pi package, so that the binary alone can install it.
package bridge

import "embed"

// Pi holds the Pi extension, its skills and prompts, and the two files of the wire protocol that it imports.
//
//go:embed pi wire/peer.ts wire/fault.ts
var Pi embed.FS
