package address

import (
	"net/url"
	"slices"
	"strings"

	"tabwire/host/internal/lazy"
)

// Hidden stands where a secret was.
const Hidden = "[hidden]"

const (
	// sampleLength is enough of a value to judge it by.
	sampleLength = 200
	// minCopyLength keeps a short value, which a page may hold by chance, from being looked for in its text.
	minCopyLength = 8
)

var (
	// The escaped forms belong to a URL that is itself a parameter's value.
	parameterName   = lazy.Regexp(`(?i)(?:^|[?&#;]|%3F|%26|%23)((?:[\w.\[\]-]|%5[BD]){1,100})(=|%3D)`)
	valueEnd        = lazy.Regexp(`[&#\s"<>]|$`)
	pathValueEnd    = lazy.Regexp(`[?&#\s"<>]|$`)
	escapedValueEnd = lazy.Regexp(`[&#\s"<>]|%26|%23|$`)
	userInfo        = lazy.Regexp(`^(\w+://)[^/?#\s]*@`)
	urlInText       = lazy.Regexp(`(?i)\b(?:https?|wss?)://[^\s"<>]*[^\s"<>.,:;!?)'` + "`]")
	plainWord       = lazy.Regexp(`^[A-Za-z]?[a-z]*$`)
)

// span is where a parameter's value lies in a URL.
type span struct{ start, end int }

func secretSpans(address string) []span {
	var spans []span
	end := 0
	for _, match := range parameterName.FindAllStringSubmatchIndex(address, -1) {
		name, start, ending := address[match[2]:match[3]], match[1], valueEnd
		if address[match[4]] != '=' {
			ending = escapedValueEnd
		} else if address[match[0]] == ';' {
			ending = pathValueEnd
		}
		sample := address[start:min(start+sampleLength, len(address))]
		if start >= end && isSecretPair(name, sample[:ending.FindStringIndex(sample)[0]]) {
			end = start + ending.FindStringIndex(address[start:])[0]
			spans = append(spans, span{start, end})
		}
	}
	return spans
}

// Conceal hides the secrets in a URL's user info, query and fragment, and leaves every other character as it is.
func Conceal(address string) string {
	address = userInfo.ReplaceAllString(address, "${1}***@")
	var shown strings.Builder
	end := 0
	for _, secret := range secretSpans(address) {
		shown.WriteString(address[end:secret.start] + Hidden)
		end = secret.end
	}
	return shown.String() + address[end:]
}

// ConcealWithin applies Conceal to each URL in a message.
func ConcealWithin(message string) string { return urlInText.ReplaceAllStringFunc(message, Conceal) }

// CopyHider hides the secrets of the address that a read ended at, where the page repeats them. It leaves those of the
// address that was asked for: the agent has them already, and needs the links that carry them on.
func CopyHider(final, asked string) *strings.Replacer {
	var pairs []string
	for _, secret := range secretSpans(final) {
		value := final[secret.start:secret.end]
		plain, err := url.QueryUnescape(value)
		if err != nil {
			plain = value
		}
		if value == Hidden || strings.Contains(asked, "="+value) || strings.Contains(asked, "="+plain) {
			continue
		}
		if len(plain) < minCopyLength || plainWord.MatchString(plain) {
			name := final[strings.LastIndexAny(final[:secret.start], "?&#;")+1 : secret.start]
			pairs = append(pairs, name+value, name+Hidden)
			continue
		}
		inMarkdown := strings.NewReplacer("_", `\_`, "*", `\*`).Replace(plain)
		pairs = append(pairs, url.QueryEscape(value), Hidden, value, Hidden, plain, Hidden, inMarkdown, Hidden)
	}
	return strings.NewReplacer(pairs...)
}

// HasHiddenPart reports whether an address is one that we showed with a secret taken out.
func HasHiddenPart(address *url.URL) bool {
	const randomSample = "a1b2c3d4e5f6"
	for name, values := range address.Query() {
		// A search for the CSS selector [hidden] is not one.
		if slices.Contains(values, Hidden) && isSecretPair(name, randomSample) {
			return true
		}
	}
	return false
}
