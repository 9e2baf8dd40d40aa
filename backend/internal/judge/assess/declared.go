package assess

import (
	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/survey"
)

func stateAbsentCharts(ix *index, out *collector) {
	for _, chart := range ix.survey.Absent {
		gap := gapAt(GapKind(inventory.SectionFiles), Scope("files/chart:"+chart.Name), kube.All)
		gap.Location = chart.Location
		reason, fix := phrase.Of("chart-absent", chart.Name), phrase.Of("fetch-it")
		switch {
		case inventory.IsComputed(chart.Name):
			reason, fix = phrase.Of("chart-computed", chart.By.Kind, chart.By.Name), phrase.Of("scan-what-is-applied")
		case chart.Part != nil:
			reason = phrase.Of("chart-partly-known", chart.Name, chart.Part.Name)
		case chart.Namesake != nil:
			reason = reason.Then(phrase.Of("chart-namesake", chart.Namesake.Name))
		}
		out.addGap(gap, reason, fix)
	}
}

func judgeNodeImages(ix *index, out *collector) {
	for _, pool := range ix.survey.DeclaredPools {
		if pool.Declared.Version == inventory.DefaultImage {
			stateImageInDoubt(ix, out, pool, phrase.Of("node-image-default", pool.Name, pool.Nodes[0].OSImage), phrase.Of("name-image-type"))
			continue
		}
		if pool.Declared.Use == inventory.MaybeUsed {
			stateImageInDoubt(ix, out, pool, phrase.Of("object-undecided", "node pool", pool.Name), phrase.Of("scan-what-is-applied"))
		}
		about := aboutPool(pool)
		about.Cause.Version, about.Location, about.Writer = pool.Declared.Version, pool.Declared.Location, pool.Declared.File
		about.detail = pool.Declared.Version
		out.addCause(about.Cause)
		for i := range ix.Catalog.Nodes {
			judgeSoftware(ix, out, about, pool, &ix.Catalog.Nodes[i])
		}
	}
}

// stateImageInDoubt keeps files from being ready for a move past the end of an image that a pool may have.
// A cluster that is past it already is taken to have left it.
func stateImageInDoubt(ix *index, out *collector, pool *survey.Pool, reason, fix *phrase.Phrase) {
	var ended kube.Set
	for i := range ix.Catalog.Nodes {
		if entry := &ix.Catalog.Nodes[i]; concerns(entry, pool.Declared.Provider) && entry.Matches(pool.Nodes[0]) {
			ended |= kube.From(entry.From)
		}
	}
	if d := pool.Declared; ended != 0 && !ended.Has(ix.Running) && d.Use != inventory.SwitchedOff {
		gap := gapAt(GapKind(inventory.SectionFiles), Scope("files/pool:"+key(d.File, d.By.Name, d.Name)), ended)
		gap.Location = d.Location
		out.addGap(gap, reason, fix)
	}
}

// doubtUse weakens a finding about something that files may not install.
func doubtUse(f *draft, use inventory.Use) {
	switch use {
	case inventory.MaybeUsed:
		f.Effect, f.reason = f.Effect.doubted(), phrase.Of("maybe-installed")
	case inventory.SwitchedOff:
		f.Effect, f.reason = f.Effect.doubted(), phrase.Of("off-by-default")
	case inventory.Used:
	}
}
