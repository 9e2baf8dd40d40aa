package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

var severityCounts = map[assess.Severity]string{assess.Blocker: "blockers", assess.Broken: "broken", assess.Warning: "warnings", assess.Info: "infos"}

// chosenCounts names those of a cluster's counts in which a filter's findings can be.
func chosenCounts(filter *fleet.Filter) (names []string) {
	for _, severity := range severities {
		if filter.Waived != "true" && wanted(filter.Severities, severity) {
			names = append(names, severityCounts[severity])
		}
	}
	if filter.Waived != "false" {
		names = append(names, "waived")
	}
	return names
}

// CountFindings counts the open findings that match a filter, as Summary counts them. It reads the
// coarsest sums that can tell: the fleet's, each cluster's or each group's.
func (o Org) CountFindings(ctx context.Context, filter *fleet.Filter) (answer.Counts, error) {
	var p params
	causes, apis := asksForCauses(filter), filter.Rule+filter.Kind+filter.APIVersion != ""
	summed := filter.Namespace+searchText(filter.Search) == ""
	switch {
	case summed && len(filter.Clusters)+len(filter.Labels) == 0 && (!causes || !apis):
		return o.countSums(ctx, &p, filter, o.inTotals(&p, filter))
	// A cluster does not count waived findings by severity.
	case summed && !causes && !apis && (len(filter.Severities) == 0 || filter.Waived == "false"):
		return o.countSums(ctx, &p, filter, o.inClusters(&p, filter))
	}
	counted := severityColumn(filter.Target) + ", waived, " + matchingInGroup(&p, filter) + " AS findings"
	query := "SELECT " + sumsBySeverity("findings") + " FROM " + matchingGroups(&p, o.ID, filter, counted)
	return rowOf[answer.Counts](ctx, o, query, planned(p)...)
}

// countSums adds up a query for severity, waived and findings at the filter's minor.
func (o Org) countSums(ctx context.Context, p *params, filter *fleet.Filter, sums string) (answer.Counts, error) {
	if filter.Target.Exact {
		sums += " UNION ALL " + o.patchCorrection(p, filter)
	}
	return rowOf[answer.Counts](ctx, o, "SELECT "+sumsBySeverity("findings")+" FROM ("+sums+") g (severity, waived, findings)", planned(*p)...)
}

// inClusters selects the clusters' own counts. Waived findings stand under the first severity.
func (o Org) inClusters(p *params, filter *fleet.Filter) string {
	var sums, rows []string
	for _, name := range chosenCounts(filter) {
		place := slices.IndexFunc(severities, func(s assess.Severity) bool { return severityCounts[s] == name })
		sums = append(sums, "sum("+countFor(name, filter.Target.Minor)+") AS "+name)
		rows = append(rows, fmt.Sprintf("(%d, %t, c.%s)", max(place, 0), place < 0, name))
	}
	return "SELECT g.* FROM (SELECT " + strings.Join(sums, ", ") + " FROM clusters c WHERE " + selectedBy(p, o.ID, filter.Selection).String() +
		") c, LATERAL (VALUES " + strings.Join(rows, ", ") + ") g"
}

func asksForCauses(f *fleet.Filter) bool { return len(f.Causes) > 0 || f.Owner != "" || f.Unowned }

// inTotals selects by severity and waiver, and either by cause and owner or by API. It passes over the rest of a filter.
func (o Org) inTotals(p *params, filter *fleet.Filter) string {
	minor := minorOf(filter.Target)
	where := append(byWaiver("g", filter), "org_id = "+p.add(o.ID), hasSeverity("g", minor, filter.Severities...))
	if asksForCauses(filter) {
		where = slices.Concat(where, conditions{"facet = 'cause'"}, byCause(p, filter, "key", "detail"))
	} else {
		where = slices.Concat(where, conditions{"facet = 'api'"}, byAPI(p, filter, "key", "kind", "name"))
	}
	return "SELECT " + severityColumn(minor) + ", waived, findings FROM fleet_totals g WHERE " + where.String()
}

// few is as many rows as are quicker to find all at once, in no order, than by a walk in the order of a page.
const few = 1000

// narrow rules out most places before a list looks for a filter's findings. It returns a filter that chooses the same
// findings, and the names of the counts in which there may be some.
func (o Org) narrow(ctx context.Context, filter fleet.Filter) (fleet.Filter, []string, error) {
	if len(filter.Clusters) > 0 {
		return filter, chosenCounts(&filter), nil
	}
	if indexed(&filter) || searchText(filter.Search) != "" {
		var p params
		groups := matchingGroups(&p, o.ID, &filter, "cluster_id, waived, "+severityColumn(filter.Target))
		found, err := rowOf[struct {
			answer.Counts
			Clusters []string
		}](ctx, o, "SELECT array_agg(cluster_id::text) AS clusters, "+sumsBySeverity("1")+
			" FROM (SELECT g.* FROM "+groups+" LIMIT "+strconv.Itoa(few)+") g", planned(p)...)
		if err != nil || len(found.Clusters) < few {
			filter.Clusters = slices.Compact(slices.Sorted(slices.Values(found.Clusters)))
			return filter, nonZero(found.Counts), err
		}
	}
	var p params
	atMost, err := o.countSums(ctx, &p, &filter, o.inTotals(&p, &filter))
	return filter, nonZero(atMost), err
}

func nonZero(c answer.Counts) (names []string) {
	for name, count := range map[string]int{"blockers": c.Blockers, "broken": c.Broken, "warnings": c.Warnings, "infos": c.Infos, "waived": c.Waived} {
		if count > 0 {
			names = append(names, name)
		}
	}
	return names
}

// matchingInGroup is how many findings of group g meet the filter's namespace and text. It reads them only if they can differ in that.
func matchingInGroup(p *params, filter *fleet.Filter) string {
	where := findingsBySubject(p, filter, nameOfGroupsCluster)
	if len(where) == 0 {
		return "g.findings"
	}
	var all conditions
	if filter.Namespace != "" {
		all = append(all, "g.namespaces = ARRAY["+p.add(filter.Namespace)+"]")
	}
	if text := searchText(filter.Search); text != "" {
		all = append(all, contains(`concat_ws(E'\n', g.kind, g.api_version, g.cause_name, g.owner)`, p.add(text)))
	}
	return "CASE WHEN " + all.String() + ` THEN g.findings ELSE (SELECT count(*)::int FROM findings f
		WHERE f.cluster_id = g.cluster_id AND f.group_key = g.group_key AND f.closed_at IS NULL AND ` + where.String() + ") END"
}

// sumsBySeverity sums a number over rows, g, that have severityColumn and waived, as the columns of an answer.Counts.
func sumsBySeverity(number string) string {
	var sums []string
	sum := func(name, condition string) {
		sums = append(sums, "coalesce(sum("+number+") FILTER (WHERE "+condition+"), 0) AS "+name)
	}
	for _, severity := range severities {
		sum(severityCounts[severity], "NOT g.waived AND "+severityIn(severity))
	}
	sum("waived", "g.waived AND "+severityIn())
	return strings.Join(sums, ", ")
}
