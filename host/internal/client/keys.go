package client

import (
	"bytes"
	"encoding/json"
)

// KeyOrder lists the keys of the objects among a tool's arguments, as the caller wrote them. A map would lose that order.
func KeyOrder(arguments []byte) (keys []string) {
	var values map[string]json.RawMessage
	if json.Unmarshal(arguments, &values) != nil {
		return nil
	}
	for _, value := range values {
		decoder := json.NewDecoder(bytes.NewReader(value))
		if opening, _ := decoder.Token(); opening != json.Delim('{') {
			continue
		}
		for decoder.More() {
			key, _ := decoder.Token() // the text is known to be valid
			_ = decoder.Decode(&json.RawMessage{})
			keys = append(keys, key.(string))
		}
	}
	return keys
}
