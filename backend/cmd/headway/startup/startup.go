// Package startup keeps the collector from running while the libraries initialise, which would
// add a fifth to a short command. It imports so little that it comes before most of them.
// Scans, and commands that run long, set the collector again.
package startup

import (
	"os"
	"runtime/debug"
)

// scanGCPercent also leaves room for reading the catalog.
const gcPercent, scanGCPercent = 400, 800

// Scans reports whether the command is a scan.
func Scans() bool { return len(os.Args) > 1 && os.Args[1] == "scan" }

func init() {
	switch {
	case os.Getenv("GOGC") != "":
	case Scans():
		debug.SetGCPercent(scanGCPercent)
	default:
		debug.SetGCPercent(gcPercent)
	}
}
