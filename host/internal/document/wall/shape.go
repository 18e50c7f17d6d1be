package wall

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tabwire/bridge/policy"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

var signs = policy.ThinPage()

// Shape is what tells a page from a script's empty shell, a challenge or a sign-in form. One pass over the tags finds it.
type Shape struct {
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
	email       bool
	textFields  int
	// captcha is the markup of a known challenge. widget is anything that looks like a CAPTCHA.
	captcha, widget bool
	refresh         string
	styled          bool // it has a style sheet, which may hide some of its text
	unfilled        bool // some part of its content is a placeholder
}

var (
	executable  = lazy.Regexp("(?i)" + signs.ExecutableScriptType)
	mountID     = lazy.Regexp(`(?i)^_*(root|app|next|nuxt|gatsby|main|content|(main|page|app|react)[-_]?(content|root|app|outlet))$`)
	sideName    = lazy.Regexp(`(^|[ _-])(footer|sidebar)($| )`)
	refreshTo   = lazy.Regexp(`(?i)^\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
	invisible   = htmltree.NewSet("script style noscript template svg iframe textarea select")
	furniture   = htmltree.NewSet(strings.Join(signs.FurnitureTags, " "))
	frameRoles  = htmltree.NewSet(strings.Join(signs.FurnitureRoles, " "))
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
	Shape
	hidden, frame, link, main, mount, titled, badge region
	mountText                                       int
	text                                            strings.Builder
	blanks                                          blankScanner
	attributes                                      []rawAttribute
	words                                           []byte
}

// rawAttribute points into the tokenizer's buffer.
type rawAttribute struct{ key, value []byte }

// ShapeOf works on bytes in any ASCII-compatible charset.
func ShapeOf(page []byte) Shape {
	var s shapeScanner
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			s.opening = strings.ToLower(s.text.String())
			s.unfilled = s.blanks.found
			return s.Shape
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag(s.readTag(tokens), kind == html.StartTagToken)
		case html.EndTagToken:
			name, _ := tokens.TagName()
			s.endTag(atom.String(name))
		case html.TextToken:
			if !s.hidden.open() {
				s.addText(s.squeeze(tokens.Text()))
			}
		}
	}
}

// readTag returns the tag's name and keeps its attributes, without the strings that a Token would make of them all.
func (s *shapeScanner) readTag(tokens *html.Tokenizer) string {
	name, more := tokens.TagName()
	for s.attributes = s.attributes[:0]; more; {
		var next rawAttribute
		next.key, next.value, more = tokens.TagAttr()
		s.attributes = append(s.attributes, next)
	}
	return atom.String(name)
}

func (s *shapeScanner) indexOf(attribute string) int {
	return slices.IndexFunc(s.attributes, func(a rawAttribute) bool { return string(a.key) == attribute })
}

// squeeze leaves one space between words. Its result is good until the next call.
func (s *shapeScanner) squeeze(text []byte) []byte {
	s.words = s.words[:0]
	for word := range bytes.FieldsSeq(text) {
		s.words = append(append(s.words, ' '), word...)
	}
	return bytes.TrimPrefix(s.words, []byte(" "))
}

func (s *shapeScanner) startTag(tag string, hasEnd bool) {
	attribute := func(name string) string {
		if at := s.indexOf(name); at >= 0 {
			return string(s.attributes[at].value)
		}
		return ""
	}
	id, role := attribute("id"), attribute("role")
	switch tag {
	case "script":
		s.scripted = s.scripted || executable.MatchString(attribute("type"))
	case "iframe", "frame":
		s.scripted = true
	case "style":
		s.styled = true
	case "link":
		s.styled = s.styled || strings.Contains(strings.ToLower(attribute("rel")), "stylesheet")
	case "article":
		s.article = true
	case "textarea":
		// A CAPTCHA that has run keeps its token in one.
		if !strings.HasSuffix(attribute("name"), "captcha-response") {
			s.textFields++
		}
	case "input":
		kind := strings.ToLower(attribute("type"))
		s.password = s.password || kind == "password"
		s.email = s.email || kind == "email"
		if kind == "" || kind == "text" || kind == "email" {
			s.textFields++
		}
	case "meta":
		if match := refreshTo.FindStringSubmatch(attribute("content")); match != nil && strings.EqualFold(attribute("http-equiv"), "refresh") {
			s.refresh = strings.TrimSpace(match[1])
		}
	}
	// Past this much prose the page is plainly content, and names need no more matching.
	var named names
	if s.prose < signs.Ample {
		named = names(strings.ToLower(id + " " + attribute("class")))
		if !s.badge.open() {
			s.captcha = s.captcha || isCaptcha(named+names(strings.ToLower(" "+attribute("action")+" "+attribute("src"))))
			s.widget = s.widget || isWidget(tag, attribute)
		}
		if !s.hidden.open() && !s.frame.open() {
			s.placeholder = s.placeholder || attribute("aria-busy") == "true" || named.isSpinner()
		}
	}
	s.blanks.startTag(tag, attribute, s.inContent())
	if !hasEnd {
		return
	}
	isMain := tag == "main" || role == "main"
	if isMain {
		// A wrapper with a name such as "has-sidebar" was no frame after all.
		s.hasMain, s.frame = true, region{}
	}
	isMount := isMain || tag == "app-root" || (tag == "div" || tag == "section") && mountID.MatchString(id)
	if isMount {
		s.mount, s.mountText = region{}, 0
	}
	s.mount.start(tag, isMount)
	s.main.start(tag, isMain)
	s.hidden.start(tag, invisible[tag] || s.indexOf("hidden") >= 0)
	s.frame.start(tag, !isMount && (furniture[tag] || frameRoles[role] || named.isFrame()))
	s.link.start(tag, tag == "a")
	// An invisible reCAPTCHA puts its badge on every page of a site, and asks nothing. Nor does one on a form beside the content.
	s.badge.start(tag, named.holds("grecaptcha-badge") || s.prose > 0 && (tag == "footer" || tag == "aside" || named.isBesideContent()))
	s.titled.start(tag, tag == "title")
}

func (s *shapeScanner) inContent() bool { return !s.hidden.open() && !s.frame.open() }

func (s *shapeScanner) endTag(tag string) {
	s.blanks.endTag(tag)
	if s.mount.end(tag) && s.mountText < emptyProse {
		s.placeholder = true
	}
	for _, r := range []*region{&s.hidden, &s.frame, &s.link, &s.main, &s.titled, &s.badge} {
		r.end(tag)
	}
}

func (s *shapeScanner) addText(text []byte) {
	if s.titled.open() {
		s.title += string(text)
		return
	}
	if s.text.Len() < signs.Ample && len(text) > 0 {
		s.text.Write(text[:min(len(text), signs.Ample)])
		s.text.WriteByte(' ')
	}
	if s.frame.open() {
		return
	}
	s.blanks.addText(text)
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
