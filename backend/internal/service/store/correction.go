package store

import (
	"strings"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

// Stored sums are for minors, and count waived findings too. Few groups count otherwise for a patch, or
// without what is waived. So a filter for either reads the sums, and corrects them by those groups.

// exceptional tests whether group g counts otherwise for a filter than it does in the sums. It is empty if none can.
func exceptional(f *fleet.Filter) string {
	var tests []string
	if f.Target.Exact {
		tests = append(tests, patched(f.Target))
	}
	if f.Waived == "false" {
		tests = append(tests, "g.waived")
	}
	return strings.Join(tests, " OR ")
}

// exceptions is a table, g, of the exceptional groups that meet some conditions. Those of one key differ only in their cluster
// and their findings, so they are one row, and their patch fault is read once. summed is their severity in the sums, and asked that for the filter.
func exceptions(f *fleet.Filter, where conditions) string {
	asked := severityOf("g", f.Target)
	if f.Waived == "false" {
		asked = "CASE WHEN NOT g.waived THEN " + asked + " END"
	}
	return `(SELECT ids, alike.findings, cause_key, cause_kind, cause_name, owner, rule, kind, api_version, waived, ` +
		severityOf("g", minorOf(f.Target)) + " AS summed, " + asked + ` AS asked FROM (
			SELECT group_key, array_agg(cluster_id) AS ids, sum(findings) AS findings FROM finding_groups g
			WHERE (` + exceptional(f) + ") AND " + where.String() + ` GROUP BY group_key) alike,
		LATERAL (SELECT * FROM finding_groups WHERE cluster_id = ids[1] AND group_key = alike.group_key OFFSET 0) g OFFSET 0) g`
}

// moved is a join that takes an exception's findings from one severity and adds them to the other, of those that are chosen.
func moved(chosen ...assess.Severity) string {
	return " JOIN LATERAL (VALUES (summed, -findings), (asked, findings)) change (severity, gained) ON " + severityIn(chosen...)
}

// patchCorrection selects what a filter's patch adds to the findings of each severity, or takes away. It passes over namespace and text.
func (o Org) patchCorrection(p *params, f *fleet.Filter) string {
	where := append(inSelection(p, o.ID, f.Selection), byClass(p, "g", f)...)
	return "SELECT severity, waived, gained FROM " + exceptions(f, where) + moved(f.Severities...)
}

// correctTotals is sumTotals for a filter that has exceptional groups.
func (o Org) correctTotals(p *params, facet fleet.Facet, f *fleet.Filter) string {
	subjects := *f
	subjects.Waived = ""
	chosen := append(inSelection(p, o.ID, f.Selection), byClass(p, "g", &subjects)...)
	parts := []string{
		"SELECT * FROM totals",
		"SELECT key, kind, name, detail, severity, waived, gained, 0, 0, 0 FROM exceptions" + moved(),
		"SELECT key, kind, name, '', NULL, false, 0, found, blocked, 0 FROM (" + clustersGained(facet, f) + ") g",
	}
	if facet == fleet.ByCause && f.Target.Exact {
		parts = append(parts, "SELECT key, kind, name, '', NULL, false, 0, 0, 0, gained FROM ("+o.aloneGained(p, f, chosen)+") g")
	}
	return `WITH totals AS (` + o.sumTotals(p, facet, f) + `),
			exceptions AS (SELECT ` + facetColumns[facet] + ", ids, findings, waived, summed, asked FROM " + exceptions(f, chosen) + `)
		SELECT key, kind, name, detail, severity, waived, sum(findings) AS findings, sum(clusters) AS clusters,
			sum(blocked_clusters) AS blocked_clusters, sum(alone_clusters) AS alone_clusters
		FROM (` + strings.Join(parts, " UNION ALL ") + `) g GROUP BY 1, 2, 3, 4, 5, 6`
}

// clustersGained selects in how many more clusters the exceptions make a subject be found, and block. They change nothing
// where it has an ordinary group that does so. That is only looked for if its totals have more findings than its exceptions.
func clustersGained(facet fleet.Facet, f *fleet.Filter) string {
	gained := func(change, ordinary string) string {
		return "sum(CASE WHEN " + change + " <> 0 AND NOT (mixed AND EXISTS (SELECT FROM finding_groups g WHERE g.cluster_id = e.id AND g.findings > 0 AND " +
			sameSubject[facet] + " AND " + ordinary + " AND (" + exceptional(f) + ") IS NOT TRUE OFFSET 0)) THEN " + change + " ELSE 0 END) AS " + change
	}
	change := func(test string) string {
		return "bool_or((asked " + test + ") IS TRUE)::int - bool_or((summed " + test + ") IS TRUE)::int"
	}
	minor := minorOf(f.Target)
	return `SELECT key, kind, name, ` + gained("found", hasSeverity("g", minor)) + ", " + gained("blocked", blocks("g", minor)) + ` FROM (
			SELECT key, kind, name, id, bool_or(mixed) AS mixed, ` + change("IS NOT NULL") + " AS found, " +
		change("IN "+placesOf([]assess.Severity{assess.Blocker})+" AND NOT waived") + ` AS blocked
			FROM (SELECT *, (key, kind, name) IN (SELECT key, kind, name FROM (SELECT key, kind, name, findings FROM totals
				UNION ALL SELECT key, kind, name, -findings FROM exceptions WHERE summed IS NOT NULL) g GROUP BY 1, 2, 3 HAVING sum(findings) > 0) AS mixed
				FROM exceptions OFFSET 0) x, unnest(ids) id GROUP BY 1, 2, 3, 4) e GROUP BY 1, 2, 3`
}

// aloneGained selects where a cause comes to block a cluster alone because of a patch, or ceases to.
func (o Org) aloneGained(p *params, f *fleet.Filter, chosen conditions) string {
	return `SELECT key, kind, name, bool_or(asked)::int - bool_or(summed)::int AS gained FROM (` + otherwiseBlocked(p, o.ID, f.Selection) + `) b,
		LATERAL (SELECT ` + facetColumns[fleet.ByCause] + ", " + holds("g.alone", f.Target.Minor) + " AS summed, " + blocksAlone(p, o.ID, f.Selection) + ` AS asked
			FROM finding_groups g WHERE g.cluster_id = b.cluster_id AND g.findings > 0 AND ` + chosen.String() + ` OFFSET 0) g
		WHERE asked OR summed GROUP BY cluster_id, key, kind, name`
}

// sameSubject tests whether group g counts towards the subject of e, in a way that an index can tell.
var sameSubject = map[fleet.Facet]string{
	fleet.ByCause: "g.cause_key = e.key",
	fleet.ByOwner: "g.owner = e.name",
	fleet.ByAPI:   "left(g.rule, 100) = left(e.key, 100) AND (g.rule, g.kind, g.api_version) = (e.key, e.kind, e.name)",
}
