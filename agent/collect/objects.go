package collect

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"headway/agent/describe"
	"headway/agent/inventory"
	"headway/agent/vitals"
)

// record is what one version of a stored object adds to the inventory.
type record struct {
	resourceVersion string
	description     *describe.Description
	source          *inventory.Source
	image           *inventory.Image
	// repository names the Flux object that holds the source's URL; url is what such an object holds.
	repository *repositoryRef
	url        string
	// problem says why a Helm release could not be read whole.
	problem string
	sign    vitals.Sign
}

// records holds one resource's objects. It is kept until the next run.
type records map[types.NamespacedName]*record

func (r records) sortedNames() []types.NamespacedName {
	return slices.SortedFunc(maps.Keys(r), compareNames)
}

// current returns the record of an object, unless the object has changed since.
func (r records) current(meta *metav1.ObjectMeta) *record {
	known := r[nameOf(meta)]
	if known == nil || known.resourceVersion != meta.ResourceVersion || meta.ResourceVersion == "" {
		return nil
	}
	return known
}

// currentOrUnread stands in for a changed object with a record of its new version alone.
func (r records) currentOrUnread(meta *metav1.ObjectMeta) *record {
	if known := r.current(meta); known != nil {
		return known
	}
	return &record{resourceVersion: meta.ResourceVersion}
}

func (r records) newestVersion() (newest string) {
	for _, known := range r {
		if newest == "" || isOlder(newest, known.resourceVersion) {
			newest = known.resourceVersion
		}
	}
	return newest
}

// resourceReader reads the objects of one resource.
type resourceReader struct {
	client    *client
	describer describe.Describer
	query     query
	derived   func(*metav1.ObjectMeta) bool
	earlier   records
	// skipped, if set, is shown the metadata of each object that is left out as derived.
	skipped func(*metav1.ObjectMeta)
	// takesSigns is set where health is read, and readsDerived where that needs the derived objects' signs.
	takesSigns, readsDerived bool
}

// read lists the objects whole, unless most of them are expected to be derived or unchanged.
func (r *resourceReader) read(ctx context.Context) (records, error) {
	if (r.derived == nil || r.readsDerived) && r.earlier == nil {
		return listWhole(ctx, r.client, r.query, func(body describe.Body) (*record, bool) {
			r.noteSkipped(body)
			return r.keep(body)
		})
	}
	if r.query.accept() == acceptMetadata {
		found, _, err := index(ctx, r.client, r.query, r.earlier, r.keep)
		return found, err
	}
	found, total, err := index(ctx, r.client, r.query, r.earlier, func(body describe.Body) (*record, bool) {
		if r.noteSkipped(body) && !r.readsDerived {
			return nil, false
		}
		return r.earlier.currentOrUnread(describe.Meta(body)), true
	})
	if err != nil {
		return nil, err
	}
	var changed []types.NamespacedName
	for name, known := range found {
		if known != r.earlier[name] {
			changed = append(changed, name)
		}
	}
	// One object by name costs the API server as much as ten in a list.
	if len(changed) > max(1, total/10) {
		return listWhole(ctx, r.client, r.query, r.keep)
	}
	if err := r.readEach(ctx, changed, found); err != nil {
		return nil, err
	}
	return found, nil
}

func (r *resourceReader) readEach(ctx context.Context, names []types.NamespacedName, into records) error {
	var lock sync.Mutex
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(maxInFlight)
	for _, name := range names {
		reads.Go(func() error {
			lock.Lock()
			q := r.query.only(name, into[name].resourceVersion)
			delete(into, name)
			lock.Unlock()
			found, err := list(ctx, r.client, q, r.keep)
			lock.Lock()
			defer lock.Unlock()
			maps.Copy(into, found)
			return err
		})
	}
	return reads.Wait()
}

func (r *resourceReader) skips(body describe.Body) bool {
	meta := describe.Meta(body)
	return r.derived != nil && r.derived(meta) && !writtenAtAnotherVersion(meta, r.query.api.APIVersion)
}

// noteSkipped is skips for a list's first sight of an object.
func (r *resourceReader) noteSkipped(body describe.Body) bool {
	skips := r.skips(body)
	if skips && r.skipped != nil {
		r.skipped(describe.Meta(body))
	}
	return skips
}

func (r *resourceReader) keep(body describe.Body) (*record, bool) {
	meta, skips := describe.Meta(body), r.skips(body)
	if skips && !r.readsDerived {
		return nil, false
	}
	if known := r.earlier.current(meta); known != nil {
		return known, true
	}
	kept := &record{resourceVersion: meta.ResourceVersion}
	ref := inventory.Ref{APIVersion: r.query.api.APIVersion, Kind: r.query.api.Kind, Namespace: meta.Namespace, Name: meta.Name}
	if r.takesSigns {
		kept.sign = vitals.Of(ref, body)
	}
	if skips || isOldRevision(body) && !writtenAtAnotherVersion(meta, r.query.api.APIVersion) {
		return kept, true
	}
	kept.description = r.describer.Describe(ref, body)
	if tool, ok := body.(toolRecord); ok {
		tool.addTo(kept)
	}
	if source := kept.source; source != nil {
		source.Kind, source.Namespace, source.Name, source.Tags = ref.Kind, ref.Namespace, ref.Name, kept.description.Object.Tags
	}
	return kept, true
}

// toolRecord is an object in which a tool says what it sends, from where, or what an image contains.
type toolRecord interface {
	addTo(*record)
}

// isOldRevision spots the ReplicaSets that a controller such as Argo Rollouts keeps as history.
func isOldRevision(body describe.Body) bool {
	set, ok := body.(*appsv1.ReplicaSet)
	return ok && metav1.GetControllerOfNoCopy(set) != nil && set.Spec.Replicas != nil && *set.Spec.Replicas == 0
}
