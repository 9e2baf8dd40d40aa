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
		tests = append(tests, changedByPatch(f.Target))
	}
	if f.Waived == "false" {
		tests = append(tests, "g.waived")
	}
	return strings.Join(tests, " OR ")
}

// patchCorrection selects what a filter's patch adds to the findings of each severity, or takes away. It passes over namespace and text.
func (o Org) patchCorrection(p *params, f *fleet.Filter) string {
	where := append(append(inSelection(p, o.ID, f.Selection), byClass(p, "g", f)...), changedByPatch(f.Target))
	return `SELECT severity, waived, sign * findings FROM (SELECT ` + severityOf("g", minorOf(f.Target)) + ` AS summed, ` + severityOf("g", f.Target) + ` AS asked,
			waived, sum(findings) AS findings FROM finding_groups g WHERE ` + where.String() + ` GROUP BY 1, 2, 3) g, ` + bothSeverities +
		" WHERE " + severityIn(f.Severities...)
}

const bothSeverities = "LATERAL (VALUES (summed, -1), (asked, 1)) change (severity, sign)"

// correctTotals is sumTotals for a filter that has exceptional groups.
func (o Org) correctTotals(p *params, facet fleet.Facet, f *fleet.Filter) string {
	minor, exception := minorOf(f.Target), "("+exceptional(f)+")"
	asked := severityOf("g", f.Target)
	if f.Waived == "false" {
		asked = "CASE WHEN NOT g.waived THEN " + asked + " END"
	}
	subjects := *f
	subjects.Waived = ""
	chosen := append(byClass(p, "g", &subjects), "g.org_id = "+p.add(o.ID)).String()
	// A subject gains or loses a cluster unless an ordinary group keeps it there.
	kept := func(change, ordinary string) string {
		return "CASE WHEN " + change + " = 0 OR EXISTS (SELECT FROM finding_groups g WHERE g.cluster_id = e.cluster_id AND g.findings > 0 AND " +
			sameSubject[facet] + " AND " + ordinary + " AND " + exception + " IS NOT TRUE OFFSET 0) THEN 0 ELSE " + change + " END"
	}
	blocker := placesOf([]assess.Severity{assess.Blocker})
	changes := `SELECT key, kind, name, detail, severity, waived, sign * findings, 0, 0, 0 FROM (
			SELECT key, kind, name, detail, summed, asked, waived, sum(findings) AS findings FROM exceptions GROUP BY 1, 2, 3, 4, 5, 6, 7) e, ` + bothSeverities + `
		UNION ALL SELECT key, kind, name, '', NULL, false, 0, ` + kept("found", hasSeverity("g", minor)) + ", " + kept("blocked", blocks("g", minor)) + `, 0 FROM (
			SELECT cluster_id, key, kind, name, bool_or(asked IS NOT NULL)::int - bool_or(summed IS NOT NULL)::int AS found,
				bool_or(NOT waived AND (asked IN ` + blocker + `) IS TRUE)::int - bool_or(NOT waived AND (summed IN ` + blocker + `) IS TRUE)::int AS blocked
			FROM exceptions GROUP BY 1, 2, 3, 4) e`
	if facet == fleet.ByCause && f.Target.Exact {
		changes += ` UNION ALL SELECT key, kind, name, '', NULL, false, 0, 0, 0, bool_or(asked)::int - bool_or(summed)::int
			FROM (` + otherwiseBlocked(p, o.ID, f.Selection) + `) b, LATERAL (SELECT ` + facetColumns[facet] + `, ` + holds("g.alone", minor.Minor) + ` AS summed, ` +
			blocksAlone(p, o.ID, f.Selection) + ` AS asked FROM finding_groups g WHERE g.cluster_id = b.cluster_id AND g.findings > 0 AND ` + chosen + ` OFFSET 0) g
			WHERE asked OR summed GROUP BY cluster_id, key, kind, name`
	}
	return `WITH exceptions AS (SELECT cluster_id, ` + facetColumns[facet] + ", " + severityOf("g", minor) + " AS summed, " + asked + ` AS asked, waived, findings
			FROM finding_groups g WHERE ` + exception + " AND " + chosen + `)
		SELECT key, kind, name, detail, severity, waived, sum(findings) AS findings, sum(clusters) AS clusters,
			sum(blocked_clusters) AS blocked_clusters, sum(alone_clusters) AS alone_clusters
		FROM (` + o.sumTotals(p, facet, f) + " UNION ALL " + changes + `) g GROUP BY 1, 2, 3, 4, 5, 6`
}

// sameSubject tests whether group g counts towards the subject of e, in a way that an index can tell.
var sameSubject = map[fleet.Facet]string{
	fleet.ByCause: "g.cause_key = e.key",
	fleet.ByOwner: "g.owner = e.name",
	fleet.ByAPI:   "left(g.rule, 100) = left(e.key, 100) AND (g.rule, g.kind, g.api_version) = (e.key, e.kind, e.name)",
}
