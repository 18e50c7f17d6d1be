package policy

import _ "embed" // for the list

// SecretNames is the one list of what secrets are called. webext/policy/secrecy.ts describes its fields.
//
//go:embed secret-names.json
var SecretNames []byte
