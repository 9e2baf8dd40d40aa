package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"headway/backend/internal/judge/survey"
	"headway/backend/internal/service/fleet"
)

// surveyTable is a table of one kind of a survey's rows.
type surveyTable[Row any] struct {
	name       string
	columns    func(*Row) columns
	likenesses []likeness
	// countedBy, if set, has all the columns that a list of the rows tests.
	countedBy *likeness
}

var (
	addOnTable = surveyTable[survey.AddOnRow]{name: "cluster_addons", columns: func(r *survey.AddOnRow) columns {
		return columns{"name": &r.Name, "namespace": &r.Namespace, "release": &r.Release, "managed": &r.Managed, "idle": &r.Idle, "evidence": &r.Evidence}
	}}
	nodeTable = surveyTable[survey.NodeRow]{name: "cluster_nodes", columns: func(r *survey.NodeRow) columns {
		return columns{
			"pool": &r.Pool, "pool_label": &r.PoolLabel, "serverless": &r.Serverless,
			"kubelet": &r.Kubelet, "runtime": &r.Runtime, "os_image": &r.OSImage, "nodes": &r.Nodes,
		}
	}}
)

func (t surveyTable[Row]) selected() string { return t.columns(new(Row)).list("t.") }

// SaveSurvey keeps what a locked cluster is made of. It writes nothing if that has not changed.
func (o Org) SaveSurvey(ctx context.Context, cluster *fleet.Cluster, record survey.Record) error {
	whole, err := json.Marshal(record)
	if err != nil {
		return err
	}
	changed, err := o.exec(ctx, `INSERT INTO surveys AS s VALUES (`+ownCluster+`, $3, $4::jsonb -> 'Proxies') ON CONFLICT (cluster_id)
		DO UPDATE SET fingerprint = excluded.fingerprint, proxies = excluded.proxies WHERE s.fingerprint <> excluded.fingerprint`,
		o.ID, cluster.ID, fleet.Hash(string(whole)), whole)
	if err != nil || changed == 0 {
		return err
	}
	if err := addOnTable.replace(ctx, o, cluster, record.AddOns); err != nil {
		return err
	}
	return nodeTable.replace(ctx, o, cluster, record.Nodes)
}

func (t surveyTable[Row]) replace(ctx context.Context, o Org, cluster *fleet.Cluster, rows []Row) error {
	if _, err := o.exec(ctx, "DELETE FROM "+t.name+" WHERE cluster_id = "+ownCluster, o.ID, cluster.ID); err != nil {
		return err
	}
	var row Row
	var position int
	from := t.columns(&row).with(columns{"cluster_id": [16]byte(cluster.ID), "position": &position})
	err := o.copyRows(ctx, cluster.OrgID, t.name, from, len(rows), func(i int) error {
		row, position = rows[i], i
		return nil
	})
	if err != nil {
		return err
	}
	return t.saveLikenesses(ctx, o, cluster.ID)
}

// Survey returns what SaveSurvey kept.
func (o Org) Survey(ctx context.Context, cluster *fleet.Cluster) (record survey.Record, err error) {
	if record.AddOns, err = addOnTable.of(ctx, o, cluster.ID); err != nil {
		return record, err
	}
	if record.Nodes, err = nodeTable.of(ctx, o, cluster.ID); err != nil {
		return record, err
	}
	proxies, err := valueOf[[]byte](ctx, o, "SELECT proxies FROM surveys WHERE cluster_id = "+ownCluster, o.ID, cluster.ID)
	return record, cmp.Or(err, decodeNullable(proxies, &record.Proxies))
}

func (t surveyTable[Row]) of(ctx context.Context, o Org, cluster uuid.UUID) ([]Row, error) {
	return rowsOf[Row](ctx, o, "SELECT "+t.selected()+" FROM "+t.name+" t WHERE cluster_id = "+ownCluster+" ORDER BY position", o.ID, cluster)
}

// SurveyQuery chooses a page of the rows of many clusters. Each filter that is set must match.
type SurveyQuery struct {
	Selection fleet.Selection
	// Name is that of a component or a pool.
	Name string
	// Version is a release or a kubelet's version, or its first numbers: 1.3 matches 1.3.2 and not 1.30.
	Version string
	// Search is text in the cluster's name.
	Search        string
	Offset, Limit int
}

// NodePools lists what the nodes of each pool run, by cluster, and counts all rows that match.
func (o Org) NodePools(ctx context.Context, query SurveyQuery) ([]fleet.NodePoolView, int, error) {
	return listSurveyed(ctx, o, nodeTable, "t.pool", "t.kubelet", query, nil, func(cluster fleet.InCluster, row *survey.NodeRow) fleet.NodePoolView {
		return fleet.NodePoolView{InCluster: cluster, NodeRow: *row}
	})
}

// listSurveyed returns a view of each row, t, of a cluster, c, that meets the query and the other conditions.
func listSurveyed[Row, View any](
	ctx context.Context, o Org, t surveyTable[Row], name, version string, query SurveyQuery, also conditions, view func(fleet.InCluster, *Row) View,
) (views []View, total int, err error) {
	ofClusters := func(p *params) conditions {
		where := append(selectedBy(p, o.ID, query.Selection), "c.archived_at IS NULL")
		if text := searchText(query.Search); text != "" {
			where = append(where, contains("c.name", p.add(text)))
		}
		return where
	}
	ofRows := func(p *params) conditions {
		where := slices.Concat(also, byVersionPrefix(p, version, query.Version))
		where.equal(p, name, query.Name)
		return where
	}
	var p params
	from := " FROM " + t.name + " t JOIN clusters c ON c.id = t.cluster_id WHERE " + append(ofClusters(&p), ofRows(&p)...).String()
	count := func(tx Org) (total int, err error) {
		if t.countedBy == nil {
			return valueOf[int](ctx, tx, "SELECT count(*)"+from, planned(p)...)
		}
		var p params
		where := ofClusters(&p)
		all, _, err := t.alikeAmong(ctx, tx, *t.countedBy, p, where, ofRows)
		for i := range all {
			total += all[i].rows
		}
		return total, err
	}
	var cluster fleet.InCluster
	var row Row
	into := t.columns(&row).with(columns{"cluster_id": &cluster.ClusterID, "cluster_name": &cluster.ClusterName, "running": &cluster.Running})
	err = o.Snapshot(ctx, func(tx Org) error {
		// Counting apart lets the page stop once it is full.
		if total, err = count(tx); err != nil || total <= query.Offset {
			return err
		}
		page := " ORDER BY c.name, t.position OFFSET " + p.add(query.Offset) + " LIMIT " + p.add(query.Limit)
		return tx.stream(ctx, "SELECT "+t.selected()+", t.cluster_id, c.name AS cluster_name, c.running"+from+page, planned(p), into, func() error {
			views = append(views, view(cluster, &row))
			return nil
		})
	})
	return views, total, err
}

// byVersionPrefix tests a column for a version or its first numbers, unless those are empty.
func byVersionPrefix(p *params, column, prefix string) conditions {
	if prefix == "" {
		return nil
	}
	// The last number alone rules out most rows, and is much cheaper to look for.
	last := strings.TrimLeft(prefix[strings.LastIndexAny(prefix, ".-+")+1:], "v")
	return conditions{
		"strpos(" + column + ", " + p.add(last) + ") > 0",
		"starts_with(translate(ltrim(" + column + ", 'v'), '-+', '..') || '.', translate(ltrim(" + p.add(prefix) + ", 'v'), '-+', '..') || '.')",
	}
}
