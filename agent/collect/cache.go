package collect

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"headway/agent/describe"
)

// absentName is that of no namespace and of no object, so a list of it costs next to nothing.
const absentName = "headway-freshness-check"

// index is list for the metadata alone, from the watch cache. Of objects that need more than that, it has only outlines.
// It also counts what keep declines.
func index[T any](ctx context.Context, c *client, q query, earlier records, keep func(describe.Body) (T, bool)) (found map[types.NamespacedName]T, total int, err error) {
	if q.cached, q.seen = earlier != nil, earlier.newestVersion(); q.accept() != acceptMetadata {
		q.newBody = newOutline
	}
	// A first run may be the gate right after a write, which the cache can lag behind.
	// Lists that do not span namespaces are short, and are left to etcd.
	if earlier == nil && q.api.Namespaced && q.namespace == "" {
		q.seen = c.head(ctx, q.ofNothing()).ResourceVersion
		q.cached = c.cacheHasReached(ctx, q)
	}
	found, err = list(ctx, c, q, func(body describe.Body) (T, bool) {
		total++
		return keep(body)
	})
	return found, total, err
}

// listWhole is list for objects that cost the API server much to decode, as it does for each page that it
// reads from etcd. Several pages of them come from the watch cache instead, if that is current.
func listWhole[T any](ctx context.Context, c *client, q query, keep func(describe.Body) (T, bool)) (map[types.NamespacedName]T, error) {
	if q.namespace != "" || q.accept() == acceptMetadata {
		return list(ctx, c, q, keep)
	}
	// Only a list without selectors says how many objects remain.
	stored := c.head(ctx, query{api: q.api, newBody: newMetadata})
	if more := stored.RemainingItemCount; more != nil && int(*more) >= q.limit() && int(*more) < q.maxAtOnce() {
		cached := q
		if cached.cached, cached.seen = true, stored.ResourceVersion; c.cacheHasReached(ctx, cached) {
			// Pages may get through where one long answer does not.
			if found, err := list(ctx, c, cached, keep); err == nil {
				return found, nil
			}
		}
	}
	return list(ctx, c, q, keep)
}

// maxAtOnce bounds the whole objects that the API server is asked to encode in one answer. It takes twice
// their size in memory for pods, but over ten times for CRDs, of which kubectl too asks for no more than 500.
func (q query) maxAtOnce() int {
	if q.pageSize != 0 {
		return 5 * q.pageSize
	}
	return 32 * pageSize
}

// cacheHasReached reports whether a resource's cache is at the version that the query has seen, or beyond.
func (c *client) cacheHasReached(ctx context.Context, q query) bool {
	probe := q.ofNothing()
	probe.cached = true
	order, err := resourceversion.CompareResourceVersion(c.head(ctx, probe).ResourceVersion, q.seen)
	return err == nil && order >= 0
}

func (q query) ofNothing() query {
	q.newBody = newMetadata
	if !q.api.Namespaced {
		return q.only(types.NamespacedName{Name: absentName}, "")
	}
	q.namespace = absentName
	return q
}

// head returns the metadata of a query's list, which is empty if it fails.
func (c *client) head(ctx context.Context, q query) metav1.ListMeta {
	page, _ := c.page(ctx, q.request(1, ""), func(item) error { return nil })
	return page
}
