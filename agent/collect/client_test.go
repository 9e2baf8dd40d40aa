package collect

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

// TestMain names the proxy, since net/http reads the environment only once.
func TestMain(m *testing.M) {
	if err := os.Setenv("HTTPS_PROXY", "http://proxy.test"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestAPodReachesItsOwnClusterPastTheProxy(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "cluster.test")
	for host, want := range map[string]*url.URL{"cluster.test": nil, "other.test": {Scheme: "http", Host: "proxy.test"}} {
		var made *http.Transport
		_, err := newClient(&rest.Config{Host: "https://" + host, WrapTransport: func(inner http.RoundTripper) http.RoundTripper {
			made = inner.(*http.Transport)
			return inner
		}})
		require.NoError(t, err)
		proxy, err := made.Proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: host}})
		require.NoError(t, err)
		assert.Equal(t, want, proxy, host)
	}
}

func TestTheLoginFollowsNoRedirectToAnotherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	proxy := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer proxy.Close()
	collector, err := New(&rest.Config{Host: proxy.URL, BearerToken: "token"}, Options{})
	require.NoError(t, err)
	_, err = collector.Collect(t.Context())
	assert.ErrorContains(t, err, "302 Found")
}

func TestRefusedListsShareAConnection(t *testing.T) {
	var callers sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		callers.Store(r.RemoteAddr, true)
		http.Error(w, "forbidden", http.StatusForbidden)
	}))
	defer server.Close()
	c, err := newClient(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	for range 5 {
		_, err := c.page(t.Context(), request{path: "/api/v1/pods"}, nil)
		require.True(t, hasStatus(err, http.StatusForbidden))
	}
	assert.Len(t, maps.Collect(callers.Range), 1)
}

// A load balancer would give each further connection to any API server.
func TestARunUsesOneConnection(t *testing.T) {
	var callers, paths sync.Map
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		callers.Store(r.RemoteAddr, true)
		paths.Store(r.URL.Path, true)
		_, _ = io.WriteString(w, `{"gitVersion": "v1.34.0", "kind": "List", "groups": [{"versions": [{"groupVersion": "apps/v1"}]}],
			"resources": [{"name": "pods", "kind": "Pod", "namespaced": true, "verbs": ["create", "list"]}]}`)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	collector, err := New(&rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{Insecure: true}}, Options{})
	require.NoError(t, err)
	_, err = collector.Collect(t.Context())
	require.NoError(t, err)
	for _, path := range []string{"/version", "/metrics", "/api/v1/namespaces", "/api/v1/pods"} {
		assert.Contains(t, maps.Collect(paths.Range), path)
	}
	assert.Len(t, maps.Collect(callers.Range), 1)
}
