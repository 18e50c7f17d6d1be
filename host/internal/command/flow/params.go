package flow

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/lazy"
)

// param is a value that the flow is given at each run.
type param struct {
	Pair
	secret bool
	// twin says that an ordinary field got the same text as a secret one, as in admin and admin. Each gets its own parameter.
	twin bool
	// only is the one step, from 1, of a secret so short that another may equal it by chance, as the digits of a code do.
	only int
	// typedAt is the first step that entered the whole value, or -1.
	typedAt int
}

func (p param) hole() string { return "{{" + p.Name + "}}" }

var plainWord = lazy.Regexp(`^(\pL?\p{Ll}*|.{0,5})$`)

// isGuessable reports whether a secret may turn up elsewhere by chance.
func (p param) isGuessable() bool {
	return p.secret && plainWord.MatchString(p.Value) && len(p.Value) < 12
}

func (s Step) loads() bool { return s.Do == "open" || s.Do == "tab new" }

// TakesURL reports whether the step's first argument is an address.
func (s Step) TakesURL() bool { return s.loads() || s.Do == "download" && len(s.Args) == 2 }

func (t Taken) enters() bool {
	return slices.Contains([]string{"fill", "form", "type", "keyboard type", "keyboard inserttext", "select", "dialog accept", "upload"}, t.Do)
}

func (t Taken) entersSecret() bool {
	return t.enters() && t.Witness != nil && t.Witness.SecretField != nil
}

// secrets returns those that the step entered or loaded.
func (t Taken) secrets() (secrets []Pair) {
	switch {
	case len(t.Args) == 0 || t.Args[0] == "":
		return nil
	case t.entersSecret():
		return []Pair{{t.Witness.GetSecretField(), t.Args[0]}}
	case !t.TakesURL() && !strings.HasPrefix(t.Args[0], "http"):
		return nil
	}
	for _, secret := range address.Secrets(t.Args[0]) {
		if value, err := url.QueryUnescape(secret.Value); err == nil && t.TakesURL() {
			secret.Value = value
		}
		secrets = append(secrets, Pair(secret))
	}
	return secrets
}

// paramsOf adds the steps' secrets to the parameters that were given.
func paramsOf(given []Pair, steps []Taken) ([]param, error) {
	var params []param
	for _, pair := range given {
		if strings.TrimSpace(pair.Value) == "" {
			return nil, mistake("--param %s has no value. Give the text that was typed.", pair.Name)
		}
		if at := withValue(params, pair.Value); at >= 0 {
			return nil, mistake("%s and %s have the same value, so their places cannot be told apart. Record with different values.", params[at].Name, pair.Name)
		}
		params = append(params, param{Pair: pair, secret: address.IsSecretName(pair.Name)})
	}
	for i, step := range steps {
		for _, secret := range step.secrets() {
			params = withSecret(params, secret, steps, i)
		}
	}
	for i := range params {
		params[i].typedAt = slices.IndexFunc(steps, func(step Taken) bool { return step.enters() && slices.Contains(step.Args, params[i].Value) })
	}
	return params, nil
}

func withValue(params []param, value string) int {
	return slices.IndexFunc(params, func(other param) bool { return other.Value == value && !other.twin && other.only == 0 })
}

// withSecret gives a secret of the step at index a parameter, unless it has one.
func withSecret(params []param, secret Pair, steps []Taken, index int) []param {
	step := steps[index]
	// A whole address or text may be a parameter already, with the secret inside it.
	at := max(withValue(params, secret.Value), withValue(params, step.Args[0]))
	plain := slices.IndexFunc(steps, func(other Taken) bool {
		return other.enters() && !other.entersSecret() && slices.Contains(other.Args, secret.Value)
	})
	isOwn := step.entersSecret() && isShort(secret.Value)
	hasTwin := slices.ContainsFunc(params, func(other param) bool { return other.twin && other.Value == secret.Value })
	switch givenForPlain := plain >= 0 && at >= 0 && !params[at].secret; {
	case isOwn && givenForPlain:
		at = -1
	case isOwn || plain < 0 || !step.entersSecret() || hasTwin:
	case givenForPlain:
		params[at].twin, params[at].secret, at = true, true, -1
	default:
		name := freeName(Pair{steps[plain].Element.GetDescription().GetName(), secret.Value}, params)
		params = append(params, param{Pair: Pair{name, secret.Value}, secret: true, twin: true})
	}
	quotes := func(other param) bool {
		return other.secret && !other.isGuessable() && strings.Contains(secret.Value, other.Value)
	}
	if at < 0 && secret.Name == "" && slices.ContainsFunc(params, quotes) {
		return params // an ordinary text, in which that secret's parameter will stand
	}
	if at < 0 {
		at, params = len(params), append(params, param{Pair: Pair{freeName(secret, params), secret.Value}})
	}
	if params[at].secret = true; isOwn {
		params[at].only = index + 1
	}
	return params
}

// freeName names a secret after its field.
func freeName(secret Pair, params []param) string {
	label, _, _ := strings.Cut(secret.Name, "(")
	base := strings.Join(words(label), "_")
	if !paramName.MatchString(base+"_99") || base == "" || len(words(label)) > 4 || len(secret.Value) >= minHidden && strings.Contains(base, secret.Value) {
		base = "secret"
	}
	name := base
	for number := 2; slices.ContainsFunc(params, func(other param) bool { return sameName(name)(other.Name) }); number++ {
		name = fmt.Sprintf("%s_%d", base, number)
	}
	return name
}
