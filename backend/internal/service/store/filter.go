package store

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

// params collects the arguments of a statement that is put together from parts.
type params []any

// add returns the placeholder for a value.
func (p *params) add(value any) string {
	*p = append(*p, value)
	return "$" + strconv.Itoa(len(*p))
}

// planned has Postgres plan a statement for these very arguments, as the best plan for a filter depends on its values.
func planned(p params) params { return append(params{pgx.QueryExecModeCacheDescribe}, p...) }

// conditions all have to hold.
type conditions []string

func (c conditions) String() string { return strings.Join(append(conditions{"true"}, c...), " AND ") }

// equal adds a condition unless the value is empty.
func (c *conditions) equal(p *params, column, value string) {
	if value != "" {
		*c = append(*c, column+" = "+p.add(value))
	}
}

// decided looks up what a rule makes of some conditions, in a table that the rule fills, so that SQL has no rule of its own.
func decided[T ~string](p *params, rule func(facts []bool) T, conditions ...string) string {
	table, facts, index := make([]string, 1<<len(conditions)), make([]bool, len(conditions)), "1"
	for row := range table {
		for i := range facts {
			facts[i] = row>>i&1 == 1
		}
		table[row] = string(rule(facts))
	}
	for i, condition := range conditions {
		index += " + " + strconv.Itoa(1<<i) + " * ((" + condition + ") IS TRUE)::int"
	}
	return "(" + p.add(table) + "::text[])[" + index + "]"
}

func holds(set string, target kube.Minor) string {
	return set + " & " + strconv.FormatInt(int64(fleet.Bit(target)), 10) + " <> 0"
}

// countFor reads one of cluster c's counts.
func countFor(column string, target kube.Minor) string {
	return "coalesce(c." + column + "[" + strconv.Itoa(int(target)+1) + "], 0)"
}

// selectedBy tests a cluster, c.
func selectedBy(p *params, org uuid.UUID, selection fleet.Selection) conditions {
	where := conditions{"c.org_id = " + p.add(org)}
	if len(selection.Clusters) > 0 {
		ids := []uuid.UUID{}
		for _, text := range selection.Clusters {
			if id, err := uuid.Parse(text); err == nil {
				ids = append(ids, id)
			}
		}
		where = append(where, "(c.id = ANY("+p.add(ids)+") OR c.name = ANY("+p.add(selection.Clusters)+"))")
	}
	if len(selection.Labels) > 0 {
		where = append(where, "c.id IN (SELECT unnest("+p.add(selection.Labelled)+"::uuid[]))")
	}
	return where
}

// inSelection tests a group, g.
func inSelection(p *params, org uuid.UUID, selection fleet.Selection) conditions {
	where := conditions{"g.org_id = " + p.add(org)}
	if len(selection.Clusters) > 0 {
		return append(where, "g.cluster_id IN (SELECT c.id FROM clusters c WHERE "+selectedBy(p, org, selection).String()+")")
	}
	if len(selection.Labels) > 0 {
		// IS TRUE has Postgres hash the clusters, where it would look one up for each group.
		return append(where, "(g.cluster_id IN (SELECT unnest("+p.add(selection.Labelled)+"::uuid[]))) IS TRUE")
	}
	return where
}

// byAPI tests what findings, groups and totals by API have in common.
func byAPI(p *params, filter *fleet.Filter, rule, kind, apiVersion string) (where conditions) {
	where.equal(p, rule, filter.Rule)
	where.equal(p, kind, filter.Kind)
	where.equal(p, apiVersion, filter.APIVersion)
	return where
}

// byCause tests what they have in common with totals by cause.
func byCause(p *params, filter *fleet.Filter, key, owner string) (where conditions) {
	where.equal(p, owner, filter.Owner)
	if filter.Unowned {
		where = append(where, owner+" = ''")
	}
	if len(filter.Causes) > 0 {
		where = append(where, key+" = ANY("+p.add(filter.Causes)+")")
	}
	return where
}

func byWaiver(table string, filter *fleet.Filter) conditions {
	switch filter.Waived {
	case "true":
		return conditions{table + ".waived"}
	case "false":
		return conditions{"NOT " + table + ".waived"}
	}
	return nil
}

// byClass tests the columns that a finding shares with its group, apart from severities.
func byClass(p *params, table string, filter *fleet.Filter) conditions {
	return slices.Concat(byAPI(p, filter, table+".rule", table+".kind", table+".api_version"), byWaiver(table, filter),
		byCause(p, filter, table+".cause_key", table+".owner"))
}

// findingsBySubject tests a finding, f, for the namespace and the text.
func findingsBySubject(p *params, filter *fleet.Filter, clusterName string) (where conditions) {
	where.equal(p, "f.namespace", filter.Namespace)
	if text := searchText(filter.Search); text != "" {
		texts := `concat_ws(E'\n', f.namespace || '/' || f.name, f.writer, f.kind, f.api_version, f.cause_name, f.owner, ` + clusterName + `)`
		where = append(where, contains(texts, p.add(text)))
	}
	return where
}

func searchText(text string) string {
	return fleet.Fold(strings.ReplaceAll(strings.TrimSpace(text), "\n", " "))
}

func contains(text, folded string) string {
	return "strpos(lower(" + text + ` COLLATE "C"), ` + folded + ") > 0"
}
