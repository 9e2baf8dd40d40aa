package assess

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/survey"
)

// RuleCustomVersion is a custom resource that is written through a version that its CRD has
// deprecated or dropped, or that an add-on's upgrade will drop.
const RuleCustomVersion Rule = "custom-version"

const crdVersioning = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/"

// customLifecycle returns nil for a version that neither its CRD nor the catalog has anything against.
func customLifecycle(ix *index, apiVersion, kind string) *lifecycle {
	crd := ix.crd(apiVersion, kind)
	installed, drop := ix.dropOf(apiVersion, kind)
	listed := crdVersion(crd, versionOf(apiVersion))
	var fate *phrase.Phrase
	life := &lifecycle{rule: RuleCustomVersion, reference: crdVersioning}
	switch {
	case crd != nil && listed.Name == "" && !ix.sees.server && drop == nil:
		// Repositories hold old and trimmed copies of CRDs, which may not be what the cluster has.
		fate, life.effect = phrase.Of("not-in-file-crd"), Effect{MayFail: kube.All}
	case crd != nil && !listed.Served && (listed.Name != "" || ix.sees.server):
		fate, life.effect, life.unserved = phrase.Of("not-served-by-crd"), Effect{Fails: kube.All}, true
	case drop != nil:
		fate = phrase.Of("dropped-by-addon", installed.Name, drop.Ends())
		life.effect, life.reference, life.addOn = needing(ix, installed, drop.Ends()), installed.Source, installed.Name
		life.window = (kube.All &^ life.effect.Fails &^ life.effect.MayFail).Window()
		life.effect.Notes = kube.All
		if listed.Deprecated || !installed.Release.Before(drop.Ends()) {
			life.effect.Warns = kube.All
		}
	case listed.Deprecated:
		fate, life.effect = phrase.Of("deprecated-by-crd"), Effect{Warns: kube.All}
	default:
		return nil
	}
	life.problem = phrase.Of("version-fate", apiVersion, kind, fate)
	life.changes = []change{customChange(ix, apiVersion, kind, crd)}
	return life
}

// own reports whether a writer is the add-on that defines the version, which moves on when it is upgraded.
func (life *lifecycle) own(writer *inventory.Writer) bool {
	// The flux command is run by people, at whichever release they have.
	named := strings.HasPrefix(writer.Manager, life.addOn) && life.addOn != string(inventory.ToolFlux)
	return life.addOn != "" && (named || writer.Subresource == "status")
}

// crd returns the definition of a kind, or nil. Of several in files, one that serves the version counts.
func (ix *index) crd(apiVersion, kind string) *inventory.CRD {
	var found *inventory.CRD
	for _, crd := range ix.crds[[2]string{inventory.Group(apiVersion), kind}] {
		if len(crd.Versions) > 0 && (found == nil || crdVersion(crd, versionOf(apiVersion)).Served) {
			found = crd
		}
	}
	return found
}

// crdVersion returns a CRD's entry for a version. It has no name if there is none.
func crdVersion(crd *inventory.CRD, name string) inventory.CRDVersion {
	if crd != nil {
		if i := slices.IndexFunc(crd.Versions, func(v inventory.CRDVersion) bool { return v.Name == name }); i >= 0 {
			return crd.Versions[i]
		}
	}
	return inventory.CRDVersion{}
}

// dropOf returns the add-on that drops a version. Its release is unknown if it was not seen.
func (ix *index) dropOf(apiVersion, kind string) (*survey.Installation, *catalog.Drop) {
	for i := range ix.Catalog.AddOns {
		addOn := &ix.Catalog.AddOns[i]
		if drop := addOn.Drop(apiVersion, kind); drop != nil {
			if i := slices.IndexFunc(ix.survey.AddOns, func(installed *survey.Installation) bool { return installed.AddOn == addOn }); i >= 0 {
				return ix.survey.AddOns[i], drop
			}
			return &survey.Installation{AddOn: addOn}, drop
		}
	}
	return nil, nil
}

// needing returns the effect of a move that forces an add-on up to a release, or beyond.
func needing(ix *index, installed *survey.Installation, release catalog.Release) Effect {
	var effect Effect
	if !installed.Release.Before(release) {
		return effect
	}
	outside := rangeEffect(ix, installed)
	for minor := range ((outside.Fails | outside.Warns) & kube.Between(max(ix.Running+1, ix.Catalog.Oldest), ix.Catalog.Newest)).Minors() {
		if needed := ix.Catalog.Nearest(installed.AddOn, installed.Release, kube.Only(minor), false); needed.Before(release) {
			continue
		}
		// Later minors need no older release.
		if outside.Fails.Has(minor) {
			effect.Fails |= kube.From(minor)
		} else {
			effect.MayFail |= kube.From(minor)
		}
	}
	return effect
}

func customChange(ix *index, apiVersion, kind string, crd *inventory.CRD) change {
	installed, drop := ix.dropOf(apiVersion, kind)
	replacement := ix.lastingVersion(crd)
	if drop == nil || drop.Replacement == "" || replacement != "" && replacement != apiVersion && !strings.Contains(drop.Replacement, "/") {
		switch {
		case replacement != "" && replacement != apiVersion:
			renamed := drop != nil && drop.RenameFrom.Known() && drop.Replacing(apiVersion) == replacement
			return change{replacement: replacement, step: phrase.Of("change-to", replacement).Then(phrase.Of("fields-may-differ")), automatic: renamed}
		case drop != nil:
			return change{step: cmp.Or(phrase.Quote(drop.Note), phrase.Of("take-out"))}
		}
		return change{step: phrase.Of("ask-makers")}
	}
	replacement = drop.Replacing(apiVersion)
	step, automatic := phrase.Of("change-to", replacement), drop.RenameFrom.Known()
	tooEarly := installed.Release.Known() && installed.Release.Before(drop.RenameFrom)
	if crd != nil && ix.sees.server {
		tooEarly = ix.api(replacement, kind) == nil
	}
	if tooEarly {
		step = phrase.Of("change-with-addon", replacement, installed.Name, drop.Ends())
		automatic = false
	}
	return change{replacement: replacement, step: step.Then(phrase.Quote(drop.Note)), automatic: automatic}
}

// lastingVersion returns the best apiVersion that a CRD serves and nothing is known against, or "".
func (ix *index) lastingVersion(crd *inventory.CRD) string {
	if crd == nil {
		return ""
	}
	var best string
	for _, v := range crd.Versions {
		_, drop := ix.dropOf(crd.Group+"/"+v.Name, crd.Kind)
		if v.Served && !v.Deprecated && drop == nil && (best == "" || version.CompareKubeAwareVersionStrings(v.Name, versionOf(best)) > 0) {
			best = crd.Group + "/" + v.Name
		}
	}
	return best
}

// customStakes returns the targets that the writers of a custom resource could block. An empty
// resource stands for all of the group's.
func customStakes(ix *index, group, resource string) kube.Set {
	var targets kube.Set
	for _, crd := range ix.Inventory.CRDs {
		if crd.Group == group && cmp.Or(resource, crd.Resource) == crd.Resource {
			targets |= versionStakes(ix, &crd)
		}
	}
	return targets
}

// converting returns a change as it applies to one object: `headway fix` leaves alone what is
// not a plain manifest, and what needs a decision. object may be nil.
func converting(ix *index, c change, object *inventory.Object) change {
	if !c.automatic || object == nil {
		return c
	}
	var obstacle *phrase.Phrase
	switch {
	case object.Form != inventory.Whole:
		obstacle = phrase.Of("edit-by-hand", object.Form)
	case object.Kind == "CustomResourceDefinition" && unstructured(ix, object.Name):
		obstacle = phrase.Of("needs-schema")
	case slices.ContainsFunc(ix.hooks[placement{object.Ref, object.Location}], func(hook *inventory.Webhook) bool { return hook.SideEffects }):
		obstacle = phrase.Of("needs-side-effects")
	}
	c.step, c.automatic = c.step.Then(obstacle), obstacle == nil
	return c
}

// unstructured reports whether the CRD of a name lacks a structural schema.
func unstructured(ix *index, name string) bool {
	resource, group, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(ix.crds[[2]string{group, resource}], func(crd *inventory.CRD) bool { return crd.Unstructured })
}

// holdsOldCustomResources reports whether any object has a version that its add-on drops.
func (ix *index) holdsOldCustomResources() bool {
	if ix.oldCustomResources == nil {
		ix.oldCustomResources = new(slices.ContainsFunc(ix.Inventory.Objects, func(object inventory.Object) bool {
			life := ix.lifecycle(object.APIVersion, object.Kind)
			return life != nil && life.addOn != ""
		}))
	}
	return *ix.oldCustomResources
}
