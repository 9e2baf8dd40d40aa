// Package assess turns an inventory, calls, the catalog and a time into findings and gaps.
// It is pure: the same input always gives the same result.
package assess

import (
	"cmp"
	"fmt"
	"time"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/survey"
)

// MaxRollback is how many minors back an assessment answers for.
const MaxRollback = 3

// Input is all that an assessment depends on.
type Input struct {
	Catalog   *catalog.Catalog
	Inventory *inventory.Inventory
	Now       time.Time
	// From stands in for the running version of files. It may be unknown.
	From kube.Minor
	// FromPatch is From with its patch, if that was given.
	FromPatch kube.Version
	// Deployed is the software that the files had before a change, or nil if that is not known.
	Deployed []Software
	// Remote holds other clusters' sources whose destination is this cluster.
	Remote []inventory.Source
	// Images is what registries and users' SBOMs say of images. It counts before the inventory's own.
	Images []inventory.Image
	// Calls come from audit events, and CountHistory from request counters.
	Calls        []inventory.Call
	CountHistory CountHistory
	// Audited is the time that the audit events behind Calls cover.
	Audited Spans
	// AuditOnly is set where those events are all that was read.
	AuditOnly bool
	// Coverage is what only the caller knows of its evidence, such as until when the report holds.
	Coverage []Coverage
	// Trials are what the fleet has seen of images, the earliest first. Setbacks are what has regressed in this cluster.
	Trials   []Trial
	Setbacks []Setback
	// OwnerKeys are the tags that name an owner, first match first. Nil means DefaultOwnerKeys.
	OwnerKeys []string
	// Provider overrides the one that is recognised, if it names one of the catalog's.
	Provider string
	// Budget is about how many bytes the findings may take; 0 is any number.
	Budget int
	// Expected is about how many findings there will be, if that is known.
	Expected int
}

// Result is an assessment for every target at once.
type Result struct {
	Running kube.Minor
	// Provider is the name of the one that was recognised or named, if any.
	Provider string
	// Survey is what the inventory was recognised to hold.
	Survey *survey.Survey
	// Components are the survey's, with their bases.
	Components []Component
	// Libraries are those of the components and the clients.
	Libraries []LibraryUse
	Findings  []Finding
	Gaps      []Gap
	// Checklist names the catalog's checklist entries that concern the cluster, on any step.
	Checklist []string
	// Causes lists the charts, paths, clients and add-ons that are present, with or without findings.
	Causes []Cause
	// Expires is when time alone will change the result; it is zero if it never will.
	Expires time.Time

	// Truncated is set if the budget ran out, so that findings may be missing. A gap says so.
	Truncated bool

	// lost holds the parts of the cluster that no evidence speaks for.
	lost []Scope
	// accountedFor holds the unnamed callers whose calls other evidence explains.
	accountedFor []inventory.Ref
	// exists reports whether a subject is still there.
	exists func(inventory.Ref) bool
	seen   func(Scope, inventory.Ref) bool
	// unstored reports whether a finding's release could have left the cluster unnoticed.
	unstored func(*Finding) bool
}

// Assess judges one cluster, or one set of files. It fails only on an inventory whose server
// version cannot be read.
func Assess(in Input) (*Result, error) {
	ix, err := newIndex(in)
	if err != nil {
		return nil, err
	}
	return apply(rules, ix), nil
}

// Running returns the minor that a cluster's API server behaves as. It is unknown for files.
func Running(inv *inventory.Inventory) (kube.Minor, error) {
	if inv.Has(inventory.SectionFiles) {
		return 0, nil
	}
	running, err := kube.ParseMinor(cmp.Or(inv.Server.Emulated, inv.Server.GitVersion))
	if err != nil {
		return 0, fmt.Errorf("the server's version: %w", err)
	}
	return running, nil
}
