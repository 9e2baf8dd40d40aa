package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"headway/backend/internal/service/fleet"
)

// LastContact is a cluster's last report, and what tells whether the next one needs more than a note.
type LastContact struct {
	fleet.Contact
	Silent bool
	// Superseded is set if it was last judged by another generation than the active one.
	Superseded bool
	LookAt     *time.Time
}

// Contact returns a cluster's last.
func (s *Store) Contact(ctx context.Context, cluster uuid.UUID) (LastContact, error) {
	last, err := rowOf[LastContact](ctx, s, `SELECT uid, digest, health_mark, collected_at, reported_at, silent_at, tally AS count_history, stamp, newest_stamp, seen, doubtful,
		silent OR failure <> '' AS silent, digest <> '' AND generation <> `+activeGeneration+` AS superseded, look_at FROM clusters WHERE id = $1`, [16]byte(cluster))
	return last, explain(err, "cluster")
}

// ReplaceContact notes a report that calls for no assessment, unless the cluster has changed since
// before was read.
func (s *Store) ReplaceContact(ctx context.Context, cluster uuid.UUID, before, after *fleet.Contact) (bool, error) {
	rows, err := s.exec(ctx, `UPDATE clusters SET agent_version = $5, collected_at = $6, reported_at = $7, silent_at = $8, tally = $9,
			stamp = $10, newest_stamp = $10, seen = $11
		WHERE id = $1 AND uid = $2 AND digest = $3 AND stamp = $4 AND NOT silent AND failure = ''`,
		[16]byte(cluster), after.UID, before.Digest, before.Stamp,
		after.AgentVersion, after.CollectedAt, after.ReportedAt, after.SilentAt, after.CountHistory, after.Stamp, after.Seen)
	return rows == 1, err
}

// SaveStanding saves a cluster's last report and assessment, apart from its gaps.
func (o Org) SaveStanding(ctx context.Context, c *fleet.Cluster) error {
	p, standing := params{o.ID, c.ID}, (&clusterRow{Cluster: *c}).standing()
	values := standing.bind(&p)
	_, err := o.exec(ctx, "UPDATE clusters SET ("+standing.list("")+") = ("+values+") WHERE org_id = $1 AND id = $2", p...)
	return err
}

// SaveGaps keeps those of a new assessment. It writes nothing if they have not changed.
func (o Org) SaveGaps(ctx context.Context, c *fleet.Cluster) error {
	gaps, err := json.Marshal(c.Gaps)
	if err == nil {
		_, err = o.exec(ctx, "UPDATE clusters SET gaps = $3 WHERE org_id = $1 AND id = $2 AND gaps <> $3", o.ID, c.ID, gaps)
	}
	return err
}

// SaveInventory keeps a cluster's latest inventory, as ingest packs it, and its size once unpacked.
func (o Org) SaveInventory(ctx context.Context, cluster *fleet.Cluster, packed []byte, size int) error {
	_, err := o.exec(ctx, `INSERT INTO inventories (cluster_id, body, size) VALUES (`+ownCluster+`, $3, $4)
		ON CONFLICT (cluster_id) DO UPDATE SET body = excluded.body, size = excluded.size`, o.ID, cluster.ID, packed, size)
	return err
}

// clusterSize is that of cluster c's inventory. Findings can outlive the objects that they are about,
// so each open one counts for at least as much as an object does.
const clusterSize = "greatest((SELECT size FROM inventories WHERE cluster_id = c.id), 300::bigint * c.open_findings)"

// ClusterSize returns how many bytes of inventory an assessment of a cluster has to go through.
func (o Org) ClusterSize(ctx context.Context, cluster uuid.UUID) (int64, error) {
	return valueOf[int64](ctx, o, "SELECT "+clusterSize+" FROM clusters c WHERE org_id = $1 AND id = $2", o.ID, cluster)
}

// Inventory returns what SaveInventory kept.
func (o Org) Inventory(ctx context.Context, cluster *fleet.Cluster) (packed []byte, err error) {
	return valueOf[[]byte](ctx, o, "SELECT body FROM inventories WHERE cluster_id = "+ownCluster, o.ID, cluster.ID)
}
