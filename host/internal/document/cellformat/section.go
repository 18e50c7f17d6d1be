package cellformat

import (
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/lazy"
)

type kind int

const (
	literal kind = iota
	digit        // 0, # or ?
	point
	comma
	percent
	exponent
	slash
	textMark
	generalMark
	datePart // in lower case, with "n" for minutes
	elapsed
	halfDay
)

type token struct {
	kind kind
	text string
}

// section is the part of a code between semicolons.
type section struct {
	tokens     []token
	isDate     bool
	comparison string
	bound      float64
}

var (
	tokenPattern = lazy.Regexp(`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|g/標準|g/通用格式|am/pm|a/p|上午/下午|e[+-]|y+|m+|d+|h+|s+|e+|g+|b+|a{3,}|.`)
	condition    = lazy.Regexp(`^\[(<=|>=|<>|<|>|=) *(-?[\d.]+)\]$`)
	elapsedUnit  = lazy.Regexp(`^\[(?:h+|m+|s+)\]$`)
	signs        = map[string]kind{
		"0": digit, "#": digit, "?": digit, ".": point, ",": comma, "%": percent, "/": slash, "@": textMark, "e+": exponent, "e-": exponent,
		"general": generalMark, "g/標準": generalMark, "g/通用格式": generalMark, "am/pm": halfDay, "a/p": halfDay, "上午/下午": halfDay,
	}
)

func sectionsOf(code string) []section {
	sections := []section{{}}
	for _, text := range tokenPattern.FindAllString(code, -1) {
		if text == ";" {
			sections = append(sections, section{})
		} else {
			sections[len(sections)-1].add(text)
		}
	}
	for i := range sections {
		sections[i].settle()
	}
	return sections
}

func (s *section) add(text string) {
	lower := strings.ToLower(text)
	t := token{signs[lower], text}
	switch first := lower[0]; {
	case t.kind != literal:
	case first == '"':
		t.text = strings.Trim(text, `"`)
	case first == '\\':
		t.text = text[1:]
	case first == '_' || first == '*':
		return // padding
	case elapsedUnit.MatchString(lower):
		t = token{elapsed, strings.Trim(lower, "[]")}
	case strings.HasPrefix(text, "[$"):
		t.text, _, _ = strings.Cut(strings.TrimSuffix(text[2:], "]"), "-") // a currency, then a locale
	case first == '[':
		if match := condition.FindStringSubmatch(text); match != nil {
			s.comparison = match[1]
			s.bound, _ = strconv.ParseFloat(match[2], 64)
		}
		return
	case strings.IndexByte("ymdhsegb", first) >= 0 || strings.HasPrefix(lower, "aaa"):
		t.kind = datePart
	}
	s.tokens = append(s.tokens, t)
}

// settle decides whether the section is a date, and tells minutes from months: they follow hours or come before seconds.
func (s *section) settle() {
	// Writers other than Excel leave words such as USD unquoted. The only digits of a date are those after its seconds.
	if first := indexOf(s.tokens, digit); first < len(s.tokens) && (first == 0 || s.tokens[first-1].kind != point) {
		return
	}
	var parts []*token
	for i, t := range s.tokens {
		if t.kind == datePart || t.kind == elapsed {
			s.isDate, s.tokens[i].text = true, strings.ToLower(t.text)
			parts = append(parts, &s.tokens[i])
		}
	}
	for i, t := range parts {
		if t.text[0] == 'm' && (t.kind == elapsed || len(t.text) <= 2 && (i > 0 && parts[i-1].text[0] == 'h' || i+1 < len(parts) && parts[i+1].text[0] == 's')) {
			t.text = strings.Repeat("n", len(t.text))
		}
	}
}

func (s *section) has(k kind) bool { return indexOf(s.tokens, k) < len(s.tokens) }

// indexOf returns the length if there is no such token.
func indexOf(tokens []token, k kind) int {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == k }); i >= 0 {
		return i
	}
	return len(tokens)
}

func (s *section) admits(value float64) bool {
	return value < s.bound && strings.Contains(s.comparison, "<") || value > s.bound && strings.Contains(s.comparison, ">") ||
		value == s.bound && strings.Contains(s.comparison, "=")
}

func (s *section) isForPositives() bool { return s.bound == 0 && s.comparison[0] == '>' }
