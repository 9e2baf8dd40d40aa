package store

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"headway/backend/internal/service/fleet"
)

// groupMatch is a filter as conditions on a cluster, c, and on its groups, g. A cluster whose own
// counts show no finding of the chosen severities is ruled out before its groups are read.
type groupMatch struct{ clusters, groups conditions }

func matchGroups(p *params, org uuid.UUID, filter *fleet.Filter) groupMatch {
	m := groupMatch{selectedBy(p, org, filter.Selection), append(groupConditions(p, org, filter), "g.cluster_id = c.id")}
	possible := []string{"false"}
	for _, column := range chosenCounts(filter) {
		possible = append(possible, countFor(column, filter.Target.Minor)+" > 0")
	}
	if filter.Target.Exact {
		possible = append(possible, "c.id IN (SELECT cluster_id FROM "+gainedAtPatch(p, org, filter)+")")
	}
	m.clusters = append(m.clusters, "("+strings.Join(possible, " OR ")+")")
	return m
}

// groupConditions test a group, g, for all of a filter but its selection.
func groupConditions(p *params, org uuid.UUID, filter *fleet.Filter) conditions {
	where := append(byClass(p, "g", filter), "g.findings > 0", groupHasSeverity(filter.Target, filter.Severities...))
	if text := searchText(filter.Search); text != "" {
		where = append(where, summaryContains(p, org, "g", text))
	}
	if filter.Namespace != "" {
		where = append(where, p.add(filter.Namespace)+" = ANY(g.namespaces)")
	}
	return where
}

// summaryContains tests a group or a closing, and the name of its cluster, for the text of a search.
func summaryContains(p *params, org uuid.UUID, table, text string) string {
	placeholder := p.add(text)
	return "(strpos(" + table + ".search, " + placeholder + ") > 0 OR " + table + ".cluster_id IN (SELECT id FROM clusters WHERE org_id = " +
		p.add(org) + " AND " + contains("name", placeholder) + "))"
}

// termsOf returns the texts that a filter asks for whole.
func termsOf(f *fleet.Filter) []string {
	terms := slices.DeleteFunc([]string{f.Namespace, f.Kind, f.APIVersion, f.Rule, f.Owner}, func(term string) bool { return term == "" })
	if f.Unowned {
		return append(terms, "")
	}
	return terms
}

// tables walks the clusters by name, and reads each one's groups by an index. OFFSET 0 holds
// Postgres to that: it cannot estimate tests of bits, and has no statistics just after a fleet is loaded.
func (m groupMatch) tables() string { return m.tablesIn("g.cluster_id") }

// tablesIn also puts each cluster's groups in an order.
func (m groupMatch) tablesIn(order string) string {
	return `(SELECT c.id, c.name, c.running, c.silent FROM clusters c WHERE ` + m.clusters.String() + ` ORDER BY c.name OFFSET 0) c,
		LATERAL (SELECT * FROM finding_groups g WHERE ` + m.groups.String() + ` ORDER BY ` + order + ` OFFSET 0) g`
}

// indexed reports whether an index finds a filter's groups sooner than a walk through its clusters.
func indexed(f *fleet.Filter) bool {
	return (len(termsOf(f))+len(f.Causes) > 0 || f.Waived == "true") && len(f.Clusters) == 0
}

const nameOfGroupsCluster = "(SELECT name FROM clusters WHERE id = g.cluster_id)"

// matchingGroups is a table, g, of some columns of the groups that match a filter, in no order.
func matchingGroups(p *params, org uuid.UUID, filter *fleet.Filter, selected string) string {
	table := func(where conditions) string {
		return "(SELECT " + selected + " FROM finding_groups g WHERE " + where.String() + " OFFSET 0) g"
	}
	if !indexed(filter) {
		m := matchGroups(p, org, filter)
		return "(SELECT c.id FROM clusters c WHERE " + m.clusters.String() + " OFFSET 0) c, LATERAL " + table(m.groups)
	}
	where := append(groupConditions(p, org, filter), inSelection(p, org, filter.Selection)...)
	if terms := termsOf(filter); len(terms) > 0 {
		where = append(where, "(namespaces || ARRAY[kind, api_version, rule, owner])::varchar(100)[] @> "+p.add(terms)+"::text[]::varchar(100)[]")
	}
	return table(where)
}

// anyGroup tests a cluster, c, for a group that matches a filter.
func anyGroup(p *params, org uuid.UUID, filter *fleet.Filter) conditions {
	if indexed(filter) {
		return conditions{"c.id IN (SELECT cluster_id FROM " + matchingGroups(p, org, filter, "g.cluster_id") + ")"}
	}
	m := matchGroups(p, org, filter)
	return append(m.clusters, "EXISTS (SELECT FROM finding_groups g WHERE "+m.groups.String()+" OFFSET 0)")
}
