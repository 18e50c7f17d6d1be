package site

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/address"
	"tabwire/host/internal/lazy"
)

// verdict says whether to request a link with the user's cookies.
//
// A manual is full of pages named after actions, so a verb alone decides nothing. An action needs something to act on:
// an id, a query, or a thing of the user's own. A page about one shows itself by being a static file, by a link that
// reads as a title or as code, or by being in the site's own list of its pages.
type verdict int

const (
	// safe outweighs the doubt that another link raises about the same address.
	safe verdict = iota
	// silent has nothing against it and nothing for it, as an icon.
	silent
	// doubtful is not followed unless another link to the address is safe.
	doubtful
	// personal is a doubt for which being listed or static is no excuse, as about the user's own account.
	personal
	// acts is not followed, whatever other links say.
	acts
)

var (
	identifier = lazy.Regexp(`(?i)^(\d+|[0-9a-f-]*\d[0-9a-f-]{6,}|[a-z]{1,4}[_-]?\d{3,}|[^@]+@[^@]+)$`)
	year       = lazy.Regexp(`^(19|20)\d\d$`)
	// A page's name has hyphens between short words, and a ticket has none.
	ticket = lazy.Regexp(`[A-Za-z0-9]{20,}`)

	ticketName  = lazy.Regexp(`(?i)token|nonce|csrf|xsrf|sesskey|signature|^(sig|hmac|otp|ticket|secret|auth|jwt|sectok|sesc|form_?key)$`)
	ticketIfOdd = lazy.Regexp(`(?i)^(t|k|h|key|code|hash|sid|state|check)$`)
	commandName = lazy.Regexp(`(?i)^_?(action|act|do|op|operation|cmd|command|task|method|func|event)$`)
	viewCommand = lazy.Regexp(`(?i)^_?(|get|view|show|read|display|list|index|browse|(all_?)?pages?|contents|toc|sitemap|article|details?|help|docs?)$`)
	pageName    = lazy.Regexp(`(?i)^(page|p|title|topic|doc|article|name|path|file|slug|id|q|tag|category|section)$`)
	paging      = lazy.Regexp(`(?i)^(page|p|offset|start|v|version|view|tab)$`)

	// os.remove, delete(), git-reset(1) and "15.2 Delete" are no button's label.
	namesCode  = lazy.Regexp(`^[\w-]+((\.|::|_)\w+)+( |$)|^[\w.:-]+[(\[]\d?\w?[)\]]|^\w?[\d.]*\d\.\d*\s`)
	capitals   = lazy.Regexp(`^[A-Z]{3,}[A-Z_ ]*$`)
	actingIcon = lazy.Regexp(`(?i)trash|delete|remove|(log|sign)-?out|power-off`)
)

// judge weighs a link's markup, address and words.
func (s scope) judge(l link) verdict {
	isStatic := staticSuffixes[suffixOf(l.url.Path)] && l.url.RawQuery == ""
	label := max(judgeLabel(l.text, l.isCode, isStatic), judgeLabel(l.hint, false, isStatic))
	where, isSubject := s.judgeAddress(l.url)
	// "Delete a branch" may be the name of the page or the section that it leads to.
	namesTarget := isSubject && mentions(l.text, path.Base(l.url.Path)) || l.url.RawQuery == "" && !isRoute(l.url.Fragment) && mentions(l.text, l.url.Fragment)
	isExplained := isTitle(l.text, l.isCode, isStatic) && !commandIn(l.url) && mentions(l.text, s.below(l.url))
	switch {
	case l.asksFirst || label == acts || where == acts:
		return acts
	case l.isMarked, where == personal && !isExplained:
		return doubtful
	case l.isListed:
		return safe
	case where == doubtful && !isExplained && (!isStatic || label >= doubtful || l.text == ""):
		return doubtful
	case label >= doubtful && !namesTarget && (!isStatic || label == personal || len(wordsOf(l.text)) <= 1):
		return doubtful
	case l.text != "":
		return safe
	case actingIcon.MatchString(l.icon):
		return doubtful
	default:
		return silent
	}
}

// mentions reports whether a label has a word of a name, whatever its ending.
func mentions(label, name string) bool {
	const stem = 4
	named := wordsOf(name)
	return slices.ContainsFunc(wordsOf(label), func(word string) bool {
		return len(word) >= 3 && slices.ContainsFunc(named, func(other string) bool { return strings.Contains(other, word[:min(len(word), stem)]) })
	})
}

// isTitle reports whether a label reads as the name of a page about something.
func isTitle(label string, isCode, isStatic bool) bool {
	words := wordsOf(label)
	if len(words) == 0 {
		return false
	}
	line := strings.Join(words, " ")
	isGerund := len(words[0]) > 5 && strings.HasSuffix(words[0], "ing")
	// Some sites write every button in capitals, but only a manual has a static file behind it.
	isKeyword := isStatic && capitals.MatchString(label)
	return isCode || isKeyword || isGerund || namesCode.MatchString(label) || unspacedExplain.MatchString(line) || explains.MatchString(line) && !own.in(words[1:min(2, len(words))])
}

// judgeLabel looks for a button's wording in what a link says.
func judgeLabel(label string, isCode, isStatic bool) verdict {
	const longestCommand, longestUnspaced = 6, 24
	words := wordsOf(label)
	line := strings.Join(words, " ")
	before, after, signsOut := signOut.cut(words)
	switch {
	case signsOut && addsNothing(before) && addsNothing(after) && !isCode && !strings.Contains(label, "()"):
		return acts
	case isTitle(label, isCode, isStatic) && !strings.Contains(label, "@"):
		return silent
	case signsOut && (addsNothing(before) || len(after) == 0):
		return personal
	case utf8.RuneCountInString(line) <= longestUnspaced && unspacedSignOut.MatchString(line):
		return personal
	case utf8.RuneCountInString(line) <= longestUnspaced && unspacedHarsh.MatchString(line):
		return doubtful
	}
	before, after, isHarsh := harsh.cut(words)
	// German and Dutch put the verb last.
	endsInVerb := isHarsh && len(after) == 0 && strings.HasSuffix(line, "en")
	switch {
	case !isHarsh || !addsNothing(before) && !endsInVerb && !slices.Contains(before, "here"):
		return silent
	case slices.Contains(after, "my") || slices.Contains(after, "me"):
		return acts
	case own.in(words) || slices.Contains(words, "here"):
		return personal
	case len(words) <= longestCommand:
		return doubtful
	default:
		return silent
	}
}

func addsNothing(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !filler()[word] && !own()[word] })
}

// judgeAddress also reports whether the page is named after a verb as its subject, as sql-delete.html is.
func (s scope) judgeAddress(link *url.URL) (worst verdict, isSubject bool) {
	worst, hasObject := s.judgeQuery(link.RawQuery)
	route := s.below(link)
	if isRoute(link.Fragment) {
		route += "/" + link.Fragment
	}
	segments := strings.FieldsFunc(route, func(r rune) bool { return r == '/' || r == ';' })
	for i, segment := range segments {
		suffix := suffixOf(segment)
		if staticSuffixes[suffix] || scriptSuffixes[suffix] || suffix == "json" {
			segment = strings.TrimSuffix(segment, path.Ext(segment))
		}
		at := place{isLast: i == len(segments)-1, isStatic: staticSuffixes[suffixOf(route)] && !hasObject}
		at.hasObject = hasObject && i >= len(segments)-2 || i > 0 && isObject(segments[i-1]) || !at.isLast && isObject(segments[i+1])
		at.isDocument = at.isStatic && !strings.HasPrefix(suffixOf(route), "htm")
		at.isOwn = i > 0 && own()[strings.ToLower(segments[i-1])]
		found, named := judgeName(segment, at)
		worst, isSubject = max(worst, found), named
	}
	return worst, isSubject
}

func isObject(segment string) bool {
	return identifier.MatchString(segment) && !year.MatchString(segment) || isTicket(segment)
}

func isTicket(value string) bool {
	return strings.ContainsAny(ticket.FindString(value), "0123456789")
}

// place is where in an address a name stands.
type place struct {
	isLast, isStatic, hasObject bool
	// isOwn means that the name follows one of the user's own things, as in /account/close.
	isOwn bool
	// isDocument is for Markdown, text and PDF, which no framework routes to an action.
	isDocument bool
}

// judgeName weighs one segment of a path.
func judgeName(name string, at place) (found verdict, isSubject bool) {
	words := wordsOf(name)
	line := strings.Join(words, " ")
	if unspacedSignOut.MatchString(line) || unspacedHarsh.MatchString(line) {
		return doubtful, false
	}
	before, after, signsOut := signOut.cut(words)
	isHarsh := signsOut
	if !isHarsh {
		before, after, isHarsh = harsh.cut(words)
	}
	if !isHarsh {
		var isMild bool
		if before, after, isMild = mild.cut(words); !isMild {
			return judgeJoined(words, at), false
		}
	}
	rest := slices.Concat(before, after)
	isAlone := addsNothing(rest)
	hasID := len(after) > 0 && isObject(after[len(after)-1]) && len(rest) <= 2 && !at.isStatic
	switch {
	case at.isDocument:
		return silent, true
	case signsOut && isAlone, isHarsh && (hasID || at.hasObject && (isAlone || !at.isStatic && len(rest) <= 2)):
		return acts, false
	case isAlone && isHarsh && (at.isOwn || own.in(rest) || mailing.in(words)):
		return personal, false
	case !isHarsh && isAlone && (at.hasObject || !at.isStatic && (at.isOwn || own.in(rest))):
		return doubtful, false
	case !isHarsh:
		return silent, false
	case at.isStatic && (!at.isLast || !isAlone):
		return silent, true
	case isAlone, signsOut && len(rest) <= 2, own.in(rest) && len(rest) <= 2:
		return doubtful, false
	case len(rest) == 1 && len(before) == 0: // delete-project, but not delete-a-project or sql-delete
		return doubtful, false
	default:
		return silent, len(rest) > 1 || at.isLast && len(before) > 0 && !strings.Contains(name, "_")
	}
}

var joinedVerb = lazy.Regexp(`^(do|user)?(log(out|off)|signout|delete|remove|destroy|unsubscribe|cancel|revoke|reset)[a-z]{3,}$|[a-z](logout|signout|delete)$`)

// judgeJoined finds the commonest verbs in a name that has no mark between its words, such as deleteuser.php.
func judgeJoined(words []string, at place) verdict {
	if !at.isStatic && len(words) == 1 && joinedVerb.MatchString(words[0]) {
		return doubtful
	}
	return silent
}

// judgeQuery also reports whether the query names something that a verb in the path could act on.
func (s scope) judgeQuery(query string) (worst verdict, hasObject bool) {
	worst = silent
	for parameter := range strings.FieldsFuncSeq(address.WithoutTracking(query), func(r rune) bool { return r == '&' || r == ';' }) {
		if slices.Contains(s.chosen, parameter) {
			continue
		}
		if plain, err := url.QueryUnescape(parameter); err == nil {
			parameter = plain
		}
		name, value, _ := strings.Cut(parameter, "=")
		hasObject = hasObject || !paging.MatchString(name) && !viewParameter.MatchString(parameter)
		words := wordsOf(name)
		switch {
		case ticketName.MatchString(name) && !strings.Contains(strings.ToLower(name), "page"), ticketIfOdd.MatchString(name) && isTicket(value),
			value == address.Hidden, address.Conceal("?"+parameter) != "?"+parameter,
			commandName.MatchString(name) && mild.in(wordsOf(value)), signOut.in(words), harsh.in(words):
			return acts, true
		case commandName.MatchString(name) && !viewCommand.MatchString(value):
			worst = max(worst, personal) // a command that we do not know
		case len(words) > 0 && mild()[words[0]] && !paging.MatchString(name):
			worst = max(worst, doubtful)
		}
		// A front controller takes its route from the query.
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '/' || r == ':' }) {
			found, _ := judgeName(part, place{isLast: true, hasObject: !pageName.MatchString(name) || strings.Contains(query, "&")})
			worst = max(worst, found)
		}
	}
	return worst, hasObject
}

// A tab would follow these by itself.
var movesOn = lazy.Regexp(`(?i)\blocation(?:\.href)?\s*=\s*["'\x60]([^"'\x60]+)|\blocation\.(?:replace|assign)\(\s*["'\x60]([^"'\x60]+)|` +
	`content\s*=\s*["']\s*[\d.]+\s*[;,]\s*url\s*=\s*'?([^"']+)|<i?frame\s[^>]*\bsrc\s*=\s*["']?([^"'\s>]+)`)

// handlerOrCallback is how the text before a redirect looks if it waits for a press or for some other event.
var handlerOrCallback = lazy.Regexp(`(?i)\bon(click|change|submit)\s*=[^>]*$|(click|function\s+\w+\s*\()[^}]*$`)

// wouldAct reports whether a page's scripts, refresh or frames plainly lead a tab to an address that acts.
func (s scope) wouldAct(base *url.URL, page string) bool {
	const lookBack = 200
	for _, match := range movesOn.FindAllStringSubmatchIndex(page, -1) {
		reference := strings.Join(movesOn.FindStringSubmatch(page[match[0]:match[1]])[1:], "")
		target := resolve(base, reference)
		if target == nil || !s.isSameSite(target) || handlerOrCallback.MatchString(page[max(match[0]-lookBack, 0):match[0]]) {
			continue
		}
		if found, _ := s.judgeAddress(target); found >= doubtful && !isSignIn(base, target) {
			return true
		}
	}
	return false
}
