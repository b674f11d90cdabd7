package daemon

import "syscall"

// Windows never reports syscall.ECONNRESET, which Go only makes up for it.
const errConnectionReset = syscall.WSAECONNRESET

// detached lists the ways to part a process from the caller's console, best first.
// An agent's shell may run in a job that kills its children, and that may refuse to let one go.
func detached() []*syscall.SysProcAttr {
	const noWindow, breakAwayFromJob = 0x08000000, 0x01000000
	return []*syscall.SysProcAttr{
		{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | noWindow | breakAwayFromJob},
		{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | noWindow},
	}
}
