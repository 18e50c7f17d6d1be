package deadline

import (
	"net/http"
	"time"
)

// RetryAfter returns how long a server asks to be left alone, or otherwise if it does not say.
func RetryAfter(header http.Header, otherwise time.Duration) time.Duration {
	value := header.Get("Retry-After")
	if pause, err := time.ParseDuration(value + "s"); err == nil {
		return max(pause, 0)
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0)
	}
	return otherwise
}
