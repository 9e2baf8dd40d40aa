package store

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

// FindingPage asks for one page of findings.
type FindingPage struct {
	fleet.Filter
	// Sort is severity, cluster or cause.
	Sort  string
	After *FindingCursor
	Limit int
}

// FindingCursor is a finding's place in every order.
type FindingCursor struct {
	Severity  assess.Severity `json:"s,omitzero"`
	Waived    bool            `json:"w,omitzero"`
	Cluster   string          `json:"c,omitzero"`
	Cause     string          `json:"a,omitzero"`
	Group     int64           `json:"g,omitzero"`
	Namespace string          `json:"n,omitzero"`
	Name      string          `json:"m,omitzero"`
	ID        uuid.UUID       `json:"i"`
	ClosedAt  *time.Time      `json:"t,omitzero"`
}

// findingList gathers one finding more than a page, to tell whether another page follows.
type findingList struct {
	*FindingPage
	views   []fleet.FindingView
	last    FindingCursor
	more    bool
	cluster fleet.Cluster
}

func (l *findingList) add(f *fleet.Finding) {
	if len(l.views) == l.Limit {
		l.more = true
		return
	}
	view := f.View(&l.cluster, l.Target)
	l.views = append(l.views, view)
	l.last = FindingCursor{view.Severity, f.Waiver != nil, l.cluster.Name, f.Cause.Name, f.GroupKey, f.Namespace, f.Name, f.ID, f.ClosedAt}
}

func (l *findingList) next() *FindingCursor {
	if l.more {
		return &l.last
	}
	return nil
}

func (o Org) fillList(ctx context.Context, list *findingList, sql string, p params) error {
	c := &list.cluster
	return o.eachFinding(ctx, sql, planned(p), columns{"cluster_name": &c.Name, "running": (*int)(&c.Running), "silent": &c.Silent}, always(list.add))
}

// OpenFindings returns a page of open findings, and where the next one starts.
func (o Org) OpenFindings(ctx context.Context, page FindingPage) ([]fleet.FindingView, *FindingCursor, error) {
	list := &findingList{FindingPage: &page, views: []fleet.FindingView{}}
	filter, possible, err := o.narrow(ctx, page.Filter)
	if err != nil {
		return nil, nil, err
	}
	passes, after := []fleet.Filter{filter}, page.After
	if page.Sort == "severity" {
		passes = bySeverity(filter, after)
	}
	for _, pass := range passes {
		if slices.ContainsFunc(chosenCounts(&pass), func(name string) bool { return slices.Contains(possible, name) }) {
			if err := o.listOpen(ctx, list, &pass, after); err != nil {
				return nil, nil, err
			}
		}
		if after = nil; list.more {
			break
		}
	}
	return list.views, list.next(), nil
}

// bySeverity splits a filter into one for each severity, and then one for what is waived, from the
// cursor's own on. Severity depends on the target, so no index could give this order.
func bySeverity(filter fleet.Filter, after *FindingCursor) (passes []fleet.Filter) {
	reached := after == nil
	for _, severity := range severities {
		reached = reached || !after.Waived && after.Severity == severity
		if reached && filter.Waived != "true" && wanted(filter.Severities, severity) {
			pass := filter
			pass.Severities, pass.Waived = []assess.Severity{severity}, "false"
			passes = append(passes, pass)
		}
	}
	if filter.Waived != "false" {
		filter.Waived = "true"
		passes = append(passes, filter)
	}
	return passes
}

// listOpen walks clusters, groups and findings, each in order, until the page is full. Lateral
// subqueries can only run as nested loops, which keep that order; sorting again would read them all.
func (o Org) listOpen(ctx context.Context, list *findingList, filter *fleet.Filter, after *FindingCursor) error {
	var p params
	match := matchGroups(&p, o.ID, filter)
	findings := findingsBySubject(&p, filter, "g.cluster_name")
	if after != nil {
		cluster, cause, group := p.add(after.Cluster), p.add(after.Cause), p.add(after.Group)
		if list.Sort == "cause" {
			match.groups = append(match.groups, "(g.cause_name, c.name, g.group_key) >= ("+cause+", "+cluster+", "+group+")")
		} else {
			match.clusters = append(match.clusters, "c.name >= "+cluster)
			match.groups = append(match.groups, "(c.name, g.cause_name, g.group_key) >= ("+cluster+", "+cause+", "+group+")")
		}
		findings = append(findings, "((g.cluster_name, g.group_key) <> ("+cluster+", "+group+") OR (f.namespace, f.name, f.id) > ("+
			p.add(after.Namespace)+", "+p.add(after.Name)+", "+p.add(after.ID)+"))")
	}
	var groups string
	switch {
	case list.Sort != "cause":
		groups = selectGroup + match.tablesIn("g.cause_name, g.group_key")
	case broad(filter):
		groups = o.groupsByCause(&p, match, filter, after)
	default:
		groups = selectGroup + match.tables() + " ORDER BY g.cause_name, c.name, g.group_key"
	}
	rows := p.add(list.Limit + 1 - len(list.views))
	return o.fillList(ctx, list, `SELECT f.*, g.cluster_name, g.running, g.silent FROM (`+groups+` OFFSET 0) g,
		LATERAL (SELECT `+selectFinding+` FROM findings f
			WHERE f.cluster_id = g.cluster_id AND f.group_key = g.group_key AND f.closed_at IS NULL AND `+findings.String()+`
			ORDER BY f.namespace, f.name, f.id LIMIT `+rows+`) f
		LIMIT `+rows, p)
}

const selectGroup = "SELECT g.cluster_id, g.group_key, c.name AS cluster_name, c.running, c.silent FROM "

// broad reports whether most causes can be expected to have a finding that matches.
func broad(f *fleet.Filter) bool {
	return len(f.Clusters)+len(f.Causes)+len(f.Owner)+len(f.Namespace)+len(f.Kind)+len(f.APIVersion)+len(f.Rule)+len(f.Search) == 0
}

// groupsByCause takes the causes in order from the totals, which spares sorting every group.
func (o Org) groupsByCause(p *params, match groupMatch, filter *fleet.Filter, after *FindingCursor) string {
	possible := hasSeverity("t", minorOf(filter.Target), filter.Severities...)
	if filter.Target.Exact {
		possible = "(" + possible + " OR t.key IN (SELECT cause_key FROM " + gainedAtPatch(p, o.ID, filter) + "))"
	}
	causes := append(byWaiver("t", filter), "t.org_id = "+p.add(o.ID), "t.facet = 'cause'", "t.findings > 0",
		possible, "EXISTS (SELECT FROM clusters c WHERE "+match.clusters.String()+")")
	if filter.Unowned {
		causes = append(causes, "t.detail = ''")
	}
	if after != nil {
		causes = append(causes, "t.name >= "+p.add(after.Cause))
	}
	// Causes of different kinds can have one name.
	match.groups = append(match.groups, "g.cause_key = ANY(k.keys)")
	return `SELECT g.* FROM (SELECT array_agg(DISTINCT key) AS keys FROM fleet_totals t WHERE ` + causes.String() + ` GROUP BY name ORDER BY name) k,
		LATERAL (` + selectGroup + match.tablesIn("g.group_key") + ` OFFSET 0) g`
}

// UnwaivedIDs returns some of the open findings that match a filter and have no waiver.
func (o Org) UnwaivedIDs(ctx context.Context, filter *fleet.Filter, limit int) ([]uuid.UUID, error) {
	var p params
	query := "SELECT f.id FROM " + matchingGroups(&p, o.ID, filter, "cluster_id, group_key, waived") + `, findings f
		WHERE f.cluster_id = g.cluster_id AND f.group_key = g.group_key AND f.closed_at IS NULL AND NOT g.waived
			AND ` + findingsBySubject(&p, filter, nameOfGroupsCluster).String() + " LIMIT " + p.add(limit)
	return valuesOf[uuid.UUID](ctx, o, query, planned(p)...)
}

// matchingFindings tests a finding, f, for all of a filter but its scope.
func matchingFindings(p *params, filter *fleet.Filter, clusterName string) conditions {
	return slices.Concat(byClass(p, "f", filter), findingsBySubject(p, filter, clusterName),
		conditions{hasSeverity("f", filter.Target, filter.Severities...)})
}
