package assess

import (
	"cmp"
	"slices"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
)

// judgeObjects judges a manifest by its apiVersion, and a stored object by its writers and its existence.
func judgeObjects(ix *index, out *collector, bySources []Finding) {
	// What sources certainly block need not be said again of the object's existence.
	blocked := map[identity]kube.Set{}
	for i := range bySources {
		if f := &bySources[i]; ix.lostKind(f.Ref) != nil {
			blocked[ix.identify(f.Ref)] |= f.Effect.Fails
		}
	}
	clients := map[string]bool{}
	for i := range ix.Inventory.Objects {
		object := &ix.Inventory.Objects[i]
		switch {
		case out.full():
		case ix.isManifest(object):
			judgeManifest(ix, out, object)
		case !controlPlanes(ix, object):
			judgeStored(ix, out, object, blocked)
		}
		for _, writer := range object.Writers {
			clients[writer.Manager] = true
		}
	}
	for manager := range clients {
		if ix.role(manager) == catalog.Client {
			out.addCause(ix.clientCause(programName(manager)))
		}
	}
}

func judgeManifest(ix *index, out *collector, object *inventory.Object) {
	life := ix.lifecycle(object.APIVersion, object.Kind)
	if life == nil {
		return
	}
	from := fileOrigin(object)
	f := judged(object.Ref, life, from, evidence{
		seen:   phrase.Of("manifest-says", object.APIVersion),
		reason: phrase.Of("manifest-is-sent"),
	})
	f.Location, f.Owner, f.Effect.Unapplied = object.Location, ix.owner(object, nil, object.Namespace), true
	f.rendering = renderingOf(object)
	f.advise(life, func(c change) remedy.Remedy {
		return sourceFix(ix, life, converting(ix, c, object), from, cmp.Or(object.Template, object.File))
	})
	// For a chart, the reason why it was not rendered is the gap.
	if key := out.add(f); key != "" && f.Rule == RuleAPIVersion && object.Use == inventory.MaybeUsed && object.Template == "" {
		stateUndecided(ix, out, f, key)
	}
}

// stateUndecided keeps files from being ready if an object that may be deployed would block.
func stateUndecided(ix *index, out *collector, f draft, key string) {
	f.rendering.narrow(&f, ix.Running)
	targets := Effect{Fails: f.Effect.MayFail, Unapplied: true}.Grade(ix.Running).Blocker
	gap := gapAt(GapKind(inventory.SectionFiles), Scope("files/object:"+key), targets)
	if gap.Location = f.Location; targets != 0 {
		out.addGap(gap, phrase.Of("object-undecided", f.Kind, f.Name), phrase.Of("scan-what-is-applied"))
	}
}

// controlPlanes reports whether the control plane or its provider made an object, and so will look after it.
func controlPlanes(ix *index, object *inventory.Object) bool {
	foreign := slices.ContainsFunc(object.Writers, func(w inventory.Writer) bool { return ix.role(w.Manager) != catalog.ControlPlane })
	if len(object.Writers) > 0 && !foreign && appliedVersion(ix, object) == "" || ix.survey.Provider != nil && ix.survey.Managed(object) {
		return true
	}
	// People copy the control plane's objects, marks and all, so the marks excuse no delivery tool.
	return (object.Kind == "PodSecurityPolicy" || !foreign && object.LastApplied == nil) && ix.Catalog.Own(object)
}

func judgeStored(ix *index, out *collector, object *inventory.Object, blocked map[identity]kube.Set) {
	lost := ix.lostKind(object.Ref)
	var stated kube.Set
	for _, t := range traces(ix, object) {
		from, stands := weighTrace(ix, object, &t)
		if !stands {
			continue
		}
		// Where the object itself is lost, doubts about its writer are beside the point.
		if f := traced(ix, object, t, from); lost == nil || f.Effect.Fails != 0 {
			stated |= f.Effect.Fails
			out.add(f)
		}
	}
	if lost != nil {
		stated |= blocked[ix.identify(object.Ref)]
		if stated == 0 || lost.effect.Fails&^stated&ix.horizon != 0 {
			judgeExistence(ix, out, object, lost)
		}
	} else if object.Exported && len(object.Writers) == 0 && appliedVersion(ix, object) == "" {
		judgeUntraced(ix, out, object)
	}
}

// judgeUntraced handles a server's output that does not say how the object was written.
func judgeUntraced(ix *index, out *collector, object *inventory.Object) {
	api := ix.Catalog.API(object.APIVersion, object.Kind)
	if api == nil {
		return
	}
	hides := familyStakes(ix, api.Family)
	if ix.Running == 0 {
		// The server that returned the object served this version, so older removals are behind it.
		hides = 0
		if api.Removed != 0 {
			hides = kube.From(api.Removed)
		}
	}
	if hides&ix.horizon != 0 {
		gap := gapAt(GapKind(inventory.SectionFiles), Scope("files/"+object.File+"/untraced"), hides)
		gap.Location = object.Location
		out.addGap(gap, phrase.Of("untraced-output", object.Kind), phrase.Of("export-with-managers"))
	}
}
