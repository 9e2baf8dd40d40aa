package report

import (
	"cmp"
	"path"
	"slices"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/markup"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/waiver"
)

// briefReasons say in a few words why nothing vouches for a component.
var briefReasons = map[phrase.Code]string{
	"component-uncatalogued":    "not in the catalog",
	"component-fails":           "known to fail",
	"component-release-unknown": "release unknown",
	"component-version-open":    "release unknown",
	"component-unlisted":        "release not listed",
	"component-out-of-range":    "outside its range",
	"component-client-old":      "client too old",
	"component-predates-target": "older than the target",
	"component-no-range":        "no stated range",
}

// componentGaps writes briefly the gaps that people have settled, and open ones where they are many. It returns the rest.
func (t *terminal) componentGaps(r *Report, gaps []answer.Gap) (rest []answer.Gap) {
	var waived, open []answer.Gap
	for _, gap := range gaps {
		switch {
		case gap.Kind == assess.GapComponent && gap.Waiver != nil:
			waived = append(waived, gap)
		case needsWord(&gap):
			open = append(open, gap)
		default:
			rest = append(rest, gap)
		}
	}
	if len(waived) > 0 {
		t.vouched(waived)
	}
	if len(open) <= fewCauses {
		return append(open, rest...)
	}
	t.unvouched(r, open)
	return rest
}

// vouched names the components under each person's word.
func (t *terminal) vouched(gaps []answer.Gap) {
	t.spread(span{bold, "Vouched for by a person"}, span{normal, markup.Count(len(gaps), "component", "components")})
	for _, group := range groupBy(gaps, func(g *answer.Gap) string { return waiverText(g.Waiver) }) {
		var names []string
		for _, gap := range group {
			names = append(names, path.Base(string(gap.Scope)))
		}
		t.wrap(inGutter(span{dim, "waived"}), span{normal, markup.Join(", ", names...)})
		t.wrap(margin(gutter), span{dim, waiverText(group[0].Waiver)})
	}
	t.line()
}

// unvouched gives each of many components one line.
func (t *terminal) unvouched(r *Report, gaps []answer.Gap) {
	rows := [][]string{{"KEY", "COMPONENT", "WHY", "TAKE"}}
	for _, gap := range gaps {
		if i := slices.IndexFunc(r.Components, func(c answer.Component) bool { return c.Gap == gap.Key }); i >= 0 {
			c := &r.Components[i]
			rows = append(rows, []string{gap.Key, c.Title(), briefReasons[gap.ReasonCode], cmp.Or(r.releaseToTake(c), "-")})
		}
	}
	t.spread(span{bold, "Nothing vouches for"}, span{normal, markup.Count(len(gaps), "component", "components")})
	t.columns(rows)

	word := "this call:"
	if r.ReportedAt.IsZero() {
		word = "this line in " + waiver.DefaultFile + ":"
	}
	t.wrap(inGutter(span{green, "fix"}), span{normal, "Take the release that is named, or check that a component works on the target and vouch for it with " + word})
	t.line(margin(gutter), span{cyan, r.word("KEY")})
	t.wrap(margin(gutter), span{dim, "Add `--explain` for the evidence, stops and links of each."})
	t.line()
}

// releaseToTake is the release that the plan ends on for a component, if that is another.
func (r *Report) releaseToTake(c *answer.Component) string {
	for i := 0; r.Plan != nil && i < len(r.Plan.AddOns); i++ {
		if addOn := &r.Plan.AddOns[i]; addOn.Name == c.Name && addOn.Namespace == c.Namespace && addOn.Evidence == c.Evidence {
			return addOn.Take
		}
	}
	return ""
}

// columns aligns rows under the first, which is their heading.
func (t *terminal) columns(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for n, row := range rows {
		line := span{normal, "  "}
		if n == 0 {
			line.style = dim
		}
		for i, cell := range row {
			line.text += pad(cell, widths[i]+2)
		}
		t.line(line)
	}
}
