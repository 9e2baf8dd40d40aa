package store

import (
	"cmp"
	"context"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
)

var byVersion = likeness{"library_likenesses", "library, version"}

var libraryTable = surveyTable[assess.LibraryUse]{name: "cluster_libraries", likenesses: []likeness{byVersion}, countedBy: &byVersion, columns: func(l *assess.LibraryUse) columns {
	return columns{
		"library": &l.Library, "version": &l.Version, "made_for": &l.MadeFor, "name": &l.Name, "namespace": &l.Namespace,
		"component": &l.Component, "image": &l.Image, "sighting": &l.Sighting, "faulty": &l.Faulty,
	}
}}

// LibraryUses lists who has a client library, by cluster, and counts all that match.
func (o Org) LibraryUses(ctx context.Context, query SurveyQuery) ([]fleet.ClusterLibrary, int, error) {
	return listSurveyed(ctx, o, libraryTable, "t.library", "t.version", query, nil, func(cluster fleet.InCluster, use *assess.LibraryUse) fleet.ClusterLibrary {
		target := cmp.Or(query.Selection.Target.Minor, cluster.Running+1)
		return fleet.ClusterLibrary{InCluster: cluster, LibraryUse: *use, Target: target, MayFail: use.Faulty.Has(target)}
	})
}

// LibraryLines counts the selected clusters that have each line of each library.
func (o Org) LibraryLines(ctx context.Context, selection fleet.Selection) ([]fleet.LibraryLine, error) {
	var p params
	where := selectedBy(&p, o.ID, selection)
	all, _, err := libraryTable.alike(ctx, o, byVersion, p, where)
	clusters := map[fleet.LibraryLine][][]int32{}
	for i := range all {
		line := fleet.LineOf(&all[i].row)
		clusters[line] = append(clusters[line], all[i].clusters)
	}
	var lines []fleet.LibraryLine
	for line, lists := range clusters {
		line.Clusters = len(union(lists))
		lines = append(lines, line)
	}
	fleet.SortLibraryLines(lines)
	return lines, err
}
