package chrome

import (
	"context"

	"tabwire/bridge/wire"
)

// AdmitFile logs the use of a local file. For a guarded one, it fails until the user has agreed.
func (b *Browser) AdmitFile(ctx context.Context, access *wire.FileAccess) error {
	_, err := b.read(ctx, &wire.Request{Op: &wire.Request_FileAccess{FileAccess: access}})
	return err
}
