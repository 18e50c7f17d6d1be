package address

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"tabwire/bridge/policy"
	"tabwire/host/internal/lazy"
)

const minRandomLength = 12

// secretNames reads the list as webext/policy/secrecy.ts does, which says what each part is for.
type secretNames struct{ secret, mentionsSecret, secretIfRandom, ordinary, about, filler, random, prose, flag *regexp.Regexp }

var loadSecretNames = sync.OnceValue(func() secretNames {
	var list struct {
		Secret, SecretIfRandom, Ordinary, About, Filler []string
		Random, Prose, Flag                             string
	}
	if err := json.Unmarshal(policy.SecretNames, &list); err != nil {
		panic(err) // the file is built in
	}
	anyOf := func(format string, phrases []string) *regexp.Regexp {
		return regexp.MustCompile(fmt.Sprintf(format, strings.Join(phrases, "|")))
	}
	const endsWith = `(?:^| )(?:%s)$`
	return secretNames{
		secret: anyOf(endsWith, list.Secret), mentionsSecret: anyOf(`(?:^| )(?:%s)(?: |$)`, list.Secret),
		secretIfRandom: anyOf(endsWith, list.SecretIfRandom), ordinary: anyOf(endsWith, list.Ordinary),
		about: anyOf(endsWith, list.About), filler: anyOf(`(?: (?:%s))+$`, list.Filler),
		random: regexp.MustCompile(list.Random), prose: regexp.MustCompile(list.Prose), flag: regexp.MustCompile("(?i)" + list.Flag),
	}
})

var (
	hump         = lazy.Regexp(`([a-z])([A-Z])`)
	afterAcronym = lazy.Regexp(`([A-Z]{2})([A-Z][a-z]{2})`)
)

// wordsOf reads "user[newPassword2]" and "X-APIKey" as words.
func wordsOf(name string) string {
	spaced := afterAcronym.ReplaceAllString(hump.ReplaceAllString(percents.ReplaceAllString(name, " "), "$1 $2"), "$1 $2")
	return strings.Join(strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

func isSecretPair(name, value string) bool {
	names := loadSecretNames()
	words := names.filler.ReplaceAllString(wordsOf(name), "")
	switch {
	case names.flag.MatchString(value) || names.ordinary.MatchString(words):
		return false
	case names.secret.MatchString(words):
		return true
	case len(value) < minRandomLength || names.prose.MatchString(value) || !names.random.MatchString(value):
		return false
	}
	return names.secretIfRandom.MatchString(words) || names.mentionsSecret.MatchString(words) && !names.about.MatchString(words)
}

// IsSecretName reports whether whatever has this name is a secret.
func IsSecretName(name string) bool { return isSecretPair(name, "value") }

// A Secret is a part of a URL, as it is spelt there.
type Secret struct{ Name, Value string }

// signsIn matches the folders under which a link's path carries its key.
var signsIn = lazy.Regexp(`(?i)reset|invit|verif|confirm|magic|activat|log-?in|sign-?in|unlock|recover|hook`)

// Secrets returns what Conceal hides in a URL's query and fragment, and the key in the path of a link that signs in.
func Secrets(address string) (secrets []Secret) {
	path, _, _ := strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
	segments := strings.Split(path, "/")
	for i := 4; i < len(segments); i++ {
		folder, value := segments[i-1], segments[i]
		if isSecretPair("key", value) && (isSecretPair(folder, value) || signsIn.MatchString(folder)) {
			secrets = append(secrets, Secret{"token", value})
		}
	}
	for _, secret := range secretSpans(address) {
		name := address[strings.LastIndexAny(address[:secret.start], "?&#;")+1 : secret.start]
		secrets = append(secrets, Secret{wordsOf(name), address[secret.start:secret.end]})
	}
	return secrets
}
