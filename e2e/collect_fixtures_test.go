package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/e2e/lab"
)

func collectorFor(t *testing.T, config *rest.Config, options collect.Options) *collect.Collector {
	t.Helper()
	collector, err := collect.New(config, options)
	require.NoError(t, err)
	return collector
}

func collectWith(t *testing.T, collector *collect.Collector) *inventory.Inventory {
	t.Helper()
	snapshot, err := collector.Collect(t.Context())
	require.NoError(t, err)
	return snapshot.Inventory
}

func collectFrom(t *testing.T, config *rest.Config, options collect.Options) *inventory.Inventory {
	t.Helper()
	return collectWith(t, collectorFor(t, config, options))
}

func signedInWith(c *lab.Cluster, token string) *rest.Config {
	config := rest.CopyConfig(c.Config)
	config.BearerToken = token
	return config
}

func collectedNames(inv *inventory.Inventory, kind, namespace string) (names []string) {
	for _, object := range inv.Objects {
		if object.Kind == kind && object.Namespace == namespace {
			names = append(names, object.Name)
		}
	}
	return names
}

func collectedSource(t *testing.T, inv *inventory.Inventory, namespace, name string) inventory.Source {
	t.Helper()
	i := slices.IndexFunc(inv.Sources, func(s inventory.Source) bool { return s.Namespace == namespace && s.Name == name })
	require.GreaterOrEqual(t, i, 0, "no source %s/%s", namespace, name)
	return inv.Sources[i]
}

// apiTap stands before a real API server. It notes each request, and lets a test answer some itself.
type apiTap struct {
	config   *rest.Config
	lock     sync.Mutex
	requests []*url.URL
}

func tapAPI(t *testing.T, c *lab.Cluster, answer func(http.ResponseWriter, *http.Request) bool) *apiTap {
	t.Helper()
	target, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(c.Config)
	require.NoError(t, err)
	tap := &apiTap{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tap.lock.Lock()
		tap.requests = append(tap.requests, r.URL)
		answered := answer != nil && answer(w, r)
		tap.lock.Unlock()
		if !answered {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	tap.config = &rest.Config{Host: server.URL}
	return tap
}

// fetched returns the objects of a resource that were asked for by name since the last call.
func (tap *apiTap) fetched(resource string) (names []string) {
	tap.lock.Lock()
	defer tap.lock.Unlock()
	for _, request := range tap.requests {
		if name, byName := strings.CutPrefix(request.Query().Get("fieldSelector"), "metadata.name="); byName && strings.HasSuffix(request.Path, "/"+resource) {
			names = append(names, name)
		}
	}
	tap.requests = nil
	return names
}

// storedRevision is a Secret as Helm stores it, for histories that are slow to bring about for real.
func storedRevision(t *testing.T, namespace, release string, revision int, status string) string {
	t.Helper()
	payload, err := json.Marshal(map[string]any{
		"name": release, "namespace": namespace, "version": revision, "info": map[string]string{"status": status},
		"manifest": fmt.Sprintf("---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: of-revision-%d\n", revision),
	})
	require.NoError(t, err)
	return revisionSecret(namespace, release, revision, status, base64.StdEncoding.EncodeToString(payload))
}

func revisionSecret(namespace, release string, revision int, status, stored string) string {
	return fmt.Sprintf(`---
{"apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1", "stringData": {"release": %[5]q},
 "metadata": {"namespace": %[1]q, "name": "sh.helm.release.v1.%[2]s.v%[3]d",
  "labels": {"owner": "helm", "name": %[2]q, "version": "%[3]d", "status": %[4]q}}}
`, namespace, release, revision, status, stored)
}

func openCRD(group, kind, plural string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, group, kind, plural)
}

func installCRDs(t *testing.T, c *lab.Cluster, manifest string) {
	t.Helper()
	c.Apply(t, manifest)
	c.AwaitCRDs(t)
}

func plainDeployment(namespace, name, image string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {containers: [{name: main, image: %[3]q}]}
`, namespace, name, image)
}

// createIn creates a namespace, and in it the objects that name none.
func createIn(t *testing.T, c *lab.Cluster, namespace, manifest string) {
	t.Helper()
	c.Kubectl(t, "create", "--validate=false", "-n", namespace, "-f", "-").
		With("apiVersion: v1\nkind: Namespace\nmetadata: {name: " + namespace + "}\n---\n" + manifest).Must(t)
}
