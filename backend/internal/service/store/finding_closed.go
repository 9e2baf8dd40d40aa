package store

import (
	"context"
	"slices"

	"headway/backend/internal/service/fleet"
)

// ClosedFindings returns a page of closed findings as they last stood, the latest first.
func (o Org) ClosedFindings(ctx context.Context, page FindingPage) ([]fleet.FindingView, *FindingCursor, error) {
	if some, err := o.anyClosed(ctx, &page.Filter); !some || err != nil {
		return []fleet.FindingView{}, nil, err
	}
	var p params
	where := matchingFindings(&p, &page.Filter, "c.name")
	if after := page.After; after != nil {
		where = append(where, "(f.closed_at, f.id) < ("+p.add(after.ClosedAt)+", "+p.add(after.ID)+")")
	}
	scope := conditions{"f.org_id = " + p.add(o.ID), "f.closed_at IS NOT NULL"}
	if len(page.Clusters)+len(page.Labels) > 0 {
		// Postgres takes any label for a rare one, and would then sort all of those clusters' history.
		ids, err := o.selectedIDs(ctx, page.Selection)
		if len(ids) == 0 || err != nil {
			return []fleet.FindingView{}, nil, err
		}
		scope = append(scope, "f.cluster_id = ANY("+p.add(ids)+")")
	}
	indexed, err := o.indexFindsClosed(ctx, &page.Filter)
	if err != nil {
		return nil, nil, err
	}
	read := o.closedByClosing
	if indexed {
		read = closedByIndex
	}
	query := read(&p, &page, scope, where)
	list := &findingList{FindingPage: &page, views: []fleet.FindingView{}}
	err = o.fillList(ctx, list, query, p)
	return list.views, list.next(), err
}

// indexFindsClosed reports whether the indexes of findings serve a filter. That of API versions
// has no order of time, so it serves only for one that few findings had.
func (o Org) indexFindsClosed(ctx context.Context, f *fleet.Filter) (bool, error) {
	if searchText(f.Search)+f.APIVersion+f.Rule == "" || len(f.Causes) > 0 || f.Waived == "true" {
		return true, nil
	}
	if f.APIVersion == "" {
		return false, nil
	}
	return valueOf[bool](ctx, o, `SELECT count(*) < $3 FROM (SELECT FROM findings
		WHERE org_id = $1 AND closed_at IS NOT NULL AND left(api_version, 100) = left($2, 100) LIMIT $3) found`, planned(params{o.ID, f.APIVersion, few})...)
}

// latestClosed selects a page of the findings, f, that meet the conditions.
func latestClosed(p *params, page *FindingPage, where conditions) string {
	return "SELECT " + selectFinding + `, c.name AS cluster_name, c.running, c.silent FROM findings f JOIN clusters c ON c.id = f.cluster_id
		WHERE ` + where.String() + " ORDER BY f.closed_at DESC, f.id DESC LIMIT " + p.add(page.Limit+1)
}

// closedByIndex is for filters that the indexes of findings serve.
func closedByIndex(p *params, page *FindingPage, scope, where conditions) string {
	// These texts can be too long for an index, which has their beginnings.
	for _, column := range [][2]string{{"f.namespace", page.Namespace}, {"f.kind", page.Kind}, {"f.api_version", page.APIVersion}} {
		if column[1] != "" {
			where = append(where, "left("+column[0]+", 100) = left("+p.add(column[1])+", 100)")
		}
	}
	return latestClosed(p, page, slices.Concat(scope, where))
}

// closedByClosing walks the closings that have the filter's texts until the page is full. A finding's id begins as
// its cluster's does, so this gives the same order.
func (o Org) closedByClosing(p *params, page *FindingPage, scope, where conditions) string {
	for _, term := range termsOf(&page.Filter) {
		fold := "lower("
		if term == page.Rule {
			fold = "upper("
		}
		scope = append(scope, "strpos(f.search, "+fold+p.add(term)+` COLLATE "C")) > 0`)
	}
	if text := searchText(page.Search); text != "" {
		scope = append(scope, summaryContains(p, o.ID, "f", text))
	}
	if page.After != nil {
		scope = append(scope, "f.closed_at <= "+p.add(page.After.ClosedAt))
	}
	findings := latestClosed(p, page, append(where, "f.cluster_id = k.cluster_id", "f.closed_at = k.closed_at"))
	return `SELECT f.* FROM (SELECT cluster_id, closed_at FROM closings f WHERE ` + scope.String() + ` ORDER BY closed_at DESC, cluster_id DESC OFFSET 0) k,
		LATERAL (` + findings + `) f LIMIT ` + p.add(page.Limit+1)
}

// anyClosed reports whether any closed finding had the rule, and one of the severities for the target. Findings
// share few combinations of those and API versions, so it hops through the index from one to the next.
func (o Org) anyClosed(ctx context.Context, filter *fleet.Filter) (bool, error) {
	if filter.Target.Exact {
		return true, nil // The index knows nothing of patches.
	}
	var p params
	where := conditions{hasSeverity("f", filter.Target, filter.Severities...)}
	if filter.Rule != "" {
		where = append(where, "f.rule = left("+p.add(filter.Rule)+", 100)")
	}
	const key = "left(api_version, 100), left(rule, 100), blocker, broken, warning, info"
	closed := "SELECT " + key + " FROM findings WHERE org_id = " + p.add(o.ID) + " AND closed_at IS NOT NULL"
	const first = " ORDER BY " + key + " LIMIT 1"
	return valueOf[bool](ctx, o, `WITH RECURSIVE f (api_version, rule, blocker, broken, warning, info) AS ((`+closed+first+`) UNION ALL
		SELECT later.* FROM f, LATERAL (`+closed+` AND (`+key+`) > (f.api_version, f.rule, f.blocker, f.broken, f.warning, f.info)`+first+`) later)
		SELECT true FROM f WHERE `+where.String()+` LIMIT 1`, p...)
}
