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
