package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// Values returns every setting under its dotted key, with API keys and the passwords in URLs masked.
func (c *Config) Values() map[string]any {
	values := map[string]any{}
	for _, setting := range c.settings() {
		values[setting.key] = setting.value.Interface()
		if strings.HasSuffix(setting.key, "Key") && !setting.value.IsZero() {
			values[setting.key] = "(set)"
		}
		if setting.tag.Get("url") == "yes" {
			values[setting.key] = address.Redact(setting.value.String())
		}
	}
	delete(values, "")
	return values
}

// Value returns one setting, masked as in Values.
func (c *Config) Value(key string) (any, error) {
	_, err := c.find(key)
	return c.Values()[key], err
}

func (c *Config) find(key string) (setting, error) {
	var keys []string
	for _, setting := range c.settings() {
		if setting.key == "" {
			continue
		}
		if setting.key == key {
			return setting, nil
		}
		keys = append(keys, setting.key)
	}
	return setting{}, fault.New(fault.BadInput, "%q is not a setting; did you mean %q?", key, fault.Nearest(key, keys))
}

// Set checks a value as a person types it, saves it in the user's file, and returns it as Value would.
func Set(dir home.Dir, key, typed string) (any, error) {
	scratch := Default()
	setting, err := scratch.find(key)
	if err != nil {
		return nil, err
	}
	if err := setting.set(asJSON(setting.value.Kind(), typed)); err != nil {
		return nil, fault.New(fault.BadInput, "%q %v", key, err)
	}
	value, err := json.Marshal(setting.value.Interface())
	if err != nil {
		return nil, err
	}
	return scratch.Values()[key], edit(dir, func(file object) error {
		file.remove(key)
		return file.put(key, value)
	})
}

// Unset removes a key from the user's file. It also removes a mistyped one.
func Unset(dir home.Dir, key string) error {
	return edit(dir, func(file object) (err error) {
		if !file.remove(key) {
			_, err = Default().find(key)
		}
		return err
	})
}

// asJSON spares the user the quotes around text and the brackets around a list.
func asJSON(kind reflect.Kind, typed string) (raw json.RawMessage) {
	switch {
	case kind == reflect.String:
		raw, _ = json.Marshal(typed)
	case kind == reflect.Slice && !strings.HasPrefix(typed, "["):
		raw, _ = json.Marshal(strings.Fields(strings.ReplaceAll(typed, ",", " ")))
	default:
		raw = json.RawMessage(typed)
	}
	return raw
}

// edit changes the user's file in one step, keeping every member that change leaves alone.
func edit(dir home.Dir, change func(object) error) error {
	if err := os.MkdirAll(dir.Run(), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir.Run(), "config.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	path := dir.Config()
	// Replacing a link would detach the file from the user's dotfiles.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := readObject(path)
	if err != nil {
		return err
	}
	if file == nil {
		file = object{}
	}
	if err := change(file); err != nil {
		return err
	}
	if file["version"] == nil {
		file["version"] = json.RawMessage(strconv.Itoa(FormatVersion))
	}
	return home.WriteJSON(path, file)
}

// object is a JSON object whose members are addressed by dotted keys.
type object map[string]json.RawMessage

func (o object) put(key string, value json.RawMessage) (err error) {
	name, rest, nested := strings.Cut(key, ".")
	if !nested {
		o[key] = value
		return nil
	}
	group := o.group(name)
	if err := group.put(rest, value); err != nil {
		return err
	}
	o[name], err = json.Marshal(group)
	return err
}

// remove reports whether the key was there, written either nested or with dots.
func (o object) remove(key string) bool {
	_, found := o[key]
	delete(o, key)
	name, rest, nested := strings.Cut(key, ".")
	group := o.group(name)
	if !nested || !group.remove(rest) {
		return found
	}
	o[name], _ = json.Marshal(group) // its members were decoded from JSON
	if len(group) == 0 {
		delete(o, name)
	}
	return true
}

func (o object) group(name string) object {
	var group object
	if json.Unmarshal(o[name], &group) != nil || group == nil {
		return object{}
	}
	return group
}
