// Package waiving gives and revokes the service's waivers. Each assessment applies them.
package waiving

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/waiver"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/store"
)

// Create saves all that was asked for or nothing, and asks for a new assessment of the clusters concerned.
func Create(ctx context.Context, org store.Org, request *WaiverRequest, now time.Time) (ids []uuid.UUID, err error) {
	if request.Selector != "" && strings.TrimSpace(request.Selector) == "" {
		return nil, fault.Invalid.New("the selector is blank; leave it out to waive in every cluster")
	}
	request.Reason, request.Selector = strings.TrimSpace(request.Reason), strings.TrimSpace(request.Selector)
	err = org.Tx(ctx, func(tx store.Org) error {
		drafts, err := draftAll(ctx, tx, request)
		if err != nil {
			return err
		}
		for i := range drafts {
			d := &drafts[i]
			if err := d.Validate(); err != nil {
				return fault.Invalid.New("%s", err)
			}
			if d.Type == waiver.Accepted && !d.Ends().After(now) {
				return fault.Invalid.New("until %s lies in the past", d.Until)
			}
			d.UUID = uuid.New()
			ids = append(ids, d.UUID)
		}
		err = tx.AddWaivers(ctx, drafts, now)
		if err == nil && request.Type == waiver.Fixed {
			err = noteEvidence(ctx, tx, drafts)
		}
		if err != nil {
			return err
		}
		return reassess(ctx, tx, drafts)
	})
	return ids, err
}

// Revoke ends a waiver, which stays on record, and asks for a new assessment of its clusters.
func Revoke(ctx context.Context, org store.Org, id uuid.UUID, by string, now time.Time) error {
	return org.Tx(ctx, func(tx store.Org) error {
		revoked, err := tx.RevokeWaiver(ctx, id, by, now)
		if err != nil {
			return err
		}
		return reassess(ctx, tx, []draft{revoked})
	})
}

// noteEvidence saves what Fixed waivers are given for: the findings as they stand now.
func noteEvidence(ctx context.Context, tx store.Org, drafts []draft) error {
	var all []store.WaiverEvidence
	for i := range drafts {
		d, seen := &drafts[i], map[uuid.UUID][]string{}
		if d.Finding != "" {
			seen[*d.ClusterID] = d.Seen
		} else if err := tx.EachEvidence(ctx, d.Cause.Key(), d.ClusterID, func(f *fleet.Finding) {
			seen[f.ClusterID] = append(seen[f.ClusterID], waiver.Fingerprint(&f.Finding))
		}); err != nil {
			return err
		}
		for cluster, fingerprints := range seen {
			all = append(all, store.WaiverEvidence{Waiver: d.UUID, Cluster: cluster, Seen: fingerprints})
		}
	}
	return tx.AddWaiverEvidence(ctx, all)
}

// reassess asks for every cluster that a waiver is for, and not only those that it
// matches now: a report in flight may be adding a match, unaware of the waiver.
func reassess(ctx context.Context, org store.Org, drafts []draft) error {
	var ids []uuid.UUID
	for i := range drafts {
		if id := drafts[i].ClusterID; id != nil {
			ids = append(ids, *id)
		}
	}
	if len(ids) == 0 {
		clusters, err := org.ClusterOutlines(ctx)
		if err != nil {
			return err
		}
		for _, cluster := range clusters {
			if drafts[0].Selects(cluster.Name, cluster.Labels) {
				ids = append(ids, cluster.ID)
			}
		}
	}
	return org.RequestAssessment(ctx, ids...)
}

// WaiverRequest asks for a waiver on each of some findings, on each of some causes, or on gaps.
type WaiverRequest struct {
	Type   waiver.Type `json:"type"            enum:"accepted,fixed" doc:"Accepted until a date, or fixed at the source, which lapses when newer evidence arrives."`
	Reason string      `json:"reason"          minLength:"1" maxLength:"2000"`
	Until  string      `json:"until,omitempty" maxLength:"60" doc:"The last day, in UTC, of an accepted waiver: 2027-03-31, or another spelling that has one meaning."`

	Findings []uuid.UUID   `json:"findings,omitempty" maxItems:"1000" doc:"Ids of open findings."`
	Filter   *fleet.Filter `json:"filter,omitempty" doc:"Each open finding that matches and has no waiver, up to 10,000."`
	Causes   []string      `json:"causes,omitempty"   maxItems:"1000" doc:"Cause keys."`
	Gap      string        `json:"gap,omitempty"      maxLength:"100" doc:"One gap's key. A kind of gap, such as helm, stands for all of that kind, later ones too."`
	Path     string        `json:"path,omitempty"     maxLength:"1000" doc:"Every gap whose scope is this path or lies in it, such as helm/shop."`

	Cluster  string `json:"cluster,omitempty"  maxLength:"253" doc:"A cluster's id or name, for causes or a gap."`
	Selector string `json:"selector,omitempty" maxLength:"1000" doc:"A label selector such as env=prod, for causes or a gap. With neither this nor a cluster, every cluster is meant."`

	Author string `json:"-"`
}

type draft = store.WaiverRow

func draftAll(ctx context.Context, org store.Org, r *WaiverRequest) ([]draft, error) {
	until, err := waiver.ReadDay(r.Until)
	if err != nil {
		return nil, fault.Invalid.New("%s", err)
	}
	base := draft{Waiver: waiver.Waiver{
		Type: r.Type, Gap: r.Gap, Path: r.Path, Cluster: r.Cluster, Selector: r.Selector, Author: r.Author, Reason: r.Reason, Until: until,
	}}
	if r.Filter != nil {
		if len(r.Findings)+len(r.Causes) > 0 || r.Gap+r.Path+r.Cluster+r.Selector != "" {
			return nil, fault.Invalid.New("a waiver by filter takes no findings, causes, gap, path, cluster or selector")
		}
		return draftOnMatching(ctx, org, base, r.Filter)
	}
	if len(r.Findings) > 0 {
		if len(r.Causes) > 0 || r.Cluster+r.Selector != "" {
			return nil, fault.Invalid.New("a waiver on findings takes no causes, cluster or selector")
		}
		return draftOnFindings(ctx, org, base, r.Findings)
	}
	if r.Cluster != "" {
		cluster, err := org.Cluster(ctx, r.Cluster)
		if err != nil {
			return nil, err
		}
		base.ClusterID = &cluster.ID
	}
	if base.OnOneGap() && len(r.Causes) == 0 {
		// The gap's words are kept, so that the waiver can still be understood when the gap has gone.
		base.Subject, err = gapSubject(ctx, org, base.Gap, base.ClusterID)
		return []draft{base}, err
	}
	if len(r.Causes) == 0 {
		return []draft{base}, nil
	}
	causes, err := org.CausesByKey(ctx, r.Causes)
	drafts := make([]draft, len(causes))
	for i, cause := range causes {
		drafts[i] = base
		drafts[i].Cause.Kind, drafts[i].Cause.Name = cause.Kind, cause.Name
	}
	return drafts, err
}

func gapSubject(ctx context.Context, org store.Org, key string, cluster *uuid.UUID) (string, error) {
	if gap, err := org.Gap(ctx, key, cluster); gap.Kind != assess.GapComponent {
		return gap.Message, err
	}
	// Its message speaks of one cluster, and the waiver of a release in all.
	stored, target := assess.SplitGapKey(key)
	software, err := org.SoftwareOfGap(ctx, stored)
	return software.Title() + " on " + target.String(), err
}

// maxWaivedAtOnce bounds a filter, as each finding gets a waiver of its own.
const maxWaivedAtOnce = 10_000

func draftOnMatching(ctx context.Context, org store.Org, base draft, filter *fleet.Filter) ([]draft, error) {
	ids, err := org.UnwaivedIDs(ctx, filter, maxWaivedAtOnce+1)
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0:
		return nil, fault.NotFound.New("no open finding without a waiver matches the filter")
	case len(ids) > maxWaivedAtOnce:
		return nil, fault.Invalid.New("more than %d findings match; narrow the filter, or waive their causes", maxWaivedAtOnce)
	}
	return draftOnFindings(ctx, org, base, ids)
}

func draftOnFindings(ctx context.Context, org store.Org, base draft, ids []uuid.UUID) ([]draft, error) {
	findings, err := org.FindingsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	drafts, found := make([]draft, len(findings)), map[uuid.UUID]bool{}
	for i, f := range findings {
		if found[f.ID] = true; f.ClosedAt != nil {
			return nil, fault.Conflict.New("the finding about %s has closed, and needs no waiver", waiver.SubjectOf(&f.Finding))
		}
		drafts[i] = base
		drafts[i].Finding, drafts[i].Subject, drafts[i].ClusterID = f.Key, waiver.SubjectOf(&f.Finding), &f.ClusterID
		drafts[i].Seen = []string{waiver.Fingerprint(&f.Finding)}
	}
	if i := slices.IndexFunc(ids, func(id uuid.UUID) bool { return !found[id] }); i >= 0 {
		return nil, fault.NotFound.New("no such finding: %s", ids[i])
	}
	return drafts, nil
}
