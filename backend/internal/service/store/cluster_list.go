package store

import (
	"context"
	"strings"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

// verdictOf is cluster c's verdict.
func (o Org) verdictOf(p *params, selection fleet.Selection) string {
	target := selection.Target
	return decided(p, verdictFrom, isBlocked(p, o.ID, selection), holds("c.hidden", target.Minor)+" OR "+o.store.awaiting(p),
		"c.running = "+p.add(int(target.Minor)), "c.unfixed > 0")
}

// verdictFrom asks a standing that has only the facts of verdictOf.
func verdictFrom(is []bool) assess.Verdict {
	blocked, hidden, runsTarget, unfixed := is[0], is[1], is[2], is[3]
	set := map[bool]kube.Set{true: kube.All}
	s := fleet.Standing{Running: kube.MaxMinor - 1, Grid: answer.Grid{Blocked: set[blocked], Hidden: set[hidden]}}
	if runsTarget {
		s.Running = kube.MaxMinor
	}
	if unfixed {
		s.SetUnfixed(1)
	}
	return s.Verdict(kube.MaxMinor)
}

func clusterConditions(f *fleet.ClusterFilter, p *params, o Org) conditions {
	where := append(selectedBy(p, o.ID, f.Selection), "(c.archived_at IS NOT NULL) = "+p.add(f.Archived))
	where.equal(p, "c.name", f.Name)
	where.equal(p, "c.provider", f.Provider)
	where.equal(p, "c.silent::text", f.Silent)
	if text := searchText(f.Search); text != "" {
		labels := `(SELECT string_agg(key || '=' || value, E'\n') FROM jsonb_each_text(c.labels))`
		where = append(where, contains(`concat_ws(E'\n', c.name, `+labels+`)`, p.add(text)))
	}
	if len(f.Verdicts) > 0 {
		where = append(where, o.verdictOf(p, f.Selection)+" = ANY("+p.add(f.Verdicts)+")")
	}
	if f.Running.Minor != 0 {
		where = append(where, "c.running = "+p.add(int(f.Running.Minor)))
	}
	return where
}

func clusterOrder(f *fleet.ClusterFilter, p *params, o Org) string {
	key, reversed := strings.CutPrefix(f.Sort, "-")
	order := "c.name"
	switch key {
	case "blockers":
		order = blockersOf(p, o.ID, f.Selection)
	case "running":
		order = "c.running"
	case "reported":
		order = "coalesce(c.reported_at, '-infinity')"
	case "verdict":
		order = "array_position('{blocked,unknown,ready}', " + o.verdictOf(p, f.Selection) + ")"
	}
	if reversed {
		order += " DESC"
	}
	return order + ", c.name"
}

// ListClusters returns a page of clusters, and how many there are in all.
func (o Org) ListClusters(ctx context.Context, filter *fleet.ClusterFilter, offset, limit int) (clusters []*fleet.Cluster, total int, err error) {
	var p params
	where := "WHERE " + clusterConditions(filter, &p, o).String()
	if total, err = valueOf[int](ctx, o, "SELECT count(*) FROM clusters c "+where, p...); err != nil || total <= offset {
		return []*fleet.Cluster{}, total, err
	}
	clauses := where + " ORDER BY " + clusterOrder(filter, &p, o) + " OFFSET " + p.add(offset) + " LIMIT " + p.add(limit)
	clusters, err = o.readClusters(ctx, forList, clauses, p, true)
	return clusters, total, err
}

// Summary sums up the selected clusters that are not archived.
func (o Org) Summary(ctx context.Context, selection fleet.Selection) (*fleet.Summary, error) {
	var p params
	where := " WHERE c.archived_at IS NULL AND " + selectedBy(&p, o.ID, selection).String()
	verdicts := o.verdictOf(&p, selection)
	summary := &fleet.Summary{Versions: []fleet.VersionSpread{}}
	rows, err := rowsOf[struct {
		fleet.VersionSpread
		Verdict         assess.Verdict
		Silent, Samples int
	}](ctx, o, `SELECT running, provider, `+verdicts+` AS verdict, count(*) AS clusters, count(*) FILTER (WHERE silent) AS silent,
		count(*) FILTER (WHERE sample) AS samples FROM clusters c`+where+` GROUP BY 1, 2, 3 ORDER BY 1, 2`, p...)
	if err == nil {
		summary.Counts, err = o.CountFindings(ctx, &fleet.Filter{Selection: selection})
	}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		summary.Add(row.VersionSpread, row.Verdict)
		summary.Silent += row.Silent
		summary.Samples += row.Samples
	}
	summary.Labels, err = valueOf[map[string][]string](ctx, o, `SELECT coalesce(json_object_agg(key, chosen), '{}') FROM (
		SELECT key, array_agg(value ORDER BY value) AS chosen FROM (
			SELECT DISTINCT key, value FROM (SELECT DISTINCT labels FROM clusters WHERE org_id = $1 AND archived_at IS NULL) c, jsonb_each_text(labels)) l GROUP BY key) k`, o.ID)
	return summary, err
}
