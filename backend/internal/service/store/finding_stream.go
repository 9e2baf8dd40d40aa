package store

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/service/fleet"
)

// FindingQuery chooses findings to stream.
type FindingQuery struct {
	fleet.Filter
	// Closed chooses closed findings in place of open ones.
	Closed bool
	// Since is a ChangeCursor. It chooses all that changed since in the filter's clusters, since a
	// change can take a finding out of any other condition.
	Since uint64
}

// Chosen is a finding, and whether it meets the whole filter.
type Chosen struct {
	*fleet.Finding
	Matches bool
}

const byCauseAndSubject = ` ORDER BY f.cause_name COLLATE "C", f.namespace COLLATE "C", f.name COLLATE "C", f.key COLLATE "C"`

// EachOpen visits a cluster's open findings, whichever targets they concern. visit must not use the store.
func (o Org) EachOpen(ctx context.Context, cluster *fleet.Cluster, visit func(*fleet.Finding)) error {
	return o.eachFinding(ctx, "SELECT "+selectFinding+" FROM findings f WHERE org_id = $1 AND cluster_id = $2 AND closed_at IS NULL"+byCauseAndSubject,
		params{o.ID, cluster.ID}, nil, always(visit))
}

// ClustersWith returns the clusters that may have findings for a query, in the order of their names.
func (o Org) ClustersWith(ctx context.Context, query *FindingQuery) ([]uuid.UUID, error) {
	var p params
	var where conditions
	switch {
	case query.Since != 0:
		where = append(selectedBy(&p, o.ID, fleet.Selection{Clusters: query.Clusters}),
			"EXISTS (SELECT FROM findings f WHERE f.cluster_id = c.id AND f.changed >= "+p.add(query.Since)+")")
	case query.Closed:
		where = selectedBy(&p, o.ID, query.Selection)
	default:
		where = anyGroup(&p, o.ID, &query.Filter)
	}
	return valuesOf[uuid.UUID](ctx, o, "SELECT c.id FROM clusters c WHERE "+where.String()+" ORDER BY c.name", planned(p)...)
}

// EachChosen visits one cluster's findings by cause and subject, whatever the scope of the query.
// It holds a connection meanwhile, so visit must neither use the store nor wait for a client.
func (o Org) EachChosen(ctx context.Context, cluster *fleet.Cluster, query *FindingQuery, visit func(Chosen) error) error {
	const clusterName = "(SELECT name FROM clusters WHERE id = $1)"
	p, test := params{cluster.ID, o.ID}, "true"
	var where conditions
	switch {
	case query.Since != 0:
		test = append(matchingFindings(&p, &query.Filter, clusterName),
			"EXISTS (SELECT FROM clusters c WHERE c.id = $1 AND "+selectedBy(&p, o.ID, query.Selection).String()+")").String()
		where = conditions{"f.changed >= " + p.add(query.Since)}
	case query.Closed:
		where = append(matchingFindings(&p, &query.Filter, clusterName), "f.closed_at IS NOT NULL")
	default:
		groups := append(byClass(&p, "g", &query.Filter), hasSeverity("g", query.Target, query.Severities...))
		keys := "SELECT group_key FROM finding_groups g WHERE g.cluster_id = $1 AND " + groups.String()
		// Postgres may search an array anew for each finding, which takes seconds where the keys are
		// many. IS TRUE makes it hash them, at the price of reading all of the cluster's findings.
		inGroups := "(f.group_key IN (" + keys + ")) IS TRUE"
		if len(query.Causes) > 0 {
			inGroups = "f.group_key = ANY(ARRAY(" + keys + "))"
		}
		where = append(findingsBySubject(&p, &query.Filter, clusterName), "f.closed_at IS NULL", inGroups)
	}
	var matches bool
	return o.eachFinding(ctx, "SELECT "+selectFinding+", "+test+" AS matches FROM findings f WHERE f.cluster_id = $1 AND f.org_id = $2 AND "+where.String()+byCauseAndSubject, p,
		columns{"matches": &matches}, func(f *fleet.Finding) error { return visit(Chosen{f, matches}) })
}
