package wall

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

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
	spinner     = lazy.Regexp("(?i)" + strings.Join(signs.SpinnerNameParts, "|") + "|(^| )(" + strings.Join(signs.SpinnerNames, "|") + ")($| )")
	frameNames  = lazy.Regexp(`(?i)cookie|consent|(^|[ _-])(nav|navbar|menu|footer|sidebar)($|[ _-])`)
	sideForm    = lazy.Regexp(`(?i)newsletter|subscribe|(^|[ _-])(footer|sidebar)($| )`)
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
}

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
	names := ""
	if s.prose < signs.Ample {
		names = id + " " + attribute("class")
		if !s.badge.open() {
			s.captcha = s.captcha || captchaMarkup.MatchString(names+" "+attribute("action")+" "+attribute("src"))
			s.widget = s.widget || isWidget(tag, attribute)
		}
		if !s.hidden.open() && !s.frame.open() {
			s.placeholder = s.placeholder || attribute("aria-busy") == "true" || spinner.MatchString(names)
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
	// An invisible reCAPTCHA puts its badge on every page of a site, and asks nothing. Nor does one on a form beside the content.
	s.badge.start(tag, strings.Contains(names, "grecaptcha-badge") || s.prose > 0 && (tag == "footer" || tag == "aside" || sideForm.MatchString(names)))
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
