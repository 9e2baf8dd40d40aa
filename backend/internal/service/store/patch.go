package store

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

// Sets of minors cannot hold patches. For a target that names one, what is stored for its minor
// is corrected by the column "regression" of findings and groups.

// encodePatchFault adds the patches as a multirange of patchNumber, for SQL to look a target up in.
func encodePatchFault(r *assess.PatchFault) ([]byte, error) {
	if r == nil {
		return nil, nil
	}
	spans := make([]string, len(r.Patches))
	for i, p := range r.Patches {
		end := patchNumber(kube.Version{Minor: p.From.Minor + 1})
		if p.Fixed.Exact {
			end = patchNumber(p.Fixed)
		}
		spans[i] = fmt.Sprintf("[%d,%d)", patchNumber(p.From), end)
	}
	return json.Marshal(struct {
		*assess.PatchFault
		Span string `json:"span"`
	}{r, "{" + strings.Join(spans, ",") + "}"})
}

func patchNumber(v kube.Version) int64 {
	return int64(v.Minor)<<32 + int64(min(v.Patch, math.MaxInt32))
}

// atPatch is assess.PatchFault.For as the place of a row's severity. forMinor is that for the target's minor.
func atPatch(table string, target kube.Version, forMinor string) string {
	field := func(name string) string { return "(" + table + ".regression ->> '" + name + "')" }
	named := placeOfSeverity(func(severity assess.Severity) string { return field("severity") + " = '" + string(severity) + "'" })
	return "CASE WHEN " + table + ".regression IS NULL THEN " + forMinor +
		" WHEN " + field("span") + "::int8multirange @> " + strconv.FormatInt(patchNumber(target), 10) + "::int8 THEN " + named +
		" WHEN " + holds(field("passed")+"::int8", target.Minor) + " THEN " + forMinor + " END"
}

// minorOf leaves out a target's patch.
func minorOf(target kube.Version) kube.Version { return kube.Version{Minor: target.Minor} }

// patchedMinors lists those in which a group's severity may depend on the patch. It is nil if there are none.
func patchedMinors(g *fleet.Group) (minors []int16) {
	if g.PatchFault != nil {
		for minor := range g.PatchFault.Minors(g.Severities).Minors() {
			minors = append(minors, int16(minor)) //nolint:gosec // A minor is below 64.
		}
	}
	return minors
}

// patched tests whether the severity of group g may depend on a target's patch.
func patched(target kube.Version) string {
	return "g.patched_minors @> '{" + strconv.Itoa(int(target.Minor)) + "}'"
}

// gainedAtPatch is the groups, g, that may have one of a filter's severities only because of its patch.
func gainedAtPatch(p *params, org uuid.UUID, f *fleet.Filter) string {
	return "finding_groups g WHERE " + append(inSelection(p, org, f.Selection), patched(f.Target), hasSeverity("g", f.Target, f.Severities...)).String()
}

// blocks tests a group.
func blocks(table string, target kube.Version) string {
	return "(NOT " + table + ".waived AND " + hasSeverity(table, target, assess.Blocker) + ")"
}

// otherwiseBlocked selects the clusters that have other blockers at a selection's patch than at its minor.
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
