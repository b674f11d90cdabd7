package devserver

import "golang.org/x/sys/unix"

// adoptOrphans keeps the children of a server that has died within our reach.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }
