package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"headway/backend/internal/service/fleet"
)

// clusterRow reads and writes a cluster.
type clusterRow struct {
	fleet.Cluster
	labels, gaps []byte
}

// standing is what SaveStanding writes: the last report and its assessment.
func (c *clusterRow) standing() columns {
	return columns{
		"uid": &c.UID, "agent_version": &c.AgentVersion, "digest": &c.Digest, "collected_at": &c.CollectedAt, "reported_at": &c.ReportedAt,
		"silent_at": &c.SilentAt, "stamp": &c.Stamp, "newest_stamp": &c.NewestStamp, "doubtful": &c.Doubtful, "failure": &c.Failure,
		"tally": &c.CountHistory, "seen": &c.Seen, "generation": &c.Generation, "expires_at": &c.ExpiresAt, "recount_at": &c.RecountAt,
		"shelved_at": &c.ShelvedAt, "silent": &c.Silent, "excused": &c.Excused, "running": (*int)(&c.Running), "git_version": &c.GitVersion,
		"provider": &c.Provider, "oldest_kubelet": (*int)(&c.OldestKubelet), "blocked": set(&c.Blocked), "hidden": set(&c.Hidden),
		"held_by_gaps": set(&c.HeldByGaps), "waived_gaps": (*[]int32)(&c.WaivedGaps), "open_findings": &c.OpenFindings,
		"health_mark": &c.HealthMark, "look_at": &c.LookAt, "move_state": (*string)(&c.Move.State), "move_origin": (*int)(&c.Move.Origin),
		"move_unverified": &c.Move.Unverified, "move_regressions": &c.Move.Regressions, "unfixed": &c.Move.Unfixed,
		"blockers": (*[]int32)(&c.Blockers), "broken": (*[]int32)(&c.Broken), "warnings": (*[]int32)(&c.Warnings),
		"infos": (*[]int32)(&c.Infos), "waived": (*[]int32)(&c.Waived), "regressions": &c.PatchFaults, "checklist": &c.Checklist,
	}
}

func (c *clusterRow) columns() columns {
	return c.standing().with(columns{
		"id": (*[16]byte)(&c.ID), "org_id": (*[16]byte)(&c.OrgID), "name": &c.Name, "labels": &c.labels, "aliases": &c.Aliases,
		"sample": &c.Sample, "created_at": &c.CreatedAt, "archived_at": &c.ArchivedAt, "lost_calls": &c.LostCalls, "gaps": &c.gaps,
	})
}

// Gaps, and what only an assessment needs, can be large.
var (
	forDetail     = new(clusterRow).columns().list("c.")
	forAssessment = new(clusterRow).columns().without("gaps").list("c.")
	forList       = new(clusterRow).columns().without("gaps", "tally", "seen", "lost_calls", "checklist").list("c.")
)

// readClusters returns standings as they are to be shown, or else as they are stored.
func (o Org) readClusters(ctx context.Context, selected, clauses string, p params, shown bool) ([]*fleet.Cluster, error) {
	if shown {
		selected += ", " + o.store.awaiting(&p) + " AS awaits"
	}
	clusters := []*fleet.Cluster{}
	var row clusterRow
	var awaits bool
	err := o.stream(ctx, "SELECT "+selected+" FROM clusters c "+clauses, p, row.columns().with(columns{"awaits": &awaits}), func() error {
		cluster := new(row.Cluster)
		err := errors.Join(json.Unmarshal(row.labels, &cluster.Labels), decodeNullable(row.gaps, &cluster.Gaps))
		clusters, row = append(clusters, cluster), clusterRow{}
		if awaits {
			o.store.Outage.Await(cluster)
		}
		return err
	})
	return clusters, err
}

func (o Org) readCluster(ctx context.Context, selected, clauses string, p params, shown bool) (*fleet.Cluster, error) {
	cluster, err := first(o.readClusters(ctx, selected, clauses, p, shown))
	return cluster, explain(err, "cluster")
}

// Cluster finds a cluster, archived or not, by its id or its name.
func (o Org) Cluster(ctx context.Context, idOrName string) (*fleet.Cluster, error) {
	id, _ := uuid.Parse(idOrName)
	return o.readCluster(ctx, forDetail, "WHERE org_id = $1 AND (id = $2 OR name = $3) ORDER BY id = $2 DESC", params{o.ID, id, idOrName}, true)
}

// ClusterNames returns the names of the clusters that have one of the ids or names, by id.
func (o Org) ClusterNames(ctx context.Context, idsOrNames []string) (map[uuid.UUID]string, error) {
	var p params
	where := selectedBy(&p, o.ID, fleet.Selection{Clusters: idsOrNames})
	return valueOf[map[uuid.UUID]string](ctx, o, "SELECT json_object_agg(id, name) FROM clusters c WHERE "+where.String(), p...)
}

// LabelSet is the clusters, archived or not, that have the same labels.
type LabelSet struct {
	Labels   map[string]string
	Clusters [][16]byte
}

// LabelSets returns all of the organization's.
func (o Org) LabelSets(ctx context.Context) ([]LabelSet, error) {
	return rowsOf[LabelSet](ctx, o, "SELECT labels, array_agg(id) AS clusters FROM clusters WHERE org_id = $1 GROUP BY labels", o.ID)
}

// Clusters returns the selected ones that are not archived, by name and without their gaps.
func (o Org) Clusters(ctx context.Context, selection fleet.Selection) ([]*fleet.Cluster, error) {
	var p params
	return o.readClusters(ctx, forList, "WHERE c.archived_at IS NULL AND "+selectedBy(&p, o.ID, selection).String()+" ORDER BY c.name", p, true)
}

func (o Org) selectedIDs(ctx context.Context, selection fleet.Selection) ([]uuid.UUID, error) {
	var p params
	where := selectedBy(&p, o.ID, selection)
	return valuesOf[uuid.UUID](ctx, o, "SELECT id FROM clusters c WHERE "+where.String(), p...)
}

// LockCluster reads a cluster without its gaps, and keeps all else from changing it until the transaction ends.
func (o Org) LockCluster(ctx context.Context, id uuid.UUID) (*fleet.Cluster, error) {
	return o.readCluster(ctx, forAssessment, "WHERE org_id = $1 AND id = $2 FOR NO KEY UPDATE", params{o.ID, id}, false)
}

// OrgOf returns the store of a cluster's organization, and its ClusterSize.
func (s *Store) OrgOf(ctx context.Context, cluster uuid.UUID) (org Org, size int64, err error) {
	row, err := rowOf[struct {
		OrgID uuid.UUID
		Size  int64
	}](ctx, s, "SELECT org_id, "+clusterSize+" AS size FROM clusters c WHERE id = $1", cluster)
	return s.Org(row.OrgID), row.Size, explain(err, "cluster")
}

// CreateCluster registers a cluster's name, labels and aliases, and gives it an id if it has none. tokenHash may be nil.
func (o Org) CreateCluster(ctx context.Context, c *fleet.Cluster, tokenHash []byte) error {
	c.ID, c.OrgID = cmp.Or(c.ID, uuid.New()), o.ID
	_, err := o.exec(ctx, `INSERT INTO clusters (id, org_id, name, labels, aliases, sample, token_hash, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, coalesce(nullif($8::timestamptz, $9), now()))`,
		c.ID, o.ID, c.Name, c.Labels, c.Aliases, c.Sample, tokenHash, c.CreatedAt, time.Time{})
	return explain(err, "cluster")
}

// UpdateCluster saves what people can edit.
func (o Org) UpdateCluster(ctx context.Context, c *fleet.Cluster) error {
	_, err := o.exec(ctx, "UPDATE clusters SET name = $3, labels = $4, aliases = $5, archived_at = $6 WHERE id = $1 AND org_id = $2",
		c.ID, o.ID, c.Name, c.Labels, c.Aliases, c.ArchivedAt)
	return explain(err, "cluster")
}

// Namesake returns the name of another cluster that has this one's name or, unless it is archived, one of its destinations.
func (o Org) Namesake(ctx context.Context, c *fleet.Cluster) (name string, archived bool, err error) {
	other, err := rowOf[fleet.Cluster](ctx, o, `SELECT name, archived_at FROM clusters WHERE org_id = $1 AND id <> $2
		AND (name = $4 OR archived_at IS NULL AND (aliases && $3 OR lower(name COLLATE "C") = ANY($3)))`, o.ID, c.ID, c.Destinations(), c.Name)
	return other.Name, other.ArchivedAt != nil, optional(err)
}

// DeleteCluster removes an archived cluster and all of its history.
func (o Org) DeleteCluster(ctx context.Context, id uuid.UUID) error {
	_, err := o.exec(ctx, `WITH gone AS (DELETE FROM findings WHERE org_id = $1 AND cluster_id = $2 RETURNING id, org_id, changed),
		`+noteErased+`,
		events AS (DELETE FROM finding_events WHERE finding_id IN (SELECT id FROM gone)),
		requests AS (DELETE FROM reassessments WHERE cluster_id = `+ownCluster+`)
		DELETE FROM clusters WHERE org_id = $1 AND id = $2`, o.ID, id)
	return explain(err, "cluster")
}

// ClusterOutlines returns the clusters that are not archived, with only what sorts them into waves and
// gives their verdict. Clusters with the same labels share one map.
func (o Org) ClusterOutlines(ctx context.Context) ([]*fleet.Cluster, error) {
	var clusters []*fleet.Cluster
	var c clusterRow
	var encoded string
	decoded := map[string]map[string]string{}
	p := params{o.ID}
	awaiting := o.store.awaiting(&p)
	err := o.stream(ctx, `SELECT id, name, labels::text, sample, running, blocked, CASE WHEN `+awaiting+` THEN -1 ELSE hidden END AS hidden, silent, reported_at,
			oldest_kubelet, move_state, move_origin, move_unverified, move_regressions, unfixed
		FROM clusters c WHERE org_id = $1 AND archived_at IS NULL`, p,
		c.columns().with(columns{"labels": &encoded}),
		func() (err error) {
			if c.Labels = decoded[encoded]; c.Labels == nil {
				err = json.Unmarshal([]byte(encoded), &c.Labels)
				decoded[encoded] = c.Labels
			}
			clusters = append(clusters, new(c.Cluster))
			return err
		})
	return clusters, explain(err, "cluster")
}
