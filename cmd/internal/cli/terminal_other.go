//go:build !windows

package cli

import (
	"os"
	"syscall"
)

var errClosedPipe error = syscall.EPIPE

func enableColor(*os.File) bool { return true }
