package visit

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

const (
	// thinProse is the least text, in bytes outside menus and links, that we believe to be a page's content.
	thinProse = 500
	// ampleProse is so much that no frame of banners and small print has it.
	ampleProse = 4000
	// emptyProse is room for a heading and "Loading…".
	emptyProse = 120
)

// shape is what tells a page from a script's empty shell, a challenge or a sign-in form. One pass over the tags finds it.
type shape struct {
	title string
	// opening is the start of the visible text, in lower case.
	opening string
	// prose counts the text outside links, menus and controls; links counts the link text outside menus.
	prose, links int
	// content counts both inside <main> or an app's mount point, if there is one.
	content     int
	hasMain     bool
	placeholder bool // a spinner, a skeleton, or an empty mount point
	scripted    bool // scripts or frames could add to it
	article     bool
	password    bool
	textFields  int
	captcha     bool
	refresh     string
}

var (
	executable  = regexp.MustCompile(`(?i)^$|script|module`)
	mountID     = regexp.MustCompile(`(?i)^_*(root|app|next|nuxt|gatsby|main|content|(main|page|app|react)[-_]?(content|root|app|outlet))$`)
	spinner     = regexp.MustCompile(`(?i)skeleton|spinner|shimmer|(^| )loading($| )`)
	frameNames  = regexp.MustCompile(`(?i)cookie|consent|(^|[ _-])(nav|navbar|menu|footer|sidebar)($|[ _-])`)
	refreshTo   = regexp.MustCompile(`(?i)^\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
	invisible   = htmltree.NewSet("script style noscript template svg iframe textarea select")
	furniture   = htmltree.NewSet("nav header footer aside button dialog")
	frameRoles  = htmltree.NewSet("navigation banner contentinfo complementary dialog menu")
	neverClosed = htmltree.NewSet("area base br col embed hr img input link meta source track wbr p li dt dd td th tr option html body")
)

// region follows one element to its end tag.
type region struct {
	tag   string
	depth int
}

func (r *region) open() bool { return r.depth > 0 }

func (r *region) start(tag string, begins bool) {
	if r.open() && tag == r.tag {
		r.depth++
	} else if !r.open() && begins && !neverClosed[tag] {
		*r = region{tag, 1}
	}
}

// end reports whether tag closed the region.
func (r *region) end(tag string) bool {
	if !r.open() || tag != r.tag {
		return false
	}
	r.depth--
	return r.depth == 0
}

type shapeScanner struct {
	shape
	hidden, frame, link, main, mount, titled region
	mountText                                int
	text                                     strings.Builder
}

// shapeOf works on bytes in any ASCII-compatible charset.
func shapeOf(page []byte) shape {
	var s shapeScanner
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			s.opening = strings.ToLower(s.text.String())
			return s.shape
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag(tokens.Token(), kind == html.StartTagToken)
		case html.EndTagToken:
			name, _ := tokens.TagName()
			s.endTag(string(name))
		case html.TextToken:
			if !s.hidden.open() {
				s.addText(bytes.Join(bytes.Fields(tokens.Text()), []byte(" ")))
			}
		}
	}
}

func (s *shapeScanner) startTag(token html.Token, hasEnd bool) {
	tag := token.Data
	attribute := func(name string) string {
		for _, a := range token.Attr {
			if a.Key == name {
				return a.Val
			}
		}
		return ""
	}
	id, role := attribute("id"), attribute("role")
	switch tag {
	case "script":
		s.scripted = s.scripted || executable.MatchString(attribute("type"))
	case "iframe", "frame":
		s.scripted = true
	case "article":
		s.article = true
	case "textarea":
		s.textFields++
	case "input":
		kind := strings.ToLower(attribute("type"))
		s.password = s.password || kind == "password"
		if kind == "" || kind == "text" || kind == "email" {
			s.textFields++
		}
	case "meta":
		if match := refreshTo.FindStringSubmatch(attribute("content")); match != nil && strings.EqualFold(attribute("http-equiv"), "refresh") {
			s.refresh = strings.TrimSpace(match[1])
		}
	}
	// Past this much prose the page is plainly content, and names need no more matching.
	names := ""
	if s.prose < ampleProse {
		names = id + " " + attribute("class")
		s.captcha = s.captcha || captchaMarkup.MatchString(names+" "+attribute("action")+" "+attribute("src"))
		if !s.hidden.open() && !s.frame.open() {
			s.placeholder = s.placeholder || attribute("aria-busy") == "true" || spinner.MatchString(names)
		}
	}
	if !hasEnd {
		return
	}
	isMain := tag == "main" || role == "main"
	if isMain {
		// A wrapper with a name such as "has-sidebar" was no frame after all.
		s.hasMain, s.frame = true, region{}
	}
	isMount := isMain || mountID.MatchString(id) || tag == "app-root"
	if isMount && (tag == "div" || tag == "section" || isMain || tag == "app-root") {
		s.mount, s.mountText = region{}, 0
	} else {
		isMount = false
	}
	s.mount.start(tag, isMount)
	s.main.start(tag, isMain)
	s.hidden.start(tag, invisible[tag] || hasAttribute(token, "hidden"))
	s.frame.start(tag, !isMount && (furniture[tag] || frameRoles[role] || frameNames.MatchString(names)))
	s.link.start(tag, tag == "a")
	s.titled.start(tag, tag == "title")
}

func hasAttribute(token html.Token, name string) bool {
	for _, attribute := range token.Attr {
		if attribute.Key == name {
			return true
		}
	}
	return false
}

func (s *shapeScanner) endTag(tag string) {
	if s.mount.end(tag) && s.mountText < emptyProse {
		s.placeholder = true
	}
	for _, r := range []*region{&s.hidden, &s.frame, &s.link, &s.main, &s.titled} {
		r.end(tag)
	}
}

func (s *shapeScanner) addText(text []byte) {
	if s.titled.open() {
		s.title += string(text)
		return
	}
	if s.text.Len() < ampleProse && len(text) > 0 {
		s.text.Write(text[:min(len(text), ampleProse)])
		s.text.WriteByte(' ')
	}
	if s.frame.open() {
		return
	}
	if s.link.open() {
		s.links += len(text)
	} else {
		s.prose += len(text)
	}
	s.mountText += len(text)
	if s.main.open() {
		s.content += len(text)
	}
}

// isShell reports whether the page's real content may be yet to come from its scripts or frames.
func (s shape) isShell() bool {
	return s.scripted && (s.prose < thinProse || s.hasMain && s.content < thinProse || s.placeholder && s.prose < ampleProse)
}

// needsScript reports whether the page is a shell beyond doubt.
func (s shape) needsScript() bool {
	return s.scripted && (s.prose+s.links == 0 || s.placeholder && s.prose < emptyProse && s.content < emptyProse && s.asksToWait())
}

func (s shape) asksToWait() bool {
	return s.hasMain && s.content == 0 || strings.Contains(s.opening, "loading") || strings.Contains(s.opening, "javascript")
}

// redirect returns where a page that is nothing but a <meta refresh> leads, or nil.
func (s shape) redirect(from string) *url.URL {
	base, err := url.Parse(from)
	if err != nil || s.refresh == "" || s.prose >= thinProse {
		return nil
	}
	to, err := base.Parse(s.refresh)
	if err != nil || (to.Scheme != "http" && to.Scheme != "https") || to.String() == from {
		return nil
	}
	return to
}
