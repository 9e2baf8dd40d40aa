// Command headway tells what a Kubernetes upgrade will break.
package main

import (
	"os"

	_ "headway/backend/cmd/headway/startup/readahead" // For its initialiser, and that of startup.
	"headway/backend/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
