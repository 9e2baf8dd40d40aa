package e2e

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"headway/e2e/lab"
)

// change is a file of testdata/changes, named after the catalog's entry that it holds against a real upgrade.
type change struct {
	name string
	// From and To are the move. To is the next minor unless it is given.
	From, To string
	// Rule is "field/" and the name unless it is given, and Provider is passed to scans.
	Rule, Provider string
	// Hit is objects of which Headway has to name one, and Miss those that it has to pass.
	Hit, Miss string
	// The probes are arguments of kubectl. Without them, each object and a pod of each workload is created in a dry run.
	HitProbe, MissProbe []string
	// Refusal is part of what the server says to the hit after the move.
	Refusal string
	// Lifted means that it says so before the move instead.
	Lifted bool
	// Harmless is what a probe that got through is told, as there are no nodes.
	Harmless string
	// Unemulated means that a later server which emulates From already has the change.
	Unemulated bool
	// Unseen takes the place of Refusal, and says why an API server alone cannot show the change.
	Unseen string
}

// readChanges returns the changes by their move. Those before 1.30 need servers that nothing else does.
func readChanges(t *testing.T) map[[2]string][]change {
	paths, err := filepath.Glob("testdata/changes/*.yaml")
	require.NoError(t, err)
	moves := map[[2]string][]change{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		c := change{name: strings.TrimSuffix(filepath.Base(path), ".yaml")}
		require.NoError(t, yaml.UnmarshalStrict(text, &c), path)
		minor, err := strconv.Atoi(strings.TrimPrefix(c.From, "1."))
		require.NoError(t, err, path)
		require.True(t, c.Hit != "" && c.Miss != "" && (c.Refusal == "") != (c.Unseen == ""), "%s needs a hit, a miss, and a refusal or why there is none", path)
		c.To, c.Rule = cmp.Or(c.To, "1."+strconv.Itoa(minor+1)), cmp.Or(c.Rule, "field/"+c.name)
		if move := [2]string{c.From, c.To}; c.From >= "1.30" && !c.Unemulated || lab.All() {
			moves[move] = append(moves[move], c)
		}
	}
	return moves
}

func TestChangesHoldAgainstARealUpgrade(t *testing.T) {
	t.Parallel()
	const nodeAuthorizer = "--authorization-mode=Node"
	moves := readChanges(t)
	order := slices.SortedFunc(maps.Keys(moves), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	cluster := lab.Start(t, order[0][0], nodeAuthorizer)
	for _, move := range order {
		if cluster.Minor != move[0] {
			cluster.Restart(t, move[0], nodeAuthorizer)
		}
		for _, c := range moves[move] {
			t.Run(c.name+" before", func(t *testing.T) { c.before(t, cluster) })
		}
		if slices.ContainsFunc(moves[move], func(c change) bool { return c.Unseen == "" }) {
			cluster.Restart(t, move[1], nodeAuthorizer)
		}
		for _, c := range moves[move] {
			if c.Unseen == "" {
				t.Run(c.name+" after", func(t *testing.T) { c.probe(t, cluster, !c.Lifted) })
			}
		}
	}
}

func TestAWebhookKeepsTheServerFromStarting(t *testing.T) {
	t.Parallel()
	changes := readChanges(t)[[2]string{"1.32", "1.33"}]
	c := changes[slices.IndexFunc(changes, func(c change) bool { return c.name == "webhook-servicecidr" })]
	cluster := lab.Start(t, c.From)
	cluster.Apply(t, c.Hit+"\n---\n"+c.Miss)
	server := cluster.Launch(t, c.To)
	server.Await(t, "the webhook's refusal", func() bool { return strings.Contains(server.Log(), "all-networking.example.com") })
	assert.NotZero(t, cluster.Kubectl(t, "get", "--raw", "/readyz").Run(t).Code)
	// A server that has just started may not list the kind yet.
	server.Await(t, "word that the ServiceCIDR is missing", func() bool {
		return strings.Contains(cluster.Kubectl(t, "get", "servicecidr", "kubernetes").Run(t).Stderr, `"kubernetes" not found`)
	})

	cluster.Kubectl(t, "delete", "-f", "-").With(c.Hit).Must(t)
	cluster.Restart(t, c.To)
	cluster.Kubectl(t, "get", "servicecidr", "kubernetes").Must(t)
}

func (c change) before(t *testing.T, cluster *lab.Cluster) {
	both := c.Hit + "\n---\n" + c.Miss
	cluster.Apply(t, both)
	if c.Unseen == "" {
		c.probe(t, cluster, c.Lifted)
	}
	flags := []string{"--target", c.To, "--provider", c.Provider}
	for input, report := range map[string]judgement{
		"the cluster": judge(t, cluster, flags...),
		"files":       judge(t, cluster, append(flags, "--from", c.From, lab.WriteFiles(t, map[string]string{"all.yaml": both}))...),
	} {
		found := slices.DeleteFunc(report.where("rule", c.Rule), func(f gjson.Result) bool { return f.Get("severity").Str == "info" })
		named := about(t, found, c.Hit)
		if assert.NotEmpty(t, named, "the hit is named in %s", input) {
			assert.NotEmpty(t, named[0].Get("fix").Str)
		}
		assert.Empty(t, about(t, found, c.Miss), "the miss passes in %s", input)
	}
	if c.Unseen != "" {
		cluster.Kubectl(t, "delete", "--wait=false", "-f", "-").With(both).Must(t)
	}
}

func (c change) probe(t *testing.T, cluster *lab.Cluster, hitIsRefused bool) {
	// A server that has just started may not have filled its caches.
	assert.EventuallyWithT(t, func(attempt *assert.CollectT) {
		if said := c.refusals(t, cluster, c.Hit, c.HitProbe); hitIsRefused {
			assert.Contains(attempt, said, c.Refusal)
		} else {
			assert.Empty(attempt, said, "the hit works")
		}
		assert.Empty(attempt, c.refusals(t, cluster, c.Miss, c.MissProbe), "the miss works")
	}, 20*time.Second, 200*time.Millisecond)
}

func objectsIn(t *testing.T, manifests string) (objects []gjson.Result) {
	for document := range strings.SplitSeq(manifests, "\n---\n") {
		text, err := yaml.YAMLToJSON([]byte(document))
		require.NoError(t, err)
		objects = append(objects, gjson.ParseBytes(text))
	}
	return objects
}

// about returns the findings whose subject is one of the objects, or an add-on in one of their namespaces.
func about(t *testing.T, findings []gjson.Result, manifests string) (own []gjson.Result) {
	for _, object := range objectsIn(t, manifests) {
		kind, name, namespace := object.Get("kind").Str, object.Get("metadata.name").Str, object.Get("metadata.namespace").Str
		for _, f := range findings {
			if f.Get("kind").Str == kind && f.Get("name").Str == name && (namespace == "" || f.Get("namespace").Str == namespace) ||
				kind == "Namespace" && f.Get("kind").Str == "AddOn" && f.Get("namespace").Str == name {
				own = append(own, f)
			}
		}
	}
	return own
}

// refusals returns what the server says against a probe, or else against creating the objects and their pods again.
func (c change) refusals(t *testing.T, cluster *lab.Cluster, manifests string, probe []string) string {
	if probe != nil {
		if result := cluster.Kubectl(t, probe...).Run(t); result.Code != 0 && (c.Harmless == "" || !strings.Contains(result.Stderr, c.Harmless)) {
			return result.Stdout + result.Stderr
		}
		return ""
	}
	for _, object := range objectsIn(t, manifests) {
		if spec := object.Get("spec.template.spec"); spec.Exists() {
			manifests += "\n---\n" + `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe", "namespace": "` + object.Get("metadata.namespace").Str + `"}, "spec": ` + spec.Raw + "}"
		}
	}
	var said strings.Builder
	for line := range strings.Lines(cluster.Kubectl(t, "create", "--dry-run=server", "--validate=false", "-f", "-").With(manifests).Run(t).Stderr) {
		// That an object exists is the last thing that a server checks.
		if !strings.Contains(line, "(AlreadyExists)") && !strings.HasPrefix(line, "Warning:") {
			said.WriteString(line)
		}
	}
	return said.String()
}
