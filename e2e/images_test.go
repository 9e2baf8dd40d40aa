package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"headway/backend/imagetest"
	"headway/e2e/lab"
)

// imageWorkloads has, for each name and image, a client with a pod.
func imageWorkloads(images map[string]string) (manifest string) {
	for name, image := range images {
		manifest += fmt.Sprintf(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[1]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %[1]s},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: %[1]s, namespace: default}]}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: %[1]s}, spec: {selector: {matchLabels: {app: %[1]s}},
 template: {metadata: {labels: {app: %[1]s}}, spec: {serviceAccountName: %[1]s, containers: [{name: main, image: "%[2]s"}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-0, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: %[1]s, uid: a, controller: true}]},
 spec: {serviceAccountName: %[1]s, containers: [{name: main, image: "%[2]s"}]}}
---
`, name, image)
	}
	return manifest
}

const sbomReports = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sbomreports.aquasecurity.github.io},
 spec: {group: aquasecurity.github.io, scope: Namespaced, names: {kind: SbomReport, plural: sbomreports},
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`

// The test plays the kubelet and the Trivy operator.
func TestImagesAreReadByScanAndByTheServer(t *testing.T) {
	t.Parallel()
	cluster, registry := lab.Start(t, "1.34"), imagetest.NewRegistry(t)
	server := lab.Serve(t, "--allow-outbound", "127.0.0.1")
	python := func(version string) v1.Image { return imagetest.Image(t, imagetest.Python(version)) }
	running := registry.Push(t, "shop/operator:1", imagetest.Index(t, map[string]v1.Image{"linux/amd64": python("30.0.0"), "linux/arm64": python("31.0.0")}))
	registry.Push(t, "shop/operator:1", python("32.0.0"))
	shop := registry.Host + "/shop/"
	cluster.Apply(t, imageWorkloads(map[string]string{"operator": running.Name, "scanned": shop + "scanned:1", "gone": shop + "gone:1", "built": shop + "built:1"})+
		"{apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {kubeletVersion: v1.34.0, operatingSystem: linux, architecture: arm64}}}\n---\n"+sbomReports)
	cluster.Kubectl(t, "patch", "pod", "operator-0", "--subresource=status", "-p",
		`{"status": {"containerStatuses": [{"name": "main", "image": "a", "imageID": "`+running.Pinned()+`"}]}}`).Must(t)
	cluster.AwaitCRDs(t)
	cluster.Apply(t, `{apiVersion: aquasecurity.github.io/v1alpha1, kind: SbomReport, metadata: {name: scanned}, report: {
		registry: {server: "`+registry.Host+`"}, artifact: {repository: shop/scanned, tag: "1"}, components: {
		metadata: {component: {purl: "pkg:oci/scanned@sha256%3Aaa?arch=arm64"}},
		components: [{purl: "pkg:golang/k8s.io/client-go@v0.34.1", supplier: {}}, {purl: "pkg:golang/acme.test/confidential@v1.0.0"}]}}}`)

	scan := cluster.Headway(t, "scan", "--images", "-o", "json")
	scan.Env = append(scan.Env, "XDG_CACHE_HOME="+t.TempDir(), "DOCKER_CONFIG="+t.TempDir())
	for range 2 {
		notes := strings.Join(strings.Fields(scan.Run(t).Stderr), " ")
		assert.Contains(t, notes, shop+"gone:1 vouches for nothing: the registry does not have it")
		assert.NotRegexp(t, "operator:1|scanned:1", notes)
		assert.EqualValues(t, 1, registry.Blobs.Load(), "one platform's layer, and none in a second scan")
	}

	agent := lab.Binary(t, "headway-agent")
	sent := cluster.Command(agent, "--print").Must(t)
	assert.NotContains(t, sent, "confidential")
	assert.JSONEq(t, `[{"name": "`+shop+`scanned:1", "digest": "sha256:aa", "from": "trivy", "libraries": [{"package": "golang/k8s.io/client-go", "version": "0.34.1"}]}]`,
		gjson.Get(sent, "inventory.images").Raw)

	_, token := server.AddCluster("prod")
	dir := lab.WriteFiles(t, map[string]string{"token": token, "admin": lab.AdminToken, "sbom.json": string(imagetest.CycloneDX("pkg:maven/io.fabric8/kubernetes-client@7.4.0"))})
	cluster.Command(agent, "--server", server.URL, "--token-file", filepath.Join(dir, "token"), "--once").Must(t)
	uploaded := cluster.Headway(t, "sbom", "upload", "--server", server.URL, "--token-file", filepath.Join(dir, "admin"), shop+"built:1="+filepath.Join(dir, "sbom.json")).Must(t)
	assert.Equal(t, shop+"built:1 has maven/io.fabric8/kubernetes-client 7.4.0\n", uploaded)

	registry.Guard(imagetest.Login("ada", "secret"))
	server.Browse(t, "driven/registries.spec.ts", "HEADWAY_REGISTRY="+registry.Host, "HEADWAY_SBOM="+filepath.Join(dir, "sbom.json"))
}
