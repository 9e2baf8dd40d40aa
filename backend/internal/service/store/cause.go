package store

import (
	"context"
	"database/sql"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

// Causes returns a page of the causes that have open findings, and how many there are in all.
func (o Org) Causes(ctx context.Context, query RankQuery) ([]fleet.CauseView, int, error) {
	subjects, total, err := o.rank(ctx, fleet.ByCause, query)
	if err != nil {
		return nil, 0, err
	}
	causes := make([]fleet.CauseView, len(subjects))
	for i, r := range subjects {
		causes[i] = fleet.CauseView{Key: r.Key, Kind: assess.CauseKind(r.Kind), Name: r.Name, Impact: r.Impact, AloneClusters: r.Alone, Owners: r.Details}
	}
	return causes, total, o.markFixed(ctx, causes, query.Selection)
}

// markFixed looks at the whole fleet whatever the selection, since a fix that works elsewhere is the useful one.
func (o Org) markFixed(ctx context.Context, causes []fleet.CauseView, selection fleet.Selection) error {
	if len(causes) == 0 {
		return nil
	}
	keys := make([]string, len(causes))
	for i := range causes {
		keys[i] = causes[i].Key
	}
	classes := map[string][]fleet.Total{}
	var t fleet.Total
	err := o.stream(ctx, `SELECT facet, key, name, info, next, clusters FROM fleet_totals
		WHERE org_id = $1 AND facet IN ('cause', 'version') AND key = ANY($2) AND clusters > 0`, planned(params{o.ID, keys}),
		columns{"facet": &t.Facet, "key": &t.Key, "name": &t.Name, "info": &t.Severities.Info, "next": &t.Next, "clusters": &t.Clusters}, func() error {
			classes[t.Key] = append(classes[t.Key], t)
			return nil
		})
	for i := range causes {
		causes[i].MarkFixed(classes[causes[i].Key], selection.Target.Minor)
	}
	return err
}

// Cause returns a cause that some cluster has, with or without findings, and each place where it is.
func (o Org) Cause(ctx context.Context, key string, filter fleet.Filter) (*fleet.CauseView, []fleet.CauseCluster, error) {
	filter.Causes = []string{key}
	causes, _, err := o.Causes(ctx, RankQuery{Filter: filter})
	if err == nil && len(causes) == 0 {
		causes, err = rowsOf[fleet.CauseView](ctx, o, `SELECT cause_key AS key, cause_kind AS kind, cause_name AS name, '{}'::text[] AS owners
			FROM finding_groups WHERE org_id = $1 AND cause_key = $2 LIMIT 1`, o.ID, key)
		if err == nil {
			err = o.markFixed(ctx, causes, filter.Selection)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if len(causes) == 0 {
		return nil, nil, explain(sql.ErrNoRows, "cause")
	}
	places, err := o.causeClusters(ctx, &causes[0], filter)
	return &causes[0], places, err
}

// causeClusters leaves out the places that have findings of the cause, but none that the filter chooses.
func (o Org) causeClusters(ctx context.Context, cause *fleet.CauseView, filter fleet.Filter) ([]fleet.CauseCluster, error) {
	var p params
	target := filter.Target
	match := groupMatch{selectedBy(&p, o.ID, filter.Selection), conditions{"g.cluster_id = c.id", "g.cause_key = " + p.add(cause.Key)}}
	chosen := "m.findings * (" + byClass(&p, "g", &filter).String() + ")::int"
	fixed := "bit_or(g.blocker | g.broken | g.warning | g.info) & " + p.add(int64(cause.Targets)) + " = 0"
	query := `SELECT c.id, c.name, c.running, g.cause_version AS version, ` + fixed + ` AS fixed, bool_or(` +
		blocksAlone(&p, o.ID, filter.Selection) + `) AS alone, ` + sumsBySeverity(chosen) + `
		FROM ` + match.tables() + `, LATERAL (SELECT ` + matchingInGroup(&p, &filter) + ` AS findings, ` + severityColumn(target) + ` OFFSET 0) m
		GROUP BY c.name, c.id, c.running, g.cause_version
		HAVING ` + fixed + ` OR sum(` + chosen + `) > 0 ORDER BY c.name, g.cause_version`
	return rowsOf[fleet.CauseCluster](ctx, o, query, planned(p)...)
}

// noteErased is a CTE for a statement whose CTE "gone" returns the org_id and changed of deleted findings.
const noteErased = `horizons AS (INSERT INTO export_horizons AS h
	SELECT org_id, max(changed) FROM gone WHERE org_id IN (SELECT id FROM organizations) GROUP BY org_id ORDER BY org_id
	ON CONFLICT (org_id) DO UPDATE SET erased = greatest(h.erased, excluded.erased))`

// ChangeCursor marks the present. Taken before findings are read, it lets a later read miss no
// change, however late that was committed. A finding may be seen by both reads.
// It also returns the horizon: a cursor up to that has missed findings that no longer exist.
func (o Org) ChangeCursor(ctx context.Context) (cursor, horizon uint64, err error) {
	row, err := rowOf[struct{ Cursor, Horizon uint64 }](ctx, o, `SELECT pg_snapshot_xmin(pg_current_snapshot()) AS cursor,
		coalesce((SELECT erased FROM export_horizons WHERE org_id = $1), '0') AS horizon`, o.ID)
	return row.Cursor, row.Horizon, err
}

// NoteLeftCauses records the causes that findings have moved away from.
func NoteLeftCauses(ctx context.Context, o Org, change *fleet.Change) error {
	noted := map[string]bool{}
	for _, revision := range change.Revised {
		if left := revision.Before; left.CauseKey != revision.After.CauseKey && !noted[left.CauseKey] {
			noted[left.CauseKey] = true
			if _, err := o.exec(ctx, `INSERT INTO left_causes VALUES (`+ownCluster+`, $3, $4, $5)
				ON CONFLICT (cluster_id, cause_key) DO UPDATE SET changed = excluded.changed`,
				o.ID, change.Cluster.ID, left.CauseKey, left.Cause.Kind, left.Cause.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// ChangedCauses returns the key, kind and name of each cause whose findings changed since a ChangeCursor.
func (o Org) ChangedCauses(ctx context.Context, since uint64) ([]fleet.CauseView, error) {
	return rowsOf[fleet.CauseView](ctx, o, `SELECT DISTINCT f.cause_key AS key, f.cause_kind AS kind, f.cause_name AS name FROM clusters c, LATERAL (
			SELECT cause_key, cause_kind, cause_name FROM findings WHERE cluster_id = c.id AND changed >= $2
			UNION SELECT cause_key, cause_kind, cause_name FROM left_causes WHERE cluster_id = c.id AND changed >= $2
		) f WHERE c.org_id = $1 ORDER BY 3, 1`, o.ID, since)
}
