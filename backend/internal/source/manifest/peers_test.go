package manifest

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v4/pkg/chart/common"
	kubectlyaml "sigs.k8s.io/yaml"

	"headway/agent/inventory"
	"headway/backend/internal/source/render"
	"headway/e2e/lab"
)

var repositories = flag.String("repositories", "testdata", "folder of repositories whose charts and kustomizations are compared with Helm and kubectl")

// peers runs the real programs, with no way to a network or to git.
type peers struct {
	// This kubectl can only run Helm 3.
	helm, helm3, kubectl string
	env                  []string
	apis                 []string
}

func TestRenderedObjectsEqualThoseOfHelmAndKubectl(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Helm and kubectl")
	}
	nowhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nowhere.Close)
	p := peers{
		helm: lab.HelmPath(t, lab.Helm4), helm3: lab.HelmPath(t, lab.Helm3), kubectl: lab.Kubernetes(t, "1.34", "kubectl"),
		env:  []string{"PATH=", "HTTP_PROXY=" + nowhere.URL, "HTTPS_PROXY=" + nowhere.URL, "NO_PROXY=", "no_proxy=", "KUBECONFIG=none"},
		apis: append([]string{"policy/v1/PodDisruptionBudget", "networking.k8s.io/v1/Ingress", "autoscaling/v2/HorizontalPodAutoscaler"}, common.DefaultVersionSet...),
	}
	w, err := scannerFor().walk([]string{*repositories})
	require.NoError(t, err)
	inChart, compared := chartParts(w.files), 0
	for _, file := range w.files {
		isChart := filepath.Base(file.Path) == chartFile
		if !inChart(file) && (isChart || isKustomization(file.Path)) {
			compared++
			t.Run(file.Path, func(t *testing.T) {
				t.Parallel()
				p.compare(t, file.Path, isChart)
			})
		}
	}
	require.NotZero(t, compared)
}

func (p peers) compare(t *testing.T, path string, isChart bool) {
	command := lab.Command{Path: p.kubectl, Env: p.env, Args: []string{"kustomize", "--load-restrictor=LoadRestrictionsNone", "--enable-helm", "--helm-command=" + p.helm3, filepath.Dir(path)}}
	if isChart {
		command.Path, command.Args = p.helm, []string{
			"template", filepath.Dir(path), "--namespace=default", "--include-crds", "--skip-schema-validation", "--kube-version=1.34.0", "--api-versions=" + strings.Join(p.apis, ","),
		}
	}
	ours, result := p.ours(t, path)
	if slices.ContainsFunc(result.Releases, func(r *Release) bool { return r.State == Absent && r.By.Name == "" }) {
		t.Skip("it needs a download")
	}
	theirs := command.Run(t)
	switch {
	case theirs.Code != 0 && *repositories != "testdata":
		t.Skipf("it fails, and Headway has %d objects and %d gaps: %.200s", len(ours), len(result.Inventory.Unread), theirs.Stderr)
	case len(ours) == 0 && result.Skipped == 1:
		t.Skip("it is a component, which only its users render")
	}
	require.Zero(t, theirs.Code, theirs.Stderr)
	want := flatten(objectsIn(t, theirs.Stdout))
	got := flatten(ours)
	if !maps.Equal(want, got) {
		// What is random, such as a certificate, differs between two runs of Helm too.
		again := flatten(objectsIn(t, command.Must(t)))
		for key, value := range maps.Clone(want) {
			if other, found := again[key]; found && other != value && got[key] != "" {
				want[key] = got[key]
			}
		}
	}
	assert.Equal(t, want, got)
}

// ours returns the objects that a chart or kustomization gives, without those that they deploy in turn.
func (p peers) ours(t *testing.T, path string) (objects []map[string]any, result *Result) {
	scanner := &Scanner{FS: Disk{}, Clusters: func() []render.Cluster { return []render.Cluster{{Minor: 34, APIs: p.apis}} }}
	scanner.Readers = []Reader{{
		WantsObject: func(inventory.Ref) bool { return true },
		Object: func(o *Object, _ *Objects, _ ReadFunc) Declared {
			if o.from.depth == 0 {
				objects = append(objects, nil)
				o.Decode(&objects[len(objects)-1])
			}
			return Declared{}
		},
	}}
	result, err := scanner.Scan(t.Context(), path)
	require.NoError(t, err)
	return objects, result
}

func objectsIn(t *testing.T, text string) (objects []map[string]any) {
	for doc := range Documents([]byte(text)) {
		var list struct{ Items []map[string]any }
		var object map[string]any
		require.NoError(t, kubectlyaml.Unmarshal(doc.Text, &object))
		if kind, _ := object["kind"].(string); strings.HasSuffix(kind, "List") && kubectlyaml.Unmarshal(doc.Text, &list) == nil {
			objects = append(objects, list.Items...)
		} else if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// ownVersion is what kustomize writes of its own build into the managed-by label.
var ownVersion = regexp.MustCompile(`^kustomize-(v\d.*|\(devel\))$`)

// flatten gives each value by its path. It leaves out what a scan does not parse: schemas, and the data of a large ConfigMap.
func flatten(objects []map[string]any) map[string]string {
	flat := map[string]string{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				if key != schemaKey {
					add(path+"."+key, member)
				}
			}
		case []any:
			for i, element := range value {
				add(fmt.Sprint(path, "[", i, "]"), element)
			}
		case string:
			flat[path] = "string " + ownVersion.ReplaceAllString(value, "kustomize")
		default:
			flat[path] = fmt.Sprintf("%T %v", value, value)
		}
	}
	for _, object := range objects {
		meta, _ := object["metadata"].(map[string]any)
		if object["kind"] == "ConfigMap" && len(asJSON(object)) > longList*3/4 {
			delete(object, "data")
			delete(object, "binaryData")
		}
		add(fmt.Sprint(object["apiVersion"], " ", object["kind"], " ", meta["namespace"], "/", meta["name"], " "), object)
	}
	return flat
}
