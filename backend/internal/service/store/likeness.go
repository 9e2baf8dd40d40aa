package store

import (
	"context"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

// likeness tells which rows of a survey's table are the same in some of its columns. A fleet has few that differ,
// so a page that sums it reads a list of hashes for each cluster, and then one row for each hash.
type likeness struct {
	// column is that of surveys which has the hashes, and of names the columns that are hashed.
	column, of string
}

const hashSize = 8

// saveLikenesses follows a change to a cluster's rows.
func (t surveyTable[Row]) saveLikenesses(ctx context.Context, o Org, cluster uuid.UUID) error {
	var set, hashes []string
	for _, l := range t.likenesses {
		set, hashes = append(set, l.column), append(hashes, "string_agg(int8send(hashtextextended(ROW("+l.of+")::text, 0)), '' ORDER BY position)")
	}
	if set == nil {
		return nil
	}
	_, err := o.exec(ctx, "UPDATE surveys SET ("+strings.Join(set, ", ")+") = (SELECT "+strings.Join(hashes, ", ")+" FROM "+t.name+
		" WHERE cluster_id = $2) WHERE cluster_id = "+ownCluster, o.ID, cluster)
	return err
}

// alike is one row for all that have its likeness. Only the columns of that are filled in.
type alike[Row any] struct {
	row Row
	// rows is how many it stands for.
	rows int
	// clusters are places in the list of surveyed clusters, in order and each once.
	clusters []int32
}

type surveyedCluster struct {
	id      uuid.UUID
	running kube.Minor
}

// alike sums up the rows of the clusters, c, that meet the conditions and are not archived.
func (t surveyTable[Row]) alike(ctx context.Context, o Org, by likeness, p params, where conditions) ([]alike[Row], []surveyedCluster, error) {
	return t.alikeAmong(ctx, o, by, p, where, func(*params) conditions { return nil })
}

// alikeAmong is alike for the rows, t, that also meet conditions on the columns of the likeness.
func (t surveyTable[Row]) alikeAmong(
	ctx context.Context, o Org, by likeness, p params, where conditions, among func(*params) conditions,
) (chosen []alike[Row], clusters []surveyedCluster, err error) {
	err = o.Snapshot(ctx, func(tx Org) error {
		var all []alike[Row]
		var c surveyedCluster
		var hashes pgtype.DriverBytes
		var firstIn [][16]byte
		var firstAt []int
		places := map[[hashSize]byte]int{}
		err := tx.stream(ctx, "SELECT c.id, c.running, s."+by.column+" AS hashes FROM clusters c JOIN surveys s ON s.cluster_id = c.id WHERE c.archived_at IS NULL AND "+where.String(),
			planned(p), columns{"id": (*[16]byte)(&c.id), "running": (*int)(&c.running), "hashes": &hashes}, func() error {
				number := int32(len(clusters)) //nolint:gosec // No fleet is that large.
				clusters = append(clusters, c)
				for position := range len(hashes) / hashSize {
					hash := [hashSize]byte(hashes[position*hashSize:])
					place, known := places[hash]
					if !known {
						place = len(all)
						places[hash], all = place, append(all, alike[Row]{clusters: []int32{number}})
						firstIn, firstAt = append(firstIn, c.id), append(firstAt, position)
					}
					a := &all[place]
					if a.rows++; a.clusters[len(a.clusters)-1] != number {
						a.clusters = append(a.clusters, number)
					}
				}
				return nil
			})
		if err != nil {
			return err
		}
		var row, none Row
		var place int
		p := params{o.ID, firstIn, firstAt}
		query := `SELECT first.number - 1 AS place, t.* FROM unnest($2::uuid[], $3::int[]) WITH ORDINALITY AS first(id, position, number),
			LATERAL (SELECT ` + by.of + ` FROM ` + t.name + ` WHERE position = first.position
				AND cluster_id = (SELECT id FROM clusters WHERE org_id = $1 AND id = first.id) OFFSET 0) t
			WHERE ` + among(&p).String() + " ORDER BY place"
		return tx.stream(ctx, query, p, t.columns(&row).with(columns{"place": &place}), func() error {
			all[place].row, row = row, none
			chosen = append(chosen, all[place])
			return nil
		})
	})
	return chosen, clusters, err
}

// union returns the clusters that are in any of the lists, in order and each once.
func union(lists [][]int32) (numbers []int32) {
	if len(lists) == 1 {
		return lists[0]
	}
	listed, _ := fleet.MarkClusters(lists)
	for number := range listed {
		if listed[number] {
			numbers = append(numbers, int32(number)) //nolint:gosec // No fleet is that large.
		}
	}
	return numbers
}
