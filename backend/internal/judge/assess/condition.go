package assess

import (
	"iter"
	"slices"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/phrase"
)

// truth is whether a fact or a condition holds. Of several, the least is that of all and the greatest that of any.
type truth int

const (
	no truth = iota
	// unknown is what the input does not show.
	unknown
	// withheld is what a Namespace would show that could not be read.
	withheld
	// unsent is what the input would show if its collector were as new as the catalog.
	unsent
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth {
	if t == yes || t == no {
		return yes - t
	}
	return t
}

// or returns t where that is yes, and else what its absence means.
func (t truth) or(absent truth) truth { return max(t, absent) }

// subject is what a condition is asked of. A webhook and a node come with their objects. The zero value is the cluster.
type subject struct {
	object *inventory.Object
	hook   *inventory.Webhook
	node   *inventory.Node
}

// meets answers a condition. A nil one always holds.
func (ix *index) meets(s subject, c *catalog.Condition) truth {
	switch {
	case c == nil:
		return yes
	case c.Fact != nil:
		return ix.has(s, c.Fact)
	}
	result := yes
	for i := 0; i < len(c.All) && result != no; i++ {
		result = min(result, ix.meets(s, &c.All[i]))
	}
	if result != no && c.Any != nil {
		result = min(result, ix.meetsAny(s, c.Any))
	}
	if result != no {
		result = min(result, ix.meetsAny(s, c.None).not())
	}
	if result != no && c.Except != nil && ix.meets(s, c.Except) == yes {
		return no
	}
	if result != no && c.Namespace != nil {
		result = min(result, ix.inNamespace(s, func(namespace *inventory.Object) truth { return ix.meets(subject{object: namespace}, c.Namespace) }))
	}
	if result != no && c.Some != nil {
		result = min(result, ix.once(c.Some, func() truth { return ix.some(c.Some) }))
	}
	return result
}

func (ix *index) meetsAny(s subject, conditions []catalog.Condition) (result truth) {
	for i := 0; i < len(conditions) && result != yes; i++ {
		result = max(result, ix.meets(s, &conditions[i]))
	}
	return result
}

func (ix *index) has(s subject, f *catalog.Fact) truth {
	if f.OfCluster() {
		return ix.once(f, func() truth { return factTests[f.Class](ix, s, f) })
	}
	if test := factTests[f.Class]; test != nil {
		return test(ix, s, f)
	}
	if !ix.lookedFor(f.Class, f.Value) {
		return unsent
	}
	return truthOf(hasTrait(s.object, f.String()))
}

// lookedFor reports whether the collector knew of a trait.
func (ix *index) lookedFor(class, value string) bool {
	return class != "field" || ix.Inventory.LookedFor(value)
}

// once remembers what is the same for every subject.
func (ix *index) once(question any, answer func() truth) truth {
	result, known := ix.facts.answers[question]
	if !known {
		if result = answer(); ix.facts.answers == nil {
			ix.facts.answers = map[any]truth{}
		}
		ix.facts.answers[question] = result
	}
	return result
}

const namespacesScope Scope = "objects/core/namespaces"

// inNamespace asks about a subject's namespace, which files may not hold.
func (ix *index) inNamespace(s subject, ask func(*inventory.Object) truth) truth {
	if namespace := ix.object(inventory.Ref{APIVersion: "v1", Kind: "Namespace", Name: s.object.Namespace}); namespace != nil {
		return ask(namespace)
	}
	if ix.sees.server && s.object.Namespace != "" && (ix.input == oneNamespace || ix.unread(namespacesScope)) {
		return withheld
	}
	return unknown
}

func (ix *index) some(c *catalog.Condition) truth {
	result := ix.absent()
	for i := 0; i < len(ix.Inventory.Nodes) && result != yes; i++ {
		result = max(result, ix.meets(ix.nodeSubject(&ix.Inventory.Nodes[i]), c))
	}
	for object := range ix.candidates(c.Kind()) {
		if result == yes {
			break
		}
		if len(ix.Inventory.Webhooks) > 0 && inventory.Group(object.APIVersion) == admissionGroup {
			result = max(result, ix.someHook(object, func(hook *inventory.Webhook) truth { return ix.meets(subject{object: object, hook: hook}, c) }))
		} else if object.Kind != "Node" {
			result = max(result, ix.meets(subject{object: object}, c))
		}
	}
	return result
}

// candidates yields the objects of a kind, or all of them for none.
func (ix *index) candidates(kind string) iter.Seq[*inventory.Object] {
	if kind != "" {
		return slices.Values(ix.objectsOf(kind))
	}
	return func(yield func(*inventory.Object) bool) {
		for i := range ix.Inventory.Objects {
			if !yield(&ix.Inventory.Objects[i]) {
				return
			}
		}
	}
}

// absent is what it means that something was not found: little, unless the whole cluster was read.
func (ix *index) absent() truth {
	if ix.input == wholeCluster {
		return no
	}
	return unknown
}

func (ix *index) nodeSubject(node *inventory.Node) subject {
	ref := inventory.Ref{APIVersion: "v1", Kind: "Node", Name: node.Name}
	if object := ix.object(ref); object != nil {
		return subject{object: object, node: node}
	}
	return subject{object: &inventory.Object{Ref: ref}, node: node}
}

// evidence says the facts by which a subject meets a condition.
func (ix *index) evidence(s subject, c *catalog.Condition) (seen *phrase.Phrase) {
	switch {
	case c == nil || ix.meets(s, c) != yes:
		return nil
	case c.Fact != nil:
		return phrase.Of(phrase.Code("trait/"+c.Fact.Class), c.Fact.Value)
	}
	for _, part := range slices.Concat(c.All, c.Any) {
		seen = seen.Then(ix.evidence(s, &part))
	}
	return seen
}
