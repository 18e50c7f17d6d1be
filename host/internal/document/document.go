// Package document has what the readers of file formats share. Each format has a package below it.
package document

import (
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// Text is what a file says.
type Text struct {
	Title, Author, Markdown string
	// Notes say what was left out or changed. They are shown as our own words, so they never quote the file.
	Notes []string
	// Gaps are those of the notes which say that something could not be read.
	Gaps []string
}

// Damaged is the failure for a file that cannot be read to its end. The cause may quote the file.
func Damaged(cause error) error {
	return fault.New(fault.BadInput, "The file is damaged or incomplete (%s). Download it again.", text.UntrustedInline("file", text.Clip(text.PrintableLine(cause.Error()), 160)))
}

// TooLarge is the failure for a file that is over a limit, such as "1,000 cells".
func TooLarge(limit string) error {
	return fault.New(fault.TooLarge, "The file is over the limit of %s. Split it and read the parts.", limit)
}

// MaxText is the most Markdown that one file may give, in bytes.
const MaxText = 32 << 20

// TooMuchText is the failure for a file that passes MaxText.
func TooMuchText() error { return TooLarge("32 MB of text") }

// Encrypted is the failure for a file that has a password.
func Encrypted() error {
	return fault.New(fault.Unsupported, "The file is encrypted and needs a password. Save an unlocked copy and read that.")
}

// Picture stands for a picture inside a file, which has no address. The description may be empty.
func Picture(description string) string {
	if description = text.OneLine(description); description == "" {
		return "(Picture)"
	}
	return "(Picture: " + description + ")"
}
