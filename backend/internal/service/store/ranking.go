package store

import (
	"context"
	"slices"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

// RankQuery asks for causes, owners or APIs by how much of the fleet they touch. Its severities
// and its text choose which of them are listed; the rest of the filter, which findings are counted.
type RankQuery struct {
	fleet.Filter
	// Sort is impact, alone, findings or name; the default is impact.
	Sort string
	// A Limit of 0 returns all.
	Offset, Limit int
}

// ranked is one subject of a facet.
type ranked struct {
	fleet.Subject
	fleet.Impact
	Alone   int
	Details []string
	// Total is how many subjects there are on all pages.
	Total int
}

var rankOrders = map[string]string{
	"":         "blocked_clusters DESC, alone DESC, blockers DESC, broken DESC, warnings DESC, clusters DESC, ",
	"impact":   "blocked_clusters DESC, alone DESC, blockers DESC, broken DESC, warnings DESC, clusters DESC, ",
	"alone":    "alone DESC, blocked_clusters DESC, blockers DESC, ",
	"findings": "sum(findings) DESC, ",
}

func (o Org) rank(ctx context.Context, facet fleet.Facet, query RankQuery) (subjects []ranked, total int, err error) {
	var p params
	var source string
	switch {
	case !choosesSubjects(facet, query.Filter):
		source = o.sumGroups(&p, facet, query.Filter)
	case exceptional(&query.Filter) == "":
		source = o.sumTotals(&p, facet, &query.Filter)
	default:
		source = o.correctTotals(&p, facet, &query.Filter)
	}
	var where conditions
	if text := searchText(query.Search); text != "" {
		where = append(where, contains(`kind || E'\n' || name`, p.add(text)))
	}
	subjects, err = rowsOf[ranked](ctx, o, `SELECT key, kind, name, `+sumsBySeverity("findings")+`,
			sum(clusters) AS clusters, sum(blocked_clusters) AS blocked_clusters, sum(alone_clusters) AS alone,
			array_agg(DISTINCT detail) FILTER (WHERE findings > 0) AS details, count(*) OVER () AS total
		FROM (`+source+`) g WHERE `+where.String()+` GROUP BY key, kind, name
		HAVING bool_or(findings > 0 AND `+severityIn(query.Severities...)+`)
		ORDER BY `+rankOrders[query.Sort]+`name, kind, key OFFSET `+p.add(query.Offset)+` LIMIT nullif(`+p.add(query.Limit)+`, 0)`,
		planned(p)...)
	if len(subjects) > 0 {
		total = subjects[0].Total
	}
	return subjects, total, err
}

// facetColumns name the columns of a group that give a facet's key, kind, name and detail.
var facetColumns = map[fleet.Facet]string{
	fleet.ByCause: "cause_key AS key, cause_kind AS kind, cause_name AS name, owner AS detail",
	fleet.ByOwner: "'' AS key, '' AS kind, owner AS name, cause_key AS detail",
	fleet.ByAPI:   "rule AS key, kind, api_version AS name, '' AS detail",
}

// sumGroups selects what sumTotals does, of the findings that match a filter, whatever their severity and text.
// A row counts either findings or clusters. Groups are gathered into classes first, so that only ids are sorted to count clusters.
func (o Org) sumGroups(p *params, facet fleet.Facet, filter fleet.Filter) string {
	filter.Search, filter.Severities = "", nil
	alone := "false"
	if facet == fleet.ByCause {
		alone = blocksAlone(p, o.ID, filter.Selection)
	}
	groups := matchingGroups(p, o.ID, &filter, "cluster_id, "+facetColumns[facet]+", "+severityColumn(filter.Target)+", waived, "+
		alone+" AS alone, "+matchingInGroup(p, &filter)+" AS findings")
	const class = "key, kind, name, detail, severity, waived"
	return `WITH classes AS (SELECT ` + class + `, alone, sum(findings) AS findings, array_agg(cluster_id) AS ids FROM ` + groups + ` GROUP BY ` + class + `, alone)
		SELECT ` + class + `, findings, 0 AS clusters, 0 AS blocked_clusters, 0 AS alone_clusters FROM classes
		UNION ALL SELECT key, kind, name, '', NULL, false, 0,
			count(DISTINCT id), count(DISTINCT id) FILTER (WHERE blocks), count(DISTINCT id) FILTER (WHERE alone)
		FROM (SELECT key, kind, name, ids, alone, NOT waived AND ` + severityIn(assess.Blocker) + ` AS blocks
			FROM classes g ORDER BY key, kind, name) g, unnest(ids) id GROUP BY key, kind, name`
}

// choosesSubjects reports whether a filter takes each of a facet's subjects whole or not at all, apart from exceptional groups.
func choosesSubjects(facet fleet.Facet, f fleet.Filter) bool {
	switch facet {
	case fleet.ByAPI:
		f.Rule, f.Kind, f.APIVersion = "", "", ""
	case fleet.ByOwner:
		f.Owner, f.Unowned = "", false
	default:
		f.Causes = nil
	}
	return !asksForCauses(&f) && f.Rule+f.Kind+f.APIVersion+f.Namespace == "" && len(f.Clusters)+len(f.Labels) == 0 && f.Waived != "true"
}

// sumTotals selects the findings and clusters of the chosen subjects from the fleet's totals, at the filter's minor.
func (o Org) sumTotals(p *params, facet fleet.Facet, f *fleet.Filter) string {
	minor := minorOf(f.Target)
	where := slices.Concat(byAPI(p, f, "key", "kind", "name"), byCause(p, f, "key", "name"),
		conditions{"org_id = " + p.add(o.ID), "facet = " + p.add(string(facet)), hasSeverity("g", minor)})
	return `SELECT key, kind, name, detail, ` + severityColumn(minor) + `, waived, findings, clusters,
		clusters * ` + blocks("g", minor) + `::int AS blocked_clusters,
		clusters * (` + holds("alone", minor.Minor) + `)::int AS alone_clusters FROM fleet_totals g WHERE ` + where.String()
}

// Owners returns the teams that have open work, and the work that has no team.
func (o Org) Owners(ctx context.Context, filter fleet.Filter) ([]fleet.OwnerView, error) {
	subjects, _, err := o.rank(ctx, fleet.ByOwner, RankQuery{Filter: filter})
	owners := make([]fleet.OwnerView, len(subjects))
	for i, r := range subjects {
		owners[i] = fleet.OwnerView{Name: r.Name, Impact: r.Impact, Causes: len(r.Details)}
	}
	return owners, err
}

// Usage returns how much of the fleet each rule finds, by kind and API version.
func (o Org) Usage(ctx context.Context, filter fleet.Filter) ([]fleet.UsageView, error) {
	subjects, _, err := o.rank(ctx, fleet.ByAPI, RankQuery{Filter: filter})
	usage := make([]fleet.UsageView, len(subjects))
	for i, r := range subjects {
		usage[i] = fleet.UsageView{Rule: assess.Rule(r.Key), APIVersion: r.Name, Kind: r.Kind, Impact: r.Impact}
	}
	return usage, err
}
