package store

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
)

// Sets of minors cannot hold patches, so a target that names one is answered from the column "regression"
// of findings and groups, and never from a cluster's counts or the fleet's totals.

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

// countsAtPatch is a table, k, in which cluster c's groups are summed into its counts.
func countsAtPatch(target kube.Version) string {
	return "(SELECT " + sumsBySeverity("findings") + " FROM (SELECT " + severityColumn(target) +
		", waived, findings FROM finding_groups g WHERE g.cluster_id = c.id AND g.findings > 0 OFFSET 0) g) k"
}

// blocksAlone tests whether group g blocks cluster c, and no other cause does. Among the columns of a
// subquery for one cluster, Postgres looks for that cluster's only cause once.
func blocksAlone(target kube.Version) string {
	if !target.Exact {
		return holds("g.alone", target.Minor)
	}
	blocks := func(table string) string {
		return "NOT " + table + ".waived AND " + hasSeverity(table, target, assess.Blocker)
	}
	return "(" + blocks("g") + " AND g.cause_key = (SELECT min(k.cause_key) FROM finding_groups k WHERE k.cluster_id = c.id AND k.findings > 0 AND " +
		blocks("k") + " HAVING min(k.cause_key) = max(k.cause_key))) IS TRUE"
}
