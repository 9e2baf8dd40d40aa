package report

import (
	"fmt"
	"strings"

	"headway/backend/internal/judge/markup"
	"headway/backend/internal/judge/plan"
)

// plan sums up the plan of a live cluster, or of files that move by several minors.
func (t *terminal) plan(r *Report) {
	p := r.Plan
	if p == nil {
		return
	}
	live, long := r.Scanned.Files == 0 && p.Running != 0, len(p.Steps) > 1
	if !live && !long && len(p.Checklist) == 0 && !p.Patch.Exact {
		return
	}
	hint := "--plan prints it whole"
	if !r.ReportedAt.IsZero() {
		hint = "the dashboard shows it whole"
	}
	t.spread(span{bold, "Plan"}, span{dim, hint})
	if waived := p.WaivedText(); waived != "" {
		t.wrap(inGutter(span{yellow, "waived"}), span{normal, "The plan leaves out " + waived + "."})
	}
	for i, step := range p.Steps {
		if long {
			t.wrap(inGutter(span{blue, "to " + step.To.String()}), span{normal, stepText(&step)})
		}
		t.stepNotes(&step)
		if i == 0 {
			t.checklist(step.Checklist)
		} else if len(step.Checklist) > 0 {
			// Spelled out, the entries of every step would push the findings off the screen.
			t.wrap(inGutter(span{blue, "check"}), span{normal, markup.Count(len(step.Checklist), "entry", "entries") + " in the whole plan."})
		}
	}
	if p.Nodes.HalfUpgraded {
		t.wrap(inGutter(span{yellow, "nodes"}), span{normal, fmt.Sprintf("Halfway through an upgrade: %d of %d are on %s.", p.Nodes.Current, p.Nodes.Total, p.Running)})
	}
	if way := p.WayBack; way != nil && way.To == p.Running {
		texts, label := way.Obstacles, "back"
		if way.Compatible {
			texts = []string{"Nothing that was seen stands in the way back to " + way.To.String() + "."}
		} else if len(texts) == 0 {
			texts = []string{"The gaps could hide something in the way back to " + way.To.String() + "."}
		}
		for _, text := range texts {
			t.wrap(inGutter(span{blue, label}), span{normal, text})
			label = ""
		}
	}
	if live {
		t.wrap(inGutter(span{blue, "support"}), span{normal, p.Clock.String()})
	}
	t.line()
}

// stepNotes says what a step needs besides its findings.
func (t *terminal) stepNotes(step *plan.Step) {
	if len(step.First) > 0 {
		t.wrap(inGutter(span{yellow, "first"}), span{normal, "Before " + step.To.String() + ", have " + strings.Join(step.First, " and ") + " or later in place."})
	}
	if step.Patch.Exact {
		t.wrap(inGutter(span{yellow, "patch"}), span{normal, step.PatchText()})
	}
}

func (t *terminal) checklist(checks []plan.Check) {
	for _, check := range checks {
		t.wrap(inGutter(span{blue, "check"}), span{normal, check.Summary})
		t.wrap(inGutter(span{}), span{dim, check.Source})
	}
}

func stepText(step *plan.Step) string {
	blockers := 0
	for _, fix := range step.Fixes {
		blockers += fix.Findings
	}
	var work []string
	if blockers > 0 {
		work = append(work, "fix "+markup.Count(blockers, "blocker", "blockers"))
	}
	for _, move := range step.AddOns {
		work = append(work, fmt.Sprintf("take %s from %s to %s", move.Name, move.From, move.To))
	}
	for _, move := range step.Nodes {
		work = append(work, fmt.Sprintf("move %s %s to %s", move.Kind, move.Name, move.To))
	}
	if len(work) == 0 {
		return "Nothing to do first."
	}
	return capital(strings.Join(work, ", ")) + "."
}
