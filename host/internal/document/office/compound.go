package office

import (
	"bytes"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/fault"
)

// IsCompound reports whether data is in the container of the old binary formats, which also holds the new ones when they are encrypted.
func IsCompound(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"))
}

// Refusal says why such a container cannot be read. It is nil for one that holds no Office file.
// One file may be embedded in another, so the suffix of its name decides between them.
func Refusal(data []byte, suffix string) error {
	if hasStream(data, "EncryptedPackage") || hasStream(data, "EncryptionInfo") {
		return document.Encrypted()
	}
	var refusal error
	for _, old := range [][3]string{{"PowerPoint Document", "PowerPoint", ".ppt"}, {"WordDocument", "Word", ".doc"}, {"Workbook", "Excel", ".xls"}, {"Book", "Excel", ".xls"}} {
		if hasStream(data, old[0]) && (refusal == nil || suffix == old[2]) {
			refusal = fault.New(fault.Unsupported, "The file is in the old binary %s format (%s), which cannot be read. Save it as %[2]sx and read that.", old[1], old[2])
		}
	}
	return refusal
}

// hasStream looks for a name in UTF-16 at each place where an entry of the directory could start.
func hasStream(data []byte, name string) bool {
	const entrySize = 128
	wide := []byte(strings.Join(strings.Split(name, ""), "\x00") + "\x00\x00\x00")
	for at := 0; at+entrySize <= len(data); at += entrySize {
		if bytes.EqualFold(data[at:at+len(wide)], wide) {
			return true
		}
	}
	return false
}
