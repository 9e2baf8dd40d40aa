package collect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"headway/agent/describe"
	"headway/agent/helm"
	"headway/agent/inventory"
)

// The places where Helm stores releases.
var (
	secrets    = inventory.API{APIVersion: "v1", Kind: "Secret", Resource: "secrets", Namespaced: true}
	configMaps = inventory.API{APIVersion: "v1", Kind: "ConfigMap", Resource: "configmaps", Namespaced: true}
)

func storageQuery(storage inventory.API, namespace string) query {
	return query{api: storage, namespace: namespace, labels: helm.Selector, newBody: func() describe.Body {
		if storage == configMaps {
			return new(corev1.ConfigMap)
		}
		return new(corev1.Secret)
	}}
}

// unpacking bounds the bytes of the releases that are held unpacked. At most four share it, and
// one that is larger has it alone.
var unpacking = semaphore.NewWeighted(unpackingBytes)

const unpackingBytes = 8 << 20

var errReleaseMoved = errors.New("releases kept changing while they were read")

// releaseReader reads the revision of each Helm release that its next upgrade starts from.
type releaseReader struct {
	client    *client
	describer describe.Describer
	query     query
	earlier   records
	progress  *progress
}

type indexedRevision struct {
	helm.Revision
	record  *record
	created time.Time
}

// read starts again if Helm prunes or settles a revision before it is fetched, and keeps what it has.
func (r *releaseReader) read(ctx context.Context) (found records, err error) {
	for range maxFailures {
		if found, err = r.readOnce(ctx); !errors.Is(err, errReleaseMoved) {
			break
		}
		r.earlier = found
	}
	return found, err
}

func (r *releaseReader) readOnce(ctx context.Context) (records, error) {
	revisions, _, err := index(ctx, r.client, r.query, r.earlier, func(body describe.Body) (indexedRevision, bool) {
		meta := describe.Meta(body)
		revision, isRelease := helm.ParseRevision(meta.Name, meta.Labels)
		return indexedRevision{revision, r.earlier.currentOrUnread(meta), meta.CreationTimestamp.Time}, isRelease
	})
	if err != nil {
		return nil, err
	}
	found := records{}
	var changed []types.NamespacedName
	for _, name := range baseRevisions(revisions) {
		if known := revisions[name].record; known == r.earlier[name] {
			found[name] = known
		} else {
			changed = append(changed, name)
		}
	}

	r.progress.add(0, len(changed))
	batched := r.fetchBatches(ctx, changed, revisions)
	maps.Copy(found, batched)

	var lock sync.Mutex
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(maxInFlight)
	for _, name := range changed {
		if batched[name] != nil {
			continue
		}
		reads.Go(func() error {
			defer r.progress.add(1, 0)
			release, err := r.fetch(ctx, name, revisions[name])
			if err == nil {
				lock.Lock()
				defer lock.Unlock()
				found[name] = release
			}
			return err
		})
	}
	err = reads.Wait()
	noteFailures(found, revisions)
	return found, err
}

// noteFailures marks the releases whose newest revision failed. That is not the one that was read, if an earlier one is deployed.
func noteFailures(found records, revisions map[types.NamespacedName]indexedRevision) {
	newest := map[types.NamespacedName]indexedRevision{}
	for name, revision := range revisions {
		if release := (types.NamespacedName{Namespace: name.Namespace, Name: revision.Release}); revision.Number >= newest[release].Number {
			newest[release] = revision
		}
	}
	for name, r := range found {
		r.sign = nil
		if last := newest[types.NamespacedName{Namespace: name.Namespace, Name: r.source.Name}]; last.Status == "failed" {
			r.sign = inventory.Trouble{Symptom: inventory.SyncFailed, Since: last.created}
		}
	}
}

func baseRevisions(revisions map[types.NamespacedName]indexedRevision) (names []types.NamespacedName) {
	histories := map[types.NamespacedName][]helm.Revision{}
	for name, revision := range revisions {
		release := types.NamespacedName{Namespace: name.Namespace, Name: revision.Release}
		histories[release] = append(histories[release], revision.Revision)
	}
	for release, history := range histories {
		if base, installed := helm.Base(history); installed {
			names = append(names, types.NamespacedName{Namespace: release.Namespace, Name: base.Object})
		}
	}
	return names
}

func (r *releaseReader) fetch(ctx context.Context, name types.NamespacedName, revision indexedRevision) (*record, error) {
	found, err := list(ctx, r.client, r.query.only(name, revision.record.resourceVersion), func(body describe.Body) (describe.Body, bool) { return body, true })
	// Under a new resource version, the record would keep the old status for good.
	if body := found[name]; body != nil && describe.Meta(body).Labels["status"] == revision.Status {
		return r.recordOf(ctx, body, revision.Revision)
	}
	return nil, cmp.Or(err, errReleaseMoved)
}

func (r *releaseReader) recordOf(ctx context.Context, body describe.Body, revision helm.Revision) (*record, error) {
	meta, stored := describe.Meta(body), storedRelease(body)
	delete(meta.Labels, "owner") // It is "helm", not a team.
	source := &inventory.Source{
		Tool: inventory.ToolHelm, Kind: r.query.api.Kind, Namespace: meta.Namespace, Name: revision.Release,
		Revision: strconv.Itoa(revision.Number), Status: revision.Status, Tags: r.describer.Tags(meta),
	}
	fetched := &record{resourceVersion: meta.ResourceVersion, source: source}
	weight := min(max(helm.UnpackedSize(stored), unpackingBytes/4), unpackingBytes)
	if err := unpacking.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer unpacking.Release(weight)
	if err := unpack(stored, source); err != nil {
		fetched.problem = "revision " + source.Revision + " could not be read: " + err.Error()
	}
	return fetched, nil
}

func storedRelease(body describe.Body) []byte {
	if configMap, is := body.(*corev1.ConfigMap); is {
		return []byte(configMap.Data[helm.DataKey])
	}
	return body.(*corev1.Secret).Data[helm.DataKey]
}

func unpack(stored []byte, into *inventory.Source) error {
	release, err := helm.Decode(stored)
	if err != nil {
		return err
	}
	chart := release.Chart.Metadata
	into.Chart, into.ChartVersion, into.AppVersion, into.KubeVersion = chart.Name, chart.Version, chart.AppVersion, chart.KubeVersion
	if release.Namespace != into.Namespace {
		into.TargetNamespace = release.Namespace
	}
	into.Objects, err = release.Objects()
	return err
}
