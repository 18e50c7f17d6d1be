package flow

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"tabwire/host/internal/address"
	"tabwire/host/internal/lazy"
)

// minHidden keeps a secret of a few characters from being hidden wherever a page has them by chance.
const minHidden = 4

var paramName = lazy.Regexp(`^[\pL_][\pL\pN_-]{0,39}$`)

// Values gives parameters their texts.
type Values map[string]string

// squash makes "First Name", "first_name" and "firstName" one word.
func squash(name string) string { return strings.Join(words(name), "") }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordy(r) })
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func sameName(name string) func(string) bool {
	return func(other string) bool { return squash(name) == squash(other) }
}

func checkNames(names []string) error {
	for i, name := range names {
		if !paramName.MatchString(name) || squash(name) == "" {
			return mistake("The name of parameter %d is not one word of letters, digits, _ and -.", i+1)
		}
		if slices.ContainsFunc(names[:i], sameName(name)) {
			return mistake("The parameter %s is there twice.", name)
		}
	}
	return nil
}

// Pair is a parameter and its value.
type Pair struct{ Name, Value string }

// ParsePairs reads NAME=VALUE words. Its errors quote no value, which may be a secret.
func ParsePairs(typed []string) ([]Pair, error) {
	var pairs []Pair
	var names []string
	for i, word := range typed {
		name, value, found := strings.Cut(word, "=")
		if !found {
			return nil, mistake("Parameter %d is not NAME=VALUE. Quote a pair that holds spaces.", i+1)
		}
		pairs, names = append(pairs, Pair{name, value}), append(names, name)
	}
	return pairs, checkNames(names)
}

// Bind gives each pair to the flow's parameter of that name, and returns those that are still missing.
func (f *Flow) Bind(pairs []Pair) (values Values, missing []string, err error) {
	values, names := Values{}, f.Names()
	for _, pair := range pairs {
		at := slices.IndexFunc(names, sameName(pair.Name))
		if at < 0 {
			return nil, nil, mistake("The flow has no parameter %s. It has %s.", pair.Name, cmp.Or(strings.Join(names, ", "), "none"))
		}
		values[names[at]] = pair.Value
	}
	return values, slices.DeleteFunc(names, func(name string) bool { _, given := values[name]; return given }), nil
}

// Hider takes the values of the flow's secrets out of a text.
func (f *Flow) Hider(values Values) *strings.Replacer {
	var secrets []string
	for _, name := range f.Secrets {
		if value := values[name]; len(value) >= minHidden {
			quoted := compact(value)
			secrets = append(secrets, value, quoted[1:len(quoted)-1], url.QueryEscape(value), url.PathEscape(value))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, address.Hidden)
	}
	return strings.NewReplacer(pairs...)
}
