package wire

import "fmt"

const (
	// Protocol changes only when an older peer could no longer understand us. peer.ts has the same number.
	Protocol = 1
	// Version is the product's version. package.json has the same one, and gives it to the extension.
	Version = "0.1.0"
	// StoreBuild stands for the digest in the hello of an extension from a store, which cannot reload itself.
	StoreBuild = "store"
)

// mismatch explains two protocol numbers that differ, or returns nil.
func mismatch(ours, theirs *Hello) error {
	if theirs.GetProtocol() == ours.GetProtocol() {
		return nil
	}
	older := theirs
	if ours.GetProtocol() < theirs.GetProtocol() {
		older = ours
	}
	fix := "run `tabwire install` from the newer version"
	switch {
	case older.GetExtension().GetBuild() == StoreBuild:
		fix = fmt.Sprintf("restart the browser, which lets the store update the extension. If it stays at %[1]s, use tabwire %[1]s until it does", older.GetVersion())
	case older.GetExtension() != nil:
		fix = "run `tabwire install`, then press Reload on tabwire's card in chrome://extensions"
	case older.GetClient() != nil:
		fix += ", then restart the agent"
	}
	return &Fault{Code: "no_browser", Message: fmt.Sprintf("%s cannot talk to %s: %s", describe(ours), describe(theirs), fix)}
}

func describe(hello *Hello) string {
	role := "client"
	switch {
	case hello.GetHost() != nil:
		role = "host"
	case hello.GetExtension() != nil:
		role = "extension"
	}
	return fmt.Sprintf("tabwire's %s %s (protocol %d)", role, hello.GetVersion(), hello.GetProtocol())
}
