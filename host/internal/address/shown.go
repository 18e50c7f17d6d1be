package address

import (
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// MaxShown is how many characters of a URL go into a text or an error. A redirect can make one megabytes long.
const MaxShown = 300

var (
	anyURL = lazy.Regexp(`(?i)\b(https?|blob|data):\S+`)
	// The second form is a password with an unescaped / ? or # in it, which no parser takes but which is a secret all the same.
	login = lazy.Regexp(`^(\s*\w+://)?(?:[^/?#]*|[^/?#:]*:\d*[^\d/?#].*)@`)
)

// Short is a URL as it may be shown: without its secrets, and cut if it is too long.
func Short(address string) string { return text.Clip(Conceal(address), MaxShown) }

// ShortWithin applies Short to each URL in a message.
func ShortWithin(message string) string {
	return anyURL.ReplaceAllStringFunc(ConcealWithin(message), func(address string) string { return text.Clip(address, MaxShown) })
}

// Redact masks the user and password in a URL, which may be malformed or a template.
func Redact(address string) string { return login.ReplaceAllString(address, "${1}***@") }
