package store

import (
	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

// What blocks a cluster is stored for each minor. Only the clusters whose blockers a patch changes are asked group by group.

// blocks tests a group.
func blocks(table string, target kube.Version) string {
	return "(NOT " + table + ".waived AND " + hasSeverity(table, target, assess.Blocker) + ")"
}

// otherwiseBlocked selects the clusters that have other blockers at a selection's patch than at its minor.
// Its second line is the condition of the index finding_groups_blocking_by_patch.
func otherwiseBlocked(p *params, org uuid.UUID, selection fleet.Selection) string {
	return `SELECT DISTINCT cluster_id FROM finding_groups g WHERE ` + inSelection(p, org, selection).String() + `
		AND regression IS NOT NULL AND (blocker <> 0 OR regression ->> 'severity' = 'blocker')
		AND ` + blocks("g", selection.Target) + " <> " + blocks("g", minorOf(selection.Target))
}

// blockingGroups ends a query for the groups, k, that block a cluster.
func blockingGroups(cluster string, target kube.Version) string {
	return " FROM finding_groups k WHERE k.cluster_id = " + cluster + " AND k.findings > 0 AND " + blocks("k", target)
}

// blockersOf counts those of cluster c.
func blockersOf(p *params, org uuid.UUID, selection fleet.Selection) string {
	return unlessOtherwiseBlocked(p, org, selection, "c.id", countFor("blockers", selection.Target.Minor),
		"(SELECT coalesce(sum(k.findings), 0)"+blockingGroups("c.id", selection.Target)+")")
}

// isBlocked tests cluster c.
func isBlocked(p *params, org uuid.UUID, selection fleet.Selection) string {
	return unlessOtherwiseBlocked(p, org, selection, "c.id", holds("c.blocked", selection.Target.Minor),
		"EXISTS (SELECT"+blockingGroups("c.id", selection.Target)+" OFFSET 0)")
}

// blocksAlone tests whether group g blocks its cluster, and no other cause does.
func blocksAlone(p *params, org uuid.UUID, selection fleet.Selection) string {
	stored := holds("g.alone", selection.Target.Minor)
	if !selection.Target.Exact {
		return stored
	}
	return unlessOtherwiseBlocked(p, org, selection, "g.cluster_id", stored, blocks("g", selection.Target)+
		" AND g.cluster_id IN (SELECT cluster_id FROM ("+otherwiseBlocked(p, org, selection)+") b WHERE (SELECT min(k.cause_key) = max(k.cause_key)"+
		blockingGroups("b.cluster_id", selection.Target)+"))")
}

// unlessOtherwiseBlocked is what is stored for the minor, or what the groups of a cluster say where the patch changes its blockers.
func unlessOtherwiseBlocked(p *params, org uuid.UUID, selection fleet.Selection, cluster, stored, byGroups string) string {
	if !selection.Target.Exact {
		return stored
	}
	return "CASE WHEN " + cluster + " IN (" + otherwiseBlocked(p, org, selection) + ") THEN " + byGroups + " ELSE " + stored + " END"
}
