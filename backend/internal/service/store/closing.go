package store

import (
	"context"

	"headway/backend/internal/service/fleet"
)

// emptied is the condition that all findings of closing k have come back, or have been pruned. The order holds Postgres
// to the cluster's index: until statistics show closed findings, it takes any index of them for as good, and reads it whole.
const emptied = `k.closed_at IS DISTINCT FROM
	(SELECT closed_at FROM findings f WHERE f.cluster_id = k.cluster_id AND f.closed_at >= k.closed_at ORDER BY f.closed_at LIMIT 1)`

// saveClosings follows the findings that a change has closed, or brought back.
func (o Org) saveClosings(ctx context.Context, change *fleet.Change) error {
	// Otherwise findings that come and go would leave their texts behind each time.
	if len(change.Regressed) > 0 {
		if _, err := o.exec(ctx, "DELETE FROM closings k WHERE cluster_id = "+ownCluster+" AND "+emptied, o.ID, change.Cluster.ID); err != nil {
			return err
		}
	}
	if len(change.Closed) == 0 {
		return nil
	}
	_, err := o.exec(ctx, `INSERT INTO closings AS k VALUES (`+ownCluster+`, $3, $1, $4)
		ON CONFLICT (cluster_id, closed_at) DO UPDATE SET search = k.search || E'\n' || excluded.search`, o.ID, change.Cluster.ID, change.At, change.ClosedSearch())
	return err
}
