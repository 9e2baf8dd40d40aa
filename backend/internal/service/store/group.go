package store

import (
	"context"
	"maps"
	"slices"

	"headway/backend/internal/service/fleet"
)

func groupColumns(g *fleet.Group) columns {
	return severityColumns(&g.Severities).with(columns{
		"group_key": &g.Key, "fingerprint": &g.Fingerprint, "alone": set(&g.Alone), "findings": &g.Findings, "waived": &g.Waived,
		"cause_key": &g.CauseKey, "cause_kind": (*string)(&g.Cause.Kind), "cause_name": &g.Cause.Name, "cause_version": &g.Cause.Version,
		"owner": &g.Owner, "rule": (*string)(&g.Rule), "api_version": &g.APIVersion, "kind": &g.Kind,
	})
}

// SaveGroups replaces those of a cluster's groups that changed, and returns what that does to the fleet's totals.
func (o Org) SaveGroups(ctx context.Context, change *fleet.Change, groups []*fleet.Group) (fleet.Totals, error) {
	cluster := change.Cluster
	fingerprints, err := valueOf[[]int64](ctx, o, "SELECT array_agg(fingerprint) FROM finding_groups WHERE org_id = $1 AND cluster_id = $2", o.ID, cluster.ID)
	if err != nil {
		return nil, err
	}
	stale := make(map[int64]bool, len(fingerprints))
	for _, fingerprint := range fingerprints {
		stale[fingerprint] = true
	}
	var kept, fresh []*fleet.Group
	for _, g := range groups {
		if stale[g.Fingerprint] {
			delete(stale, g.Fingerprint)
			kept = append(kept, g)
		} else {
			fresh = append(fresh, g)
		}
	}
	if len(stale)+len(fresh) == 0 {
		return nil, nil
	}
	gone, err := o.deleteGroups(ctx, cluster, slices.Collect(maps.Keys(stale)))
	if err == nil {
		err = o.insertGroups(ctx, cluster, fresh)
	}
	return change.Regroup(kept, gone, fresh), err
}

func (o Org) deleteGroups(ctx context.Context, cluster *fleet.Cluster, fingerprints []int64) (gone []*fleet.Group, err error) {
	if len(fingerprints) == 0 {
		return nil, nil
	}
	var g fleet.Group
	into := groupColumns(&g)
	err = o.stream(ctx, "DELETE FROM finding_groups WHERE org_id = $1 AND cluster_id = $2 AND fingerprint IN (SELECT unnest($3::int8[])) RETURNING "+into.list(""),
		params{o.ID, cluster.ID, fingerprints}, into, func() error {
			gone = append(gone, new(g))
			return nil
		})
	return gone, err
}

func (o Org) insertGroups(ctx context.Context, cluster *fleet.Cluster, groups []*fleet.Group) error {
	var g fleet.Group
	var search string
	var regression []byte
	var minors []int16
	from := groupColumns(&g).with(columns{
		"cluster_id": [16]byte(cluster.ID), "org_id": [16]byte(o.ID), "visible": &g.Visible, "namespaces": &g.Namespaces, "search": &search,
		"regression": &regression, "patched_minors": &minors,
	})
	return o.copyRows(ctx, cluster.OrgID, "finding_groups", from, len(groups), func(i int) (err error) {
		g, search, minors = *groups[i], groups[i].Search(), patchedMinors(groups[i])
		regression, err = encodePatchFault(g.PatchFault)
		return err
	})
}
