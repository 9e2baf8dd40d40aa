package helm

import (
	"bytes"
	"encoding/base64"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
)

func pack(t *testing.T, plain ...string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	for _, part := range plain {
		_, err := io.WriteString(zipper, part)
		require.NoError(t, err)
	}
	require.NoError(t, zipper.Close())
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes())
}

func TestEncodeKeepsWhatIsNotModelled(t *testing.T) {
	stored := pack(t, `{"name": "web", "config": {"id": 12345678901234567890}, "manifest": "old", "apply_method": "ssa",
		"version": 1, "info": {"status": "deployed", "notes": "Welcome"},
		"hooks": [{"path": "hook.yaml", "weight": 5, "manifest": "old hook"}]}`)
	release, err := Decode(stored)
	require.NoError(t, err)
	release.Manifest, release.Hooks[0].Manifest = "new", "new hook"
	release.Version, release.Info.Status = 2, "superseded"
	encoded, err := release.Encode(stored)
	require.NoError(t, err)

	plain, err := new(unpacker).unpack(encoded)
	require.NoError(t, err)
	assert.Equal(t, `{"apply_method":"ssa","config":{"id":12345678901234567890},`+
		`"hooks":[{"manifest":"new hook","path":"hook.yaml","weight":5}],`+
		`"info":{"description":"","notes":"Welcome","status":"superseded"},"manifest":"new","name":"web","version":2}`, string(plain))
}

func TestDecodeNamesTheCauseAndQuotesNothing(t *testing.T) {
	megabytes := slices.Repeat([]string{strings.Repeat(" ", 1<<20)}, MaxBytes>>20+1)
	for want, stored := range map[error][]byte{
		errNotBase64:  []byte("hunter2!"),
		errNotGzip:    pack(t, `{"name": "hunter2"}`)[:24],
		errNotRelease: pack(t, `{"name": ["hunter2"]}`),
		errTooLarge:   pack(t, megabytes...),
	} {
		_, err := Decode(stored)
		assert.Equal(t, want, err)
	}
}

func TestDecodeReadsTextAsHelmDoes(t *testing.T) {
	release, err := Decode(pack(t, `{"name": "web", "namespace": null, "manifest": "a: \"\u00e9`+"\xff"+`\"\n", "hooks": [{"manifest": "b"}]}`))
	require.NoError(t, err)
	assert.Equal(t, &Release{Name: "web", Manifest: "a: \"é\ufffd\"\n", Hooks: []Hook{{Manifest: "b"}}}, release)
}

func TestUnpackedSize(t *testing.T) {
	for size := range 10 {
		assert.EqualValues(t, size, UnpackedSize(append(pack(t, strings.Repeat("x", size)), '\n')))
	}
}

func TestSplitsAsHelmDoes(t *testing.T) {
	const manifest = "\n---\na: 1\n---b: 2\r\n--- # note\nc: |\n  ---\n---\n\n---\nd: x---y"
	var documents []string
	for offset, document := range Split(manifest) {
		assert.Equal(t, document, manifest[offset:offset+len(document)])
		documents = append(documents, strings.TrimSpace(document))
	}
	assert.Equal(t, []string{"a: 1", "b: 2", "# note\nc: |\n  ---", "d: x---y"}, documents)
}

func TestObjectsSurviveAnUnreadableDocument(t *testing.T) {
	release := Release{Manifest: `---
# Source: web/templates/broken.yaml
{password: hunter2
---
# Source: web/templates/list.yaml
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Service, metadata: {name: core}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: 123}}
---
# Source: web/templates/typed.yaml
{"apiVersion": "batch/v1", "kind": "JobList", "items": [{"metadata": {"name": "one", "namespace": "other"}}]}
---
# Source: web/templates/custom.yaml
apiVersion: example.com/v1
kind: Basket
metadata: {name: fruit}
items: {apples: 3}
---
# Source: web/templates/empty.yaml
`}
	objects, err := release.Objects()
	require.EqualError(t, err, `the document rendered from "web/templates/broken.yaml" is not valid YAML, or too large to parse`)
	assert.Equal(t, []inventory.SourceObject{
		{Ref: inventory.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "123"}, Template: "web/templates/list.yaml"},
		{Ref: inventory.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "other", Name: "one"}, Template: "web/templates/typed.yaml"},
		{Ref: inventory.Ref{APIVersion: "example.com/v1", Kind: "Basket", Name: "fruit"}, Template: "web/templates/custom.yaml"},
	}, objects)
}

func TestSkimmingAgreesWithTheParser(t *testing.T) {
	blocks := [][]string{
		{
			"apiVersion: apps/v1\n", "apiVersion: \"batch/v1beta1\" # old\n", "apiVersion:\n  policy/v1\n", "'apiVersion': a/v2\n",
			"apiVersion:   apps/v1  \r\n", "apiVersion: a/v1\napiVersion: b/v1\n", "apiVersion: &v a/v1\n", "apiVersion : a/v3\n",
		},
		{"kind: Job\n", "kind: 'Role'\n", "kind: Two\n  Words\n", "kind: >-\n  Folded\n", "kind: Job\n\n# note\n", "kind: List\nitems: []\n"},
		{
			"metadata:\n  name: web\n", "metadata:\n    labels:\n        name: label\n    name: system:web\n    namespace: shop\n",
			"metadata: {name: flow}\n", "metadata:\n  name: web\n  namespace:\n", "metadata:\n  name: web\n  namespace: null\n",
			"metadata:\n  finalizers:\n  - name: no\n  name: web\n", "metadata:\n  name: web\n  <<: {namespace: merged}\n",
			"metadata:\n  name: web\n  annotations:\n    note: |\n      namespace: text\n", "metadata:\n  name: a\n    b\n",
			"metadata:\n  name: web\n  generateName: \"a\n  namespace: quoted\n  b: c\"\n", "metadata:\r\n  name: web\r\n\r\n  namespace: shop\r\n",
			"metadata:\n  name: web\n  labels: {a: b,\n  namespace: flow\n  }\n", "metadata:\n  name: a#b\n",
		},
		{
			"", "spec:\n  name: inner\n  kind: Inner\n", "rules:\n- kind: Rule\n  name: rule\n", "data:\n  text: \"one\nkind: Quoted\n  two\"\n",
			"<<: {kind: Merged}\n", "spec: {a: b,\nkind: Flow\n}\n", "# kind: Comment\n",
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	skimmed := 0
	for range 20000 {
		var document strings.Builder
		for _, block := range random.Perm(len(blocks)) {
			document.WriteString(blocks[block][random.IntN(len(blocks[block]))])
		}
		if ref, plain := skim(document.String()); plain {
			skimmed++
			parsed, _ := parse(document.String())
			require.Equal(t, parsed, []inventory.Ref{ref}, document.String())
		}
	}
	assert.Greater(t, skimmed, 500)
}

func FuzzObjects(f *testing.F) {
	f.Add("---\n# Source: a\napiVersion: a/v1\nkind: A\nmetadata:\n  name: 'a'\n")
	f.Fuzz(func(t *testing.T, manifest string) {
		objects, _ := (&Release{Manifest: manifest}).Objects()
		for _, object := range objects {
			require.NotEmpty(t, object.Kind)
		}
	})
}
