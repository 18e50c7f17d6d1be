package launch

import "syscall"

// tied ends the browser even when its supervisor is killed outright.
func tied() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGINT} }
