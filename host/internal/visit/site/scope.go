package site

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// maxAddress is where many servers refuse an address.
const maxAddress = 2048

var (
	// staticSuffixes name files that a server hands out as they are. scriptSuffixes name pages that it computes.
	staticSuffixes = htmltree.NewSet("html htm md mdx markdown txt rst pdf")
	scriptSuffixes = htmltree.NewSet("php asp aspx ashx jsp jsf xhtml shtml cfm cgi pl do action xml")
	assetSuffixes  = htmltree.NewSet("png jpg jpeg gif webp avif svg ico bmp tif tiff css map woff woff2 ttf otf eot mp3 mp4 m4a mov avi mkv webm ogg wav " +
		"zip gz tgz bz2 xz zst tar 7z rar exe msi dmg pkg deb rpm apk iso jar whl wasm bin sig asc rss atom ics inv")

	indexFile = lazy.Regexp(`(?i)/(index|default)\.(x?html?|php|aspx?|jsp)$|/index$`)
	// A parameter like these shows the same page in another way, and may store that choice for the user.
	viewParameter = lazy.Regexp(`(?i)^(ref|order)=\D*$|^(ref_src|referr?er|highlight|print|printable|sort|sort_?by|order_?by|` +
		`lang|language|locale|hl|uselang|setlang|theme|skin|useskin|currency|phpsessid|jsessionid)(=|$)`)
	sessionInPath = lazy.Regexp(`(?i);jsessionid=[^/]*`)
	// Some servers read these as a step up, after the browser has passed them on.
	climbs = lazy.Regexp(`\\|(^|/)\.\.?(/|;|$)`)
)

// scope is the part of a site that lies under an address.
type scope struct {
	// root has a path that ends in a slash.
	root *url.URL
	// chosen are the parameters of the address as it was given, which its links may carry on.
	chosen []string
}

// scopeOf takes the address of a file, such as /docs/intro.html, for its folder.
func scopeOf(start *url.URL) scope {
	folder := start.Path
	if suffix := suffixOf(start.Path); staticSuffixes[suffix] || scriptSuffixes[suffix] || indexFile.MatchString(folder) {
		folder = path.Dir(folder)
	}
	root := &url.URL{Scheme: start.Scheme, Host: hostOf(start), Path: strings.TrimRight(folder, "/") + "/"}
	return scope{root, strings.Split(start.RawQuery, "&")}
}

// movedTo returns the scope once its first page has redirected: the same folder if the page is still in it.
func (s scope) movedTo(final *url.URL) scope {
	moved := scopeOf(final)
	if strings.HasPrefix(final.Path+"/", s.root.Path) {
		moved.root.Path = s.root.Path
	}
	return moved
}

// isSameSite ignores the scheme and a leading www, which old links and sitemaps often get wrong.
func (s scope) isSameSite(link *url.URL) bool {
	isWeb := link.Scheme == "http" || link.Scheme == "https"
	return isWeb && link.User == nil && strings.TrimPrefix(hostOf(link), "www.") == strings.TrimPrefix(s.root.Host, "www.")
}

func (s scope) holds(link *url.URL) bool {
	return s.isSameSite(link) && strings.HasPrefix(link.Path+"/", s.root.Path) && !climbs.MatchString(link.Path)
}

// below returns the part of a path that the caller did not choose.
func (s scope) below(link *url.URL) string { return strings.TrimPrefix(link.Path, s.root.Path) }

// clean returns the address to request for a link on the same site.
func (s scope) clean(link *url.URL) *url.URL {
	clean := &url.URL{Scheme: s.root.Scheme, Host: s.root.Host, Path: sessionInPath.ReplaceAllString(link.Path, ""), RawPath: link.RawPath}
	if clean.Path == "" {
		clean.Path = "/"
	}
	if link.RawQuery != "" {
		parameters := slices.DeleteFunc(strings.Split(address.WithoutTracking(link.RawQuery), "&"), func(parameter string) bool {
			return parameter == "" || viewParameter.MatchString(parameter) && !slices.Contains(s.chosen, parameter)
		})
		clean.RawQuery = strings.Join(parameters, "&")
	}
	// An app's route is a page of its own, and any other fragment is a place in one.
	if route, _, _ := strings.Cut(link.Fragment, "?id="); isRoute(route) {
		clean.Fragment = route
	}
	return clean
}

func isRoute(fragment string) bool {
	return strings.IndexAny(fragment, "/!") == 0 && strings.Trim(fragment, "/!") != ""
}

// keyOf is equal for the clean addresses of one page. llms.txt names a page's Markdown copy by adding .md.
func keyOf(clean *url.URL) string {
	folder := strings.TrimRight(indexFile.ReplaceAllString(strings.TrimSuffix(clean.Path, ".md"), ""), "/")
	return folder + "?" + strings.Join(slices.Sorted(strings.SplitSeq(clean.RawQuery, "&")), "&") + "#" + clean.Fragment
}

func hostOf(link *url.URL) string {
	usualPort := ":80"
	if link.Scheme == "https" {
		usualPort = ":443"
	}
	return strings.TrimSuffix(strings.ToLower(link.Host), usualPort)
}

func suffixOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }
