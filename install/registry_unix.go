//go:build unix

package install

import "errors"

func readRegistry(string) string { return "" }

func writeRegistry(string, string) error { return errors.ErrUnsupported }

func deleteRegistry(string) error { return errors.ErrUnsupported }
