package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// errClosedPipe is what a write gives once the reader has gone. Windows has no signal for it.
var errClosedPipe error = windows.ERROR_NO_DATA

// enableColor asks the console to act on escape codes, which an old one cannot.
func enableColor(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
