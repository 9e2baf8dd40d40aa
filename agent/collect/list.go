package collect

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"headway/agent/describe"
	"headway/agent/inventory"
)

const (
	pageSize = 500

	acceptJSON     = "application/json"
	acceptProtobuf = "application/vnd.kubernetes.protobuf," + acceptJSON
	asMetadata     = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,"
	acceptMetadata = "application/vnd.kubernetes.protobuf" + asMetadata + acceptJSON + asMetadata + acceptJSON
)

// query is a list request. Headway needs no other verb: with "get" on every resource it could
// also reach into pods and nodes.
type query struct {
	api            inventory.API
	namespace      string
	labels, fields string
	// newBody returns what an item is decoded into, which decides the encoding to ask for.
	newBody func() describe.Body
	// cached reads from the API server's watch cache, at a fraction of the cost of reading etcd.
	// The cache answers in one page, whatever the limit.
	cached bool
	// seen is a resource version that the resource is known to have reached. A cache that is
	// behind it, as that of another API server can be, is not believed.
	seen     string
	pageSize int
}

var errCacheBehind = errors.New("the watch cache is behind")

// isOlder is false for resource versions that have no order, as an aggregated API's may.
func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}

func newMetadata() describe.Body { return new(metav1.PartialObjectMetadata) }

// only returns the query for one of the objects. It may be answered from the cache only if a
// version was seen to hold that to.
func (q query) only(name types.NamespacedName, seen string) query {
	q.namespace, q.labels, q.cached, q.seen = name.Namespace, "", seen != "", seen
	q.fields = fields.OneTermEqualSelector("metadata.name", name.Name).String()
	return q
}

func (q query) limit() int { return cmp.Or(q.pageSize, pageSize) }

func (q query) accept() string {
	switch q.newBody().(type) {
	case *metav1.PartialObjectMetadata, *outline:
		return acceptMetadata
	case generated:
		return acceptProtobuf
	}
	return acceptJSON
}

func (q query) request(limit int, token string) request {
	// A read ignores dryRun, but the request counters record it. That tells Headway's calls from others'.
	params := url.Values{"dryRun": {metav1.DryRunAll}}
	set := func(name, value string) {
		if value != "" {
			params.Set(name, value)
		}
	}
	set("labelSelector", q.labels)
	set("fieldSelector", q.fields)
	set("continue", token)
	if limit > 0 {
		set("limit", strconv.Itoa(limit))
	}
	if q.cached && token == "" {
		set("resourceVersion", "0")
	}
	prefix := apiPath(q.api.APIVersion)
	if q.namespace != "" {
		prefix = path.Join(prefix, "namespaces", q.namespace)
	}
	return request{path: path.Join(prefix, q.api.Resource), query: params, accept: q.accept()}
}

func apiPath(apiVersion string) string {
	if inventory.Group(apiVersion) == "" {
		return "/api/" + apiVersion
	}
	return "/apis/" + apiVersion
}

// list returns what keep makes of each object that a query finds, unless keep declines it. It
// returns all of them or an error: a list whose continue token expires starts again, in the end
// as a single page, and one from a cache that is behind starts again from etcd.
func list[T any](ctx context.Context, c *client, q query, keep func(describe.Body) (T, bool)) (found map[types.NamespacedName]T, err error) {
	for _, limit := range []int{q.limit(), q.limit(), 0} {
		found = map[types.NamespacedName]T{}
		err = c.pages(ctx, q, limit, func(encoded item) error {
			body := q.newBody()
			if err := encoded.decode(body); err != nil {
				return err
			}
			if kept, wanted := keep(body); wanted {
				found[nameOf(describe.Meta(body))] = kept
			}
			return nil
		})
		if errors.Is(err, errCacheBehind) {
			q.cached = false
		} else if !hasStatus(err, http.StatusGone) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (c *client) page(ctx context.Context, req request, visit func(item) error) (page metav1.ListMeta, err error) {
	err = c.get(ctx, req, func(body answer) (err error) {
		page, err = readPage(body, visit)
		return err
	})
	return page, err
}

func (c *client) pages(ctx context.Context, q query, limit int, visit func(item) error) error {
	for token := ""; ; {
		page, err := c.page(ctx, q.request(limit, token), visit)
		if err == nil && q.cached && isOlder(page.ResourceVersion, q.seen) {
			return errCacheBehind
		}
		if token = page.Continue; err != nil || token == "" {
			return err
		}
	}
}

// one returns a core object by name, or nil if there is none.
func one[T any, Pointer interface {
	*T
	describe.Body
}](ctx context.Context, c *client, resource string, name types.NamespacedName, seen string) (Pointer, error) {
	q := query{api: inventory.API{APIVersion: "v1", Resource: resource}, newBody: func() describe.Body { return Pointer(new(T)) }}
	found, err := list(ctx, c, q.only(name, seen), func(body describe.Body) (Pointer, bool) { return body.(Pointer), true })
	return found[name], err
}

func nameOf(meta *metav1.ObjectMeta) types.NamespacedName {
	return types.NamespacedName{Namespace: meta.Namespace, Name: meta.Name}
}

func compareNames(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
