package assess

import (
	"slices"

	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
)

// PatchFault is a fault of some patches. A finding's severities are for targets that name no patch.
type PatchFault struct {
	Patches []kube.Patches `json:"patches"`
	// Severity is that of a move to one of the patches.
	Severity Severity `json:"severity"`
	// Passed holds the targets whose way leads through an affected minor, whichever patch it ends on.
	Passed kube.Set `json:"passed,omitzero"`
}

// For returns the severity for a target, given that for its minor.
func (r *PatchFault) For(target kube.Version, forMinor Severity) Severity {
	switch {
	case !target.Exact:
		return forMinor
	case slices.ContainsFunc(r.Patches, func(p kube.Patches) bool { return p.Has(target) }):
		return r.Severity
	case r.Passed.Has(target.Minor):
		return forMinor
	}
	return None
}

// Minors returns those in which a patch may have another severity than the minor.
func (r *PatchFault) Minors(s Severities) kube.Set {
	minors := (s.Blocker | s.Broken | s.Warning | s.Info) & kube.All &^ r.Passed
	for _, p := range r.Patches {
		minors |= kube.Only(p.From.Minor)
	}
	return minors
}

// SeveritiesAt returns the severities in which a target's minor stands for exactly that patch, if it names one.
func (f *Finding) SeveritiesAt(target kube.Version) Severities {
	if f.PatchFault == nil || !target.Exact {
		return f.Severities
	}
	s, minor := f.Severities, kube.Only(target.Minor)
	exact := f.PatchFault.For(target, s.For(target.Minor))
	for severity, targets := range map[Severity]*kube.Set{Blocker: &s.Blocker, Warning: &s.Warning, Info: &s.Info} {
		if *targets &^= minor; severity == exact {
			*targets |= minor
		}
	}
	return s
}

// FixedIn returns the patch of a minor from which on the fault is gone. It is zero if there is none, or no need.
func (r *PatchFault) FixedIn(minor kube.Minor) (fixed kube.Version) {
	if r == nil {
		return fixed
	}
	for _, p := range r.Patches {
		if p.From.Minor == minor && !p.Fixed.Exact {
			return kube.Version{}
		}
		if p.From.Minor == minor && p.Fixed.Patch > fixed.Patch {
			fixed = p.Fixed
		}
	}
	return fixed
}

// gradeByPatch grades a finding of an entry with patches. doubt is why it may not matter, if there is a reason.
func gradeByPatch(ix *index, f *draft, entry *catalog.Trait, doubt *phrase.Phrase) {
	running := ix.runningVersion()
	r := &PatchFault{Severity: Warning}
	var affected kube.Set
	for _, p := range entry.Patches {
		if !p.EndsBy(running) {
			affected, r.Patches = affected|kube.Only(p.From.Minor), append(r.Patches, p)
		}
	}
	elsewhere := affected &^ kube.Only(ix.Running)
	for minor := range elsewhere.Minors() {
		r.Passed |= kube.Only(minor).Reaching(ix.Running) &^ kube.Only(minor)
	}
	f.PatchFault, f.reason = r, phrase.Of("regression")
	f.Effect = Effect{MayFail: elsewhere, Warns: affected}
	switch lived := slices.ContainsFunc(entry.Patches, func(p kube.Patches) bool { return p.Has(running) }); {
	case lived || entry.Change == catalog.Noted:
		r.Severity, f.Effect = Info, Effect{Notes: affected | r.Passed}
		if lived {
			f.reason = phrase.Of("regression-lived-with", running)
		}
	case doubt != nil:
		f.reason = doubt
	case entry.Change == catalog.Fails:
		r.Severity = Blocker
	}
	own := f.fix.Steps
	if ix.onOpenShift() {
		own = phrase.Of("take-openshift-patch").Then(own)
	}
	f.fixEach(f.Effect.reach(ix.Running)&ix.horizon&kube.Between(1, max(affected.Last(), ix.Catalog.Newest)), func(target kube.Minor) remedy.Remedy {
		fix := takeFixed(r, affected&(kube.Path(ix.Running, target)|kube.Only(target)))
		fix.Steps = fix.Steps.Then(own)
		return fix
	})
}

// fromPatch spares the targets that are before the patch which brings a change.
func fromPatch(ix *index, effect Effect, entry *catalog.Trait) *PatchFault {
	return &PatchFault{
		Patches:  []kube.Patches{{From: kube.Version{Minor: entry.From, Patch: entry.FromPatch, Exact: true}}},
		Severity: effect.Grade(ix.Running).For(entry.From + 1),
		Passed:   kube.All &^ kube.Only(entry.From),
	}
}

// takeFixed advises the first good patch of each of the minors.
func takeFixed(r *PatchFault, minors kube.Set) (fix remedy.Remedy) {
	for minor := range minors.Minors() {
		if fixed := r.FixedIn(minor); fixed.Exact {
			fix.Replacement, fix.Steps = fixed.String(), fix.Steps.Then(phrase.Of("take-patch", fixed, minor))
		} else {
			fix.Replacement, fix.Steps = "", fix.Steps.Then(phrase.Of("no-good-patch", minor))
		}
	}
	return fix
}

// runningVersion has the patch where that is known. A server that emulates a minor runs none of its patches.
func (ix *index) runningVersion() kube.Version {
	version := ix.FromPatch
	if ix.sees.server {
		version, _ = kube.ParseVersion(ix.Inventory.Server.GitVersion)
	}
	if version.Minor != ix.Running {
		return kube.Version{Minor: ix.Running}
	}
	return version
}
