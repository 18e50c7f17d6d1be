package launch

import "syscall"

// tied has nothing to offer: macOS cannot end a child with its parent.
func tied() *syscall.SysProcAttr { return nil }
