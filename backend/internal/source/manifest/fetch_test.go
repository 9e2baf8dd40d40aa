package manifest

import (
	"crypto/sha256"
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
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
	"headway/backend/imagetest"
	"headway/backend/internal/source/fetch"
)

func fetching(cache string) *Scanner {
	scanner := scannerFor(25)
	scanner.Fetch = fetch.New(cache, authn.NewMultiKeychain())
	return scanner
}

func webAt(t *testing.T, version string) string {
	return packaged(t, map[string]string{
		"Chart.yaml":       "apiVersion: v2\nname: web\nkubeVersion: <1.40\nversion: " + version,
		"templates/d.yaml": fmt.Sprintf(deploymentOf, "{{ .Release.Name }}", "{{ .Values.image }}:{{ .Chart.Version }}"),
	})
}

func helmReleaseOf(name, chart string) string {
	return object(fluxHelm+"/v2", "HelmRelease", name, "spec: {"+chart+", values: {image: "+name+"}}")
}

func TestChartsAreFetchedAndKept(t *testing.T) {
	served := map[string]string{"/charts/web-1.0.0.tgz": webAt(t, "1.0.0"), "/web-1.2.0.tgz": webAt(t, "1.2.0")}
	served["/charts/index.yaml"] = fmt.Sprintf(`entries:
  web:
  - {version: 2.0.0, urls: [web-1.0.0.tgz], digest: "00"}
  - {version: 1.2.0, urls: [/web-1.2.0.tgz], digest: %x}
  - {version: 1.0.0, urls: [web-1.0.0.tgz]}`, sha256.Sum256([]byte(served["/web-1.2.0.tgz"])))
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, served[r.URL.Path])
	}))
	defer server.Close()
	chart, err := mutate.AppendLayers(empty.Image, static.NewLayer([]byte(webAt(t, "3.1.0+b")), "application/vnd.cncf.helm.chart.content.v1.tar+gzip"))
	require.NoError(t, err)
	registry, _, _ := strings.Cut(imagetest.NewRegistry(t).Push(t, "charts/web:3.1.0_b", chart).Name, "/web:")

	t.Chdir(t.TempDir())
	cache := t.TempDir()
	from := func(version string) string {
		return "chart: {spec: {chart: web, version: " + version + ", sourceRef: {kind: HelmRepository, name: http}}}"
	}
	result := scanWith(t, fetching(cache), map[string]string{
		"sources.yaml": object(fluxSource+"/v1", "HelmRepository", "http", "spec: {url: '"+server.URL+"/charts/'}") +
			object(fluxSource+"/v1", "OCIRepository", "oci", "spec: {url: 'oci://"+registry+"/web', ref: {semver: 3.x}}"),
		"exact.yaml": helmReleaseOf("exact", from("v1.0.0")), "range.yaml": helmReleaseOf("range", from("1.x")),
		"oci.yaml":  helmReleaseOf("oci", "chartRef: {kind: OCIRepository, name: oci}"),
		"argo.yaml": applicationOf("argo", "source: {repoURL: '"+registry+"', chart: web, targetRevision: 3.1.0+b, helm: {values: 'image: argo'}}"),
		"gone.yaml": helmReleaseOf("gone", from("9.0.0")), "forged.yaml": helmReleaseOf("forged", from("2.0.0")),
		"wrap/Chart.yaml":  "apiVersion: v2\nname: wrap\nversion: 1.0.0\ndependencies:\n- {name: web, version: 1.x, repository: '" + server.URL + "/charts'}",
		"wrap/Chart.lock":  "dependencies: [{name: web, version: 1.0.0}]",
		"wrap/values.yaml": "web: {image: wrap}",
	}, ".")
	assert.ElementsMatch(t, []string{
		"exact.yaml:1 exact exact:1.0.0", "range.yaml:1 range range:1.2.0", "oci.yaml:1 oci oci:3.1.0+b", "argo.yaml:1 argo argo:3.1.0+b", "wrap/Chart.yaml:5 release-name wrap:1.0.0",
		"gone.yaml:1 unrendered: the chart web cannot be rendered: it cannot be fetched: its repository has no version 9.0.0",
		"forged.yaml:1 unrendered: the chart web cannot be rendered: it cannot be fetched: it does not have the digest that its repository's index gives",
	}, deployed(result))
	assert.Len(t, result.Inventory.Charts, 4)

	requests.Store(0)
	assert.Equal(t, []string{"exact.yaml:1 exact exact:1.0.0"}, deployed(scanWith(t, fetching(cache), nil, "exact.yaml", "sources.yaml")))
	assert.Equal(t, []string{"exact.yaml:1 absent: web"}, deployed(scanFiles(t, nil, "exact.yaml", "sources.yaml")))
	assert.Zero(t, requests.Load())
}

func TestRemoteBasesAreFetched(t *testing.T) {
	root := t.TempDir()
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", root + "/org/repo", "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
		require.NoError(t, err, string(out))
		return strings.TrimSpace(string(out))
	}
	require.NoError(t, os.CopyFS(root+"/org/repo", fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("resources: [d.yaml]")}, "base/d.yaml": {Data: fmt.Appendf(nil, deploymentOf, "git", "git:1")},
		"escape/kustomization.yaml": {Data: []byte("resources: [link]")},
	}))
	require.NoError(t, os.Symlink(root+"/org/repo/base/d.yaml", root+"/org/repo/escape/link"))
	for _, line := range []string{"init -q", "add .", "commit -qm one", "tag -am one v1.0.0"} {
		git(strings.Fields(line)...)
	}
	mux := http.NewServeMux()
	mux.Handle("/org/", &cgi.Handler{Path: git("--exec-path") + "/git-http-backend", Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0)})
	mux.HandleFunc("/a/b/d.yaml", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, deploymentOf, "file", "file:1") })
	server := httptest.NewServer(mux)
	defer server.Close()

	t.Chdir(t.TempDir())
	repo := server.URL + "/org/repo"
	got := deployed(scanWith(t, fetching(t.TempDir()), map[string]string{
		"a/kustomization.yaml": "images: [{name: git, newTag: '2'}]\nresources:\n- " + repo + "//base?ref=v1.0.0\n- " + server.URL + "/a/b/d.yaml",
		"b/kustomization.yaml": "resources:\n- " + repo + "/base?ref=" + git("rev-parse", "HEAD"),
		"c/kustomization.yaml": "resources:\n- " + repo + "//escape",
		"d/kustomization.yaml": "resources:\n- file://" + root + "/org/repo//base",
		"flux.yaml": object(fluxSource+"/v1", "GitRepository", "far", "spec: {url: '"+repo+"', ref: {semver: 1.x}}") +
			object(fluxKustomize+"/v1", "Kustomization", "far", "spec: {path: base, targetNamespace: far, sourceRef: {kind: GitRepository, name: far}}"),
	}, "."))
	require.Len(t, got, 6, got)
	assert.ElementsMatch(t, []string{"flux.yaml:6 far/git git:1", "a/kustomization.yaml:3 git git:2", "a/kustomization.yaml:4 file file:1", "b/kustomization.yaml:2 git git:1"}, got[:4])
	assert.Contains(t, got[4], "escape/link: it leads outside the repository")
	assert.Contains(t, got[5], "only HTTP and SSH addresses are fetched")
}

func TestAKustomizationsOtherFilesMayBeURLs(t *testing.T) {
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"board.json": {Data: []byte("{}")}, "env": {Data: []byte("A=b")}, "names.yaml": {Data: []byte("nameReference: []")},
		"schema.json": {Data: []byte(`{"definitions": {}}`)}, "patch.yaml": {Data: fmt.Appendf(nil, deploymentOf, "web", "web:2")},
	}))
	defer server.Close()
	for entry, image := range map[string]string{
		"configMapGenerator: [{name: a, files: ['a.json=URL/board.json', 'URL/board.json']}]": "web:1",
		"secretGenerator: [{name: a, envs: ['URL/env']}]":                                     "web:1",
		"configurations: ['URL/names.yaml']":                                                  "web:1",
		"openapi: {path: 'URL/schema.json'}":                                                  "web:1",
		"patches: [{path: 'URL/patch.yaml'}]":                                                 "web:2",
		"patchesStrategicMerge: ['URL/patch.yaml']":                                           "web:2",
	} {
		t.Chdir(t.TempDir())
		files := map[string]string{
			"kustomization.yaml": "resources: [d.yaml]\nnamePrefix: x-\n" + strings.ReplaceAll(entry, "URL", server.URL),
			"d.yaml":             fmt.Sprintf(deploymentOf, "web", "web:1"),
		}
		fetched := scanWith(t, fetching(t.TempDir()), files, ".")
		assert.Contains(t, deployed(fetched), "d.yaml:1 x-web "+image, entry)
		assert.Empty(t, fetched.Inventory.Unread, entry)

		offline := scanFiles(t, nil, ".")
		require.Len(t, offline.Inventory.Unread, 1, entry)
		assert.Equal(t, inventory.ReasonRemote, offline.Inventory.Unread[0].Reason, entry)
		if image == "web:1" {
			assert.Contains(t, deployed(offline), "d.yaml:1 x-web web:1", entry)
		}

		files["kustomization.yaml"] = strings.ReplaceAll(files["kustomization.yaml"], server.URL, server.URL+"/gone")
		gaps := scanWith(t, fetching(t.TempDir()), files, ".").Inventory.Unread
		require.NotEmpty(t, gaps, entry)
		assert.Contains(t, gaps[0].Message, "cannot be fetched", entry)
	}
}

func TestRemoteBasesAreSplitAsKustomizeSplitsThem(t *testing.T) {
	for address, want := range map[string]gitSource{
		"https://example.com/a/b/c/d?ref=v1":       {url: "https://example.com/a/b", path: "/c/d", revision: "v1"},
		"git::https://example.com/a/b/c.git/d":     {url: "https://example.com/a/b/c.git", path: "/d"},
		"ssh://git@example.com/a/b/c//d?version=2": {url: "ssh://git@example.com/a/b/c", path: "d", revision: "2"},
		"git@example.com:a/b/c":                    {url: "git@example.com:a/b", path: "/c"},
		"https://example.com/a/b/_git/c/d":         {url: "https://example.com/a/b/_git/c", path: "/d"},
	} {
		got, isGit := parseRemote(address)
		assert.Equal(t, want, got)
		assert.True(t, isGit, address)
	}
}
