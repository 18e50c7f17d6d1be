package reader

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

// role is what an element's tag, ARIA role, class and id say that it is for.
type role uint32

const (
	landmark   role = 1 << iota // outside the content by its tag or ARIA role
	furniture                   // the frame of the site
	consent                     // a cookie notice
	navigation                  // menus and controls
	promotion                   // sharing, advertising, other pages
	banner                      // a header, of the site or of a section
	credits                     // who wrote it, when, and under which tags
	caption
	unseen // for screen readers only
	comments
	post
	postBody
	postFrame // signatures, scores and buttons around a post
	author
	reviews
	notes // footnotes and admonitions, which look like asides and are content
	form
	control
	contents // a table of contents
	drawer   // opens over the page
	offer    // asks the reader to pay or to register

	essential // content, whatever its other roles say
	mainArea
	heading
	code
	formula
	table
	quotation
	picture
	link
	field

	// structural roles are no sign of clutter.
	structural = drawer | contents | offer | essential | mainArea | heading | code | formula | table | quotation | picture | link | field
)

var roleWords = wordRoles(map[role]string{
	furniture: `sidebar footer topbar modal popup drawer offcanvas noprint printfooter catlinks copyright colophon minicart navbox megamenu`,
	consent:   `cookie cookies consent gdpr onetrust cookiebot`,
	navigation: `nav navbar navigation menu menus submenu subnav topnav sidenav breadcrumb breadcrumbs crumbs toolbar skip skiplink
		pagination pager paging prev toc overlay dropdown login signin search searchbox filter filters facet facets popover`,
	promotion: `share sharing sharedaddy social socials related relatedposts recommended recommendations newsletter subscribe subscription signup
		promo ad ads advert advertisement advertising adsbygoogle sponsor sponsored outbrain taboola trending popular feedback upsell
		recirc recirculation`,
	drawer:    `modal drawer`,
	contents:  `toc toctree`,
	offer:     `paywall regwall offer offers piano`,
	banner:    `header masthead`,
	credits:   `byline author bio meta postmeta tags dateline timestamp published disclaimer disclosure`,
	caption:   `caption credit credits gallery slideshow`,
	comments:  `comments comment commentlist disqus respond replies`,
	reviews:   `reviews review`,
	post:      `post message msg answer reply comment question`,
	postFrame: `signature sig avatar profile postprofile userinfo vote votes voting reactions reaction actions controls buttons badge badges stats likes kudos notice`,
	author:    `author username creator poster user`,
	notes:     `footnote footnotes references reflist endnotes admonition callout note tip warning caution quote sidenote marginnote`,
})

var ariaRoles = wordRoles(map[role]string{
	landmark: "navigation menu menubar search dialog alertdialog contentinfo complementary toolbar tooltip",
	banner:   "banner",
	mainArea: "main",
	contents: "doc-toc",
	notes:    "note doc-endnotes doc-footnote",
})

var tagRoles = wordRoles(map[role]string{
	landmark:  "nav footer aside dialog search",
	banner:    "header",
	caption:   "figcaption",
	mainArea:  "main",
	heading:   "h1 h2 h3 h4 h5 h6",
	code:      "pre",
	quotation: "blockquote",
	picture:   "img",
	link:      "a",
	formula:   "math",
	table:     "table",
	form:      "form",
	control:   "button label",
})

var itemRoles = map[string]role{"text": postBody, "commentText": postBody, "author": author}

// Whole class names.
var nameRoles = wordRoles(map[role]string{
	postBody: "postbody postcontent commtext cooked usertext-body",
})

// A class that starts with one of these describes a state or a topic, as in has-sidebar or category-social.
var qualifiers = htmltree.NewSet("has with no without is not show hide category tag")

var containers = htmltree.NewSet("div section ul ol form table td header article")

func wordRoles(lists map[role]string) map[string]role {
	roles := map[string]role{}
	for r, words := range lists {
		for word := range strings.FieldsSeq(words) {
			roles[word] |= r
		}
	}
	return roles
}

func roleOf(n *html.Node) role {
	r := tagRoles[n.Data]
	if markdown.IsForScreenReaders(n) {
		r |= unseen
	}
	if n.Data == "input" && htmltree.Attr(n, "type") != "hidden" {
		r |= field
	}
	for _, attr := range n.Attr {
		switch attr.Key {
		case "role":
			r |= ariaRoles[attr.Val]
		case "id":
			r |= idRole(n, attr.Val)
		case "class", "data-testid":
			for name := range strings.FieldsSeq(attr.Val) {
				r |= nameRole(name)
			}
		case "itemprop":
			r |= itemRoles[attr.Val]
		case "href":
			if profileAddress(attr.Val) {
				r |= author
			}
		case "data-role":
			r |= nameRole(attr.Val)
		}
	}
	return r
}

func profileAddress(href string) bool {
	return slices.ContainsFunc([]string{"/user/", "/users/", "user?", "/u/", "/member", "/profile", "/people/"}, func(part string) bool {
		return strings.Contains(href, part)
	})
}

// sectionNumber matches "4.1 " and "A.2. ", but not the count in "12 comments".
var sectionNumber = lazy.Regexp(`^(?:\d+\.|[A-Z]\.\d)[\d.]*[\s\x{a0}]*\pL`)

// idRole allows for headings and sections that take their ids from their titles, which may be about anything.
func idRole(n *html.Node, id string) role {
	if !containers[n.Data] {
		return 0
	}
	r := nameRole(id)
	if r == 0 {
		return 0
	}
	title := openingTitle(n)
	isSection := n.Data == "section" && !htmltree.HasAttr(n, "class") ||
		htmltree.HasClass(n, "section", "sect1", "sect2", "sect3", "refsect1", "refsect2", "level2", "level3", "level4")
	switch {
	case sectionNumber.MatchString(title), isSection && isNamedAfter(id, title):
		return 0
	case hasPermalink(n, id), isNamedAfter(id, title) && hasNamedSibling(n):
		// Readers' comments are titled and linked to in the same ways.
		return r & (comments | reviews | post | postBody)
	}
	return r
}

// openingTitle returns the text of the heading with which a section starts, or "".
func openingTitle(section *html.Node) string {
	seen := 0
	for n := range section.Descendants() {
		if htmltree.IsHeading(n) {
			title, _ := htmltree.ShortText(n, 200)
			return title
		}
		if seen++; seen > 8 {
			break
		}
	}
	return ""
}

func isNamedAfter(id, title string) bool {
	// A title that comes twice has a number after its id.
	return title != "" && strings.HasSuffix(passage.Letters(strings.TrimRight(id, "0123456789")), passage.Letters(title))
}

// hasNamedSibling reports whether a like section next to this one is named after its title, which is no clutter's name.
func hasNamedSibling(section *html.Node) bool {
	return slices.ContainsFunc([]*html.Node{dom.PrevSiblingElement(section), dom.NextSiblingElement(section)}, func(n *html.Node) bool {
		if n == nil || n.Data != section.Data || htmltree.Attr(n, "class") != htmltree.Attr(section, "class") {
			return false
		}
		id := htmltree.Attr(n, "id")
		return nameRole(id) == 0 && isNamedAfter(id, openingTitle(n))
	})
}

// hasPermalink reports whether an entry opens with a heading and a link to itself, as a method in a manual does.
func hasPermalink(entry *html.Node, id string) bool {
	const opening = 8 // nodes
	isPermalink := func(n *html.Node) bool { return htmltree.Tag(n) == "a" && htmltree.Attr(n, "href") == "#"+id }
	linked := false
	for n, seen := entry.FirstChild, 0; n != nil && seen < opening; n, seen = n.NextSibling, seen+1 {
		if htmltree.IsHeading(n) {
			return linked || markdown.Permalink(n) == "#"+id || htmltree.Find(n, isPermalink) != nil
		}
		linked = linked || isPermalink(n)
	}
	return false
}

// nameRole reads one class or id, such as "site-footer" or "ShareButtons".
func nameRole(name string) role {
	if strings.ContainsAny(name, ":[(") || isGenerated(name) {
		return 0
	}
	r, known := nameRoles[name]
	if known {
		return r
	}
	previous := ""
	for word := range nameWords(withoutHashes(name)) {
		if qualifiers[word] && (previous == "" || word == "with" || word == "has" || word == "no") {
			return r
		}
		if word == "enabled" || word == "disabled" {
			return 0
		}
		if r&post != 0 && (word == "body" || word == "content" || word == "text" || word == "message") {
			r |= postBody
		} else {
			r &^= postBody
		}
		r |= roleWords[word]
		previous = word
	}
	return r
}

// withoutHashes blanks the hexadecimal parts of a name such as "block-5cd3ad80", where "ad" is two digits.
func withoutHashes(name string) string {
	if !strings.Contains(name, "ad") || !strings.ContainsAny(name, "0123456789") {
		return name
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		return len(part) >= 4 && strings.Trim(part, "0123456789abcdef") == ""
	}), "-")
}

// isGenerated reports whether a name is a bundler's hash, in which a short word such as "Ad" is an accident.
func isGenerated(name string) bool {
	if strings.ToLower(name) == name {
		return false
	}
	for word := range nameWords(name) {
		if len(word) > 2 && roleWords[word] != 0 {
			return false
		}
	}
	return !strings.HasPrefix(strings.ToLower(name), "ad")
}

// nameWords yields the words of a name in lower case, parted at punctuation, digits and capitals.
func nameWords(name string) func(func(string) bool) {
	isLower := func(i int) bool { return name[i] >= 'a' && name[i] <= 'z' }
	isUpper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(name); i++ {
			letter := i < len(name) && (isLower(i) || isUpper(i))
			if letter && (i == start || !isUpper(i) || !isLower(i-1)) {
				continue
			}
			if i > start && !yield(strings.ToLower(name[start:i])) {
				return
			}
			if start = i; !letter {
				start++
			}
		}
	}
}

func (b *box) is(r role) bool { return b.role&r != 0 }
