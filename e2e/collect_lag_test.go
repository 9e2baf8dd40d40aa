package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/e2e/lab"
)

func collectsPastStaleCache(t *testing.T, c *lab.Cluster) {
	createIn(t, c, "lagging", storedRevision(t, "lagging", "fresh", 1, "deployed")+
		"---\n{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: main, image: 'bare:1'}]}}")
	want := collectFrom(t, c.Config, collect.Options{Namespace: "lagging"})
	assert.Equal(t, []string{"bare"}, collectedNames(want, "Pod", "lagging"))
	assert.Len(t, want.Sources, 1)

	tap := tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		cached := r.URL.Query().Get("resourceVersion") == "0"
		if cached {
			fmt.Fprint(w, `{"metadata": {"resourceVersion": "1"}, "items": []}`)
		}
		return cached
	})
	collector := collectorFor(t, tap.config, collect.Options{Namespace: "lagging"})
	assert.Equal(t, want, collectWith(t, collector), "the first run")
	assert.Equal(t, want, collectWith(t, collector), "a later run")
}

func collectsUndiscovered(t *testing.T, c *lab.Cluster) {
	installCRDs(t, c, openCRD("late.example.com", "Straggler", "stragglers"))
	// This one is never established, since its kind is taken.
	c.Apply(t, openCRD("late.example.com", "Straggler", "clashes"))
	c.Kubectl(t, "create", "--raw", "/apis/late.example.com/v1/namespaces/default/stragglers", "-f", "-").
		With(`{"apiVersion": "late.example.com/v1", "kind": "Straggler", "metadata": {"name": "one"}}`).Must(t)

	var groups atomic.Value
	groups.Store(strings.ReplaceAll(c.Kubectl(t, "get", "--raw", "/apis").Must(t), "late.example.com", "gone.example.com"))
	collector := collectorFor(t, tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/apis" {
			fmt.Fprint(w, groups.Load())
		}
		return r.URL.Path == "/apis"
	}).config, collect.Options{})
	inv := collectWith(t, collector)
	assert.Empty(t, inv.Unread)
	assert.Equal(t, []string{"one"}, collectedNames(inv, "Straggler", "default"))
	assert.Contains(t, inv.APIs, inventory.API{APIVersion: "late.example.com/v1", Kind: "Straggler", Resource: "stragglers", Namespaced: true, Preferred: true})

	groups.Store("{}")
	_, err := collector.Collect(t.Context())
	assert.ErrorContains(t, err, "does not answer like a Kubernetes API server")
}

func collectsPastLongStaleCache(t *testing.T, c *lab.Cluster) {
	// They take more than one page, so they are asked of the cache whole.
	installCRDs(t, c, openCRD("aquasecurity.github.io", "SbomReport", "sbomreports"))
	var reports strings.Builder
	for i := range 21 {
		fmt.Fprintf(&reports, "---\n{apiVersion: aquasecurity.github.io/v1, kind: SbomReport, metadata: {name: report-%d}}\n", i)
	}
	createIn(t, c, "long", reports.String())
	want := collectFrom(t, c.Config, collect.Options{})
	assert.Len(t, collectedNames(want, "SbomReport", "long"), 21)
	var items []string
	for i := range 501 {
		items = append(items, fmt.Sprintf(`{"metadata": {"name": "old-%d", "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "controller": true}]}}`, i))
	}
	// The second stands for two API servers, of which the current one answers the check.
	for name, isStale := range map[string]func(string) bool{
		"one server":  func(string) bool { return true },
		"two servers": func(path string) bool { return !strings.Contains(path, "/namespaces/") },
	} {
		tap := tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
			cached := r.URL.Query().Get("resourceVersion") == "0"
			if cached && isStale(r.URL.Path) {
				fmt.Fprintf(w, `{"metadata": {"resourceVersion": "1"}, "items": [%s]}`, strings.Join(items, ","))
				return true
			}
			if cached {
				r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "resourceVersion=0", "", 1)
			}
			return false
		})
		assert.Equal(t, want, collectFrom(t, tap.config, collect.Options{}), name)
	}

	for _, cacheFails := range []bool{false, true} {
		paged := false
		tap := tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
			params, isReports := r.URL.Query(), strings.HasSuffix(r.URL.Path, "/v1/sbomreports")
			paged = paged || isReports && params.Has("continue")
			if params.Get("resourceVersion") != "0" {
				return false
			}
			if cacheFails && isReports {
				w.WriteHeader(http.StatusGatewayTimeout)
				return true
			}
			// This is a current cache's answer. The lab's etcd leaves an idle cache behind.
			params.Del("resourceVersion")
			params.Del("limit")
			r.URL.RawQuery = params.Encode()
			return false
		})
		assert.Equal(t, want, collectFrom(t, tap.config, collect.Options{}))
		assert.Equal(t, cacheFails, paged)
	}
}

func collectsReleasesInBatches(t *testing.T, c *lab.Cluster) {
	const releases = 24
	var secrets strings.Builder
	for i := range releases {
		secrets.WriteString(storedRevision(t, "batches", fmt.Sprint("app-", i), 1, "deployed"))
	}
	createIn(t, c, "batches", secrets.String()+storedRevision(t, "batches", "app-0", 2, "deployed")+storedRevision(t, "batches", "app-1", 2, "failed"))
	stale := c.Kubectl(t, "get", "--raw", "/api/v1/namespaces/batches/secrets").Must(t)
	c.Apply(t, revisionSecret("batches", "app-2", 1, "deployed", "overwritten"))
	options := collect.Options{Namespace: "batches"}
	want := collectFrom(t, c.Config, options)
	require.Len(t, want.Sources, releases)
	require.Len(t, want.Unread, 1)

	for name, server := range map[string]struct {
		answer func(http.ResponseWriter, *http.Request) bool
		byName int
	}{
		// app-0 has two deployed revisions, of which only one may be read.
		"a current cache": {func(http.ResponseWriter, *http.Request) bool { return false }, 1},
		"a stale cache":   {func(w http.ResponseWriter, _ *http.Request) bool { fmt.Fprint(w, stale); return true }, 1},
		"no cache": {func(_ http.ResponseWriter, r *http.Request) bool {
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "resourceVersion=0", "", 1)
			return false
		}, releases - 1},
		"a refusal": {func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadRequest); return true }, releases},
	} {
		tap := tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
			return strings.Contains(r.URL.Query().Get("labelSelector"), "name in") && server.answer(w, r)
		})
		assert.Equal(t, want, collectFrom(t, tap.config, options), name)
		assert.Len(t, tap.fetched("secrets"), server.byName, name)
	}
	c.Kubectl(t, "delete", "--raw", "/api/v1/namespaces/batches/secrets").Must(t)
}

// listingOnly answers /apis as servers before 1.27 do, with these versions alone.
func listingOnly(w http.ResponseWriter, r *http.Request, apiVersions ...string) bool {
	if r.URL.Path != "/apis" {
		return false
	}
	var groups []string
	for _, apiVersion := range apiVersions {
		groups = append(groups, fmt.Sprintf(`{"versions": [{"groupVersion": %q}]}`, apiVersion))
	}
	fmt.Fprintf(w, `{"groups": [%s]}`, strings.Join(groups, ","))
	return true
}

func collectsJustAfterAStart(t *testing.T, c *lab.Cluster) {
	want := collectFrom(t, c.Config, collect.Options{})
	got := collectFrom(t, tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		return listingOnly(w, r, "apiregistration.k8s.io/v1", "autoscaling/v1")
	}).config, collect.Options{})
	assert.Equal(t, want, got)
}

func collectsBehindAFaultyProxy(t *testing.T, c *lab.Cluster) {
	for path, want := range map[string]string{
		"/apis/batch/v1":          "batch/v1 could not be discovered: ",
		"/apis/batch/v1/cronjobs": "cronjobs.batch could not be listed: ",
	} {
		for status, cause := range map[int]string{
			http.StatusNotFound: "the API server answered 404 Not Found",
			http.StatusOK:       "the API server's answer was cut short or could not be decoded",
		} {
			inv := collectFrom(t, tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == path {
					w.WriteHeader(status)
					fmt.Fprint(w, "{}")
				}
				return r.URL.Path == path || listingOnly(w, r, "batch/v1")
			}).config, collect.Options{})
			require.Len(t, inv.Unread, 1, "%d at %s", status, path)
			assert.Equal(t, want+cause, inv.Unread[0].Message)
		}
	}
}
