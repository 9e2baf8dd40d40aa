// Package readahead reads a scan's catalog on another core, while the libraries still initialise on one.
package readahead

import (
	"headway/backend/cmd/headway/startup"
	"headway/backend/internal/judge/catalog"
)

func init() {
	if startup.Scans() {
		catalog.ReadAhead()
	}
}
