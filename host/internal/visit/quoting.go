package visit

import (
	"net/url"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// addressWithPath skips a bare origin, and so the origin in a mark's own tag.
var addressWithPath = lazy.Regexp(`https?://[^\s/"]+/\S*[^\s.,:;)]`)

// markRedirects marks the addresses in an error that the site chose, which is all but the one that was asked for.
func markRedirects(err error, asked *url.URL) error {
	if err == nil {
		return nil
	}
	message := addressWithPath.ReplaceAllStringFunc(err.Error(), func(found string) string {
		if strings.HasPrefix(asked.String(), found) || strings.HasPrefix(address.Short(asked.String()), found) {
			return found
		}
		return text.UntrustedInline(found, found)
	})
	if message == err.Error() {
		return err
	}
	return &wire.Fault{Code: string(fault.CodeOf(err)), Message: message}
}
