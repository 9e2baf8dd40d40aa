package fetch

import (
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gitHandler serves a repository of these files at /repo.
func gitHandler(t *testing.T, files fstest.MapFS) http.Handler {
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root+"/repo", files))
	var out []byte
	for _, line := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm one", "--exec-path"} {
		var err error
		out, err = exec.Command("git", append([]string{"-C", root + "/repo"}, strings.Fields(line)...)...).CombinedOutput()
		require.NoError(t, err, string(out))
	}
	return &cgi.Handler{
		Path: strings.TrimSpace(string(out)) + "/git-http-backend", Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
	}
}

func serve(t *testing.T, start func(http.Handler) *httptest.Server, handler http.Handler) *httptest.Server {
	server := start(handler)
	t.Cleanup(server.Close)
	if server.TLS != nil {
		authority := t.TempDir() + "/ca.pem"
		require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
		t.Setenv("GIT_SSL_CAINFO", authority)
	}
	return server
}

// refusing makes a client refuse the test's own servers, in place of link-local addresses.
func refusing(t *testing.T, refused string) *Client {
	c := New(t.TempDir(), nil)
	c.dialer.Control = func(_, address string, _ syscall.RawConn) error {
		if address == refused {
			return errors.New("it is refused")
		}
		return nil
	}
	return c
}

func TestGitFollowsARedirectOnlyWhereTheDialerMay(t *testing.T) {
	t.Setenv("no_proxy", "*")
	repository := gitHandler(t, fstest.MapFS{"a.yaml": {Data: []byte("a")}})
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		var requests atomic.Int64
		moved := serve(t, start, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			repository.ServeHTTP(w, r)
		}))
		named := serve(t, start, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, moved.URL+r.RequestURI, http.StatusMovedPermanently)
		}))
		_, err := refusing(t, moved.Listener.Addr().String()).Git(t.Context(), named.URL+"/repo", "")
		require.ErrorContains(t, err, "it is refused")
		assert.Zero(t, requests.Load())

		dir, err := New(t.TempDir(), nil).Git(t.Context(), named.URL+"/repo", "")
		require.NoError(t, err)
		assert.FileExists(t, dir+"/a.yaml")
	}
}

func TestGitStartsNoSSHForARefusedHost(t *testing.T) {
	t.Setenv("GIT_SSH_VARIANT", "ssh")
	t.Setenv("GIT_SSH_COMMAND", "echo ssh was started >&2; false")
	for _, address := range []string{"git@127.0.0.1:repo", "ssh://git@127.0.0.1:2222/repo"} {
		_, err := refusing(t, "127.0.0.1:0").Git(t.Context(), address, "")
		require.ErrorContains(t, err, "it is refused")
		_, err = New(t.TempDir(), nil).Git(t.Context(), address, "")
		require.ErrorContains(t, err, "ssh was started")
	}
}

func TestGitKeepsToTheUsersProxy(t *testing.T) {
	origin := serve(t, httptest.NewServer, http.NotFoundHandler())
	proxy := serve(t, httptest.NewServer, gitHandler(t, fstest.MapFS{"a.yaml": {Data: []byte("a")}}))
	for name, value := range map[string]string{"no_proxy": "", "GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "http.proxy", "GIT_CONFIG_VALUE_0": proxy.URL} {
		t.Setenv(name, value)
	}
	_, err := New(t.TempDir(), nil).Git(t.Context(), origin.URL+"/repo", "")
	assert.NoError(t, err)
}

func TestAGitRepositoryHasALimit(t *testing.T) {
	noise, many := make([]byte, 3<<20), fstest.MapFS{}
	_, _ = rand.Read(noise)
	for i := range 300 {
		many[fmt.Sprint(i)] = &fstest.MapFile{}
	}
	for name, files := range map[string]fstest.MapFS{
		"download": {"a": {Data: noise}}, "unpacked": {"a": {Data: make([]byte, 600<<10)}, "b": {Data: make([]byte, 600<<10)}}, "many files": many,
	} {
		c := New(t.TempDir(), nil)
		c.gitBytes = 1 << 20
		_, err := c.Git(t.Context(), serve(t, httptest.NewServer, gitHandler(t, files)).URL+"/repo", "")
		require.ErrorContains(t, err, "larger than 1 MiB", name)
		kept, _ := os.ReadDir(c.cache)
		assert.Empty(t, kept, name)
	}
}
