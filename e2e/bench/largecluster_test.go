package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"headway/e2e/lab"
)

// largeCluster is a real API server filled like a large production cluster. Every tenth Helm
// release holds one object that the next minor no longer serves.
type largeCluster struct {
	*lab.Cluster
	client                          rest.Interface
	namespaces, releases, operators int
}

const largeRunning, largeTarget = "1.31", "1.32"

func startLargeCluster(b testing.TB) *largeCluster {
	b.Helper()
	c := &largeCluster{Cluster: lab.StartOn(b, lab.CurrentEtcd(b), largeRunning), namespaces: scaled(200), releases: scaled(1000)}
	c.client = discovery.NewDiscoveryClientForConfigOrDie(c.Config).RESTClient()
	c.create(b, "/api/v1/namespaces", c.namespaces, fromYAML("metadata: {name: team-NUMBER, labels: {team: team-NUMBER}}"))
	c.create(b, "/api/v1/nodes", scaled(500), fromYAML(largeNode))
	c.create(b, "/apis/apps/v1/namespaces/*/deployments", scaled(4000), fromYAML(largeDeployment))
	pod := fromYAML(largePod)
	c.create(b, "/api/v1/namespaces/*/pods", scaled(10000), func(i int) []byte {
		return bytes.Replace(pod(i), []byte("NODE"), fmt.Append(nil, "node-", i%scaled(500)), 1)
	})
	c.setStatus(b, "/apis/apps/v1/namespaces/%s/deployments/app-%d", scaled(4000), largeDeploymentStatus)
	c.setStatus(b, "/api/v1/namespaces/%s/pods/pod-%d", scaled(10000), largePodStatus)
	c.create(b, "/api/v1/namespaces/*/configmaps", scaled(6000), fromYAML(largeConfigMap))
	for revision, status := range []string{"superseded", "superseded", "deployed"} {
		c.create(b, "/api/v1/namespaces/*/secrets", c.releases, c.storedRelease(revision+1, status))
	}
	c.addOperators(b)
	return c
}

func (c *largeCluster) blockers() int { return (c.releases + 9) / 10 }

func (c *largeCluster) namespace(i int) string { return fmt.Sprint("team-", i%c.namespaces) }

// create posts objects to a path, in which * stands for each one's namespace.
func (c *largeCluster) create(b testing.TB, path string, count int, object func(i int) []byte) {
	b.Helper()
	var posts errgroup.Group
	posts.SetLimit(16)
	for i := range count {
		posts.Go(func() error {
			return c.client.Post().AbsPath(strings.Replace(path, "*", c.namespace(i), 1)).
				SetHeader("Content-Type", "application/json").Body(object(i)).Do(b.Context()).Error()
		})
	}
	require.NoError(b, posts.Wait())
}

// setStatus plays the controllers and the kubelets. The path takes each object's namespace and number.
func (c *largeCluster) setStatus(b testing.TB, path string, count int, status string) {
	b.Helper()
	var patches errgroup.Group
	patches.SetLimit(16)
	patch := fromYAML(status)
	for i := range count {
		patches.Go(func() error {
			return c.client.Patch(types.MergePatchType).AbsPath(fmt.Sprintf(path, c.namespace(i), i), "status").Body(patch(i)).Do(b.Context()).Error()
		})
	}
	require.NoError(b, patches.Wait())
}

func fromYAML(template string) func(int) []byte {
	encoded, err := yaml.YAMLToJSON([]byte(template))
	if err != nil {
		panic(err)
	}
	return func(i int) []byte { return bytes.ReplaceAll(encoded, []byte("NUMBER"), fmt.Append(nil, i)) }
}

// storedRelease makes releases of 8, 60 and 400 objects, in shares of 75, 20 and 5 percent.
func (c *largeCluster) storedRelease(revision int, status string) func(int) []byte {
	return func(i int) []byte {
		name, objects := fmt.Sprint("release-", i), 8
		if i%20 == 7 {
			objects = 400
		} else if i%5 == 1 {
			objects = 60
		}
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_ = json.NewEncoder(zipper).Encode(map[string]any{
			"name": name, "namespace": c.namespace(i), "version": revision, "info": map[string]string{"status": status},
			"manifest": largeManifest(i, objects), "config": map[string]int{"replicas": 2},
			"chart": map[string]any{
				"metadata":  map[string]string{"apiVersion": "v2", "name": fmt.Sprint("chart-", i%50), "version": "1.2.3"},
				"templates": []map[string]any{{"name": "templates/all.yaml", "data": []byte(largeManifest(0, 8))}},
			},
		})
		_ = zipper.Close()
		secret, _ := json.Marshal(map[string]any{
			"type": "helm.sh/release.v1", "stringData": map[string]string{"release": base64.StdEncoding.EncodeToString(packed.Bytes())},
			"metadata": map[string]any{
				"name":   fmt.Sprintf("sh.helm.release.v1.%s.v%d", name, revision),
				"labels": map[string]string{"owner": "helm", "name": name, "version": fmt.Sprint(revision), "status": status},
			},
		})
		return secret
	}
}

func largeManifest(release, objects int) string {
	random := rand.New(rand.NewPCG(uint64(release), 0))
	var manifest strings.Builder
	for i := range objects {
		template := []string{largeDeployment, largeConfigMap, largeService, largeRole}[i%4]
		if i == objects-1 && release%10 == 0 {
			template = largeFlowSchema
		}
		fmt.Fprintf(&manifest, "---\n# Source: chart/templates/part-%d.yaml%s", i%4, strings.ReplaceAll(template, "NUMBER", fmt.Sprint(random.Uint32())))
	}
	return manifest.String()
}

const largeLabels = `
  labels:
    app.kubernetes.io/name: app-NUMBER
    app.kubernetes.io/instance: app-NUMBER
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: chart-1.2.3
`

const largePodSpec = `
      serviceAccountName: app-NUMBER
      containers:
        - name: app
          image: registry.example.com/team/app-NUMBER:1.4.2
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: LOG_LEVEL
              value: info
            - name: DATABASE_HOST
              value: db-NUMBER.example.com
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
`

const (
	largeDeployment = "\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-NUMBER" + largeLabels + `spec:
  replicas: 2
  selector:
    matchLabels:
      app: app-NUMBER
  template:
    metadata:
      labels:
        app: app-NUMBER
    spec:` + largePodSpec
	largePod = "metadata:\n  name: pod-NUMBER" + largeLabels +
		"  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: app-NUMBER-5d9c7b6f4, uid: uid-NUMBER, controller: true}]\nspec:" + largePodSpec + "      nodeName: NODE"
	largeDeploymentStatus = "status: {replicas: 2, readyReplicas: 2, availableReplicas: 2}"
	largePodStatus        = `
status:
  phase: Running
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  containerStatuses:
    - {name: app, ready: true, restartCount: 0, image: "registry.example.com/team/app-NUMBER:1.4.2", imageID: "", state: {running: {startedAt: "2026-01-01T00:00:00Z"}}}
`
	largeConfigMap = "\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings-NUMBER" + largeLabels + `data:
  settings.yaml: |
    listen: 0.0.0.0:8080
    upstream: https://app-NUMBER.example.com
    timeout: 30s
`
	largeService = "\napiVersion: v1\nkind: Service\nmetadata:\n  name: app-NUMBER" + largeLabels + `spec:
  selector:
    app: app-NUMBER
  ports:
    - port: 80
      targetPort: http
`
	largeRole = "\napiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata:\n  name: app-NUMBER" + largeLabels + `rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
`
	largeFlowSchema = "\napiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata:\n  name: flow-NUMBER" + largeLabels + `spec:
  priorityLevelConfiguration:
    name: workload-low
`
	largeNode = `
metadata:
  name: node-NUMBER
  labels: {kubernetes.io/hostname: node-NUMBER, kubernetes.io/os: linux, eks.amazonaws.com/nodegroup: general}
status:
  capacity: {cpu: "16", memory: 64Gi, pods: "110"}
  conditions: [{type: Ready, status: "True", reason: KubeletReady}]
  nodeInfo: {kubeletVersion: v1.31.2, containerRuntimeVersion: "containerd://1.7.22", osImage: Amazon Linux 2023, operatingSystem: linux}
`
)
