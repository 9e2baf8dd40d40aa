package collect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"headway/agent/describe"
	"headway/agent/helm"
)

const (
	// A batch makes the API server look at every Secret's labels, which pays only for many releases.
	minBatch, maxBatch = 20, 50
	// batchesInFlight bounds the releases that the API server holds encoded. Each can take a megabyte.
	batchesInFlight = 3
)

var errNoCache = errors.New("the list did not come from the watch cache")

// fetchBatches reads many of the wanted revisions in few requests to the watch cache. It takes only what is
// at the very version that the index has. All else, whatever the cause, is left to be fetched by name.
func (r *releaseReader) fetchBatches(ctx context.Context, wanted []types.NamespacedName, revisions map[types.NamespacedName]indexedRevision) records {
	versions := map[types.NamespacedName]string{}
	for _, name := range wanted {
		versions[name] = revisions[name].record.resourceVersion
	}
	var lock sync.Mutex
	found := records{}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(batchesInFlight)
	take := func(encoded item) error {
		body := r.query.newBody()
		if err := encoded.decode(body); err != nil {
			return err
		}
		name := nameOf(describe.Meta(body))
		if version := versions[name]; version == "" || version != describe.Meta(body).ResourceVersion {
			return nil
		}
		release, err := r.recordOf(ctx, body, revisions[name].Revision)
		lock.Lock()
		defer lock.Unlock()
		if err == nil && found[name] == nil {
			found[name] = release
			r.progress.add(1, 0)
		}
		return err
	}
	for _, releases := range batches(wanted, revisions) {
		reads.Go(func() error {
			q := r.query
			q.cached, q.labels = true, fmt.Sprintf("%s,status=%s,name in (%s)", q.labels, helm.Deployed, strings.Join(releases, ","))
			// Only etcd heeds the limit. It would read every Secret for each batch.
			page, err := r.client.page(ctx, q.request(1, ""), take)
			if page.Continue != "" {
				return errNoCache
			}
			return err
		})
	}
	_ = reads.Wait()
	return found
}

// batches groups the names of releases whose deployed revisions, in all namespaces, are all wanted.
// So selecting by those labels reads no other revision.
func batches(wanted []types.NamespacedName, revisions map[types.NamespacedName]indexedRevision) (all [][]string) {
	deployed, needed := map[string]int{}, map[string]int{}
	for _, revision := range revisions {
		if revision.Status == helm.Deployed {
			deployed[revision.Release]++
		}
	}
	for _, name := range wanted {
		if revision := revisions[name]; revision.Status == helm.Deployed {
			needed[revision.Release]++
		}
	}
	var batch []string
	size := 0
	flush := func() {
		if size >= minBatch {
			all = append(all, batch)
		}
		batch, size = nil, 0
	}
	for _, release := range slices.Sorted(maps.Keys(needed)) {
		count := needed[release]
		if count != deployed[release] || count > maxBatch {
			continue
		}
		if size+count > maxBatch {
			flush()
		}
		batch, size = append(batch, release), size+count
	}
	flush()
	return all
}
