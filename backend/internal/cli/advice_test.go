package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestManyComponentsGetALineEach(t *testing.T) {
	withAcme(t)
	operators := []string{operatorYAML("ranged", "acme/ranged:1.1.0")}
	for i := range 6 {
		operators = append(operators, operatorYAML(fmt.Sprint("own", i), fmt.Sprintf("corp/own%d:3.1.0", i)))
	}
	files := strings.Join(operators, "")
	const scan = "scan - --catalog own --from 1.32 --target 1.33"
	out := headway(t, files, scan).stdout
	assert.Regexp(t, `ranged 1.1.0 +outside its range +1.2\n`, out)
	assert.Equal(t, 1, strings.Count(out, "own4"))
	assert.Contains(t, out, ".headway-waivers.yaml")
	assert.Contains(t, headway(t, files, scan+" --explain").stdout, "Nothing vouches for own4 3.1.0 in tools")

	key := regexp.MustCompile(`(\w+) +own4 3.1.0 +not in the catalog`).FindStringSubmatch(out)
	require.NotNil(t, key, out)
	word := strings.NewReplacer("KEY", key[1], "YYYY-MM-DD", "2999-01-01").Replace(regexp.MustCompile(`- \{gap:.*`).FindString(out))
	require.NoError(t, os.WriteFile(".headway-waivers.yaml", []byte(word), 0o600))
	assert.Equal(t, "person", headway(t, files, scan+" -o json").get(`components.#(name=="own4").basis`))
	out = headway(t, files, scan).stdout
	assert.Regexp(t, `Vouched for by a person ─+ 1 component\n  waived +own4\n +Waived by NAME`, out)
	assert.Equal(t, 1, strings.Count(out, "own4"), "it is not also said that nothing vouches for it")
}

func TestOldSidecarsNeedARestartAndNoUpgrade(t *testing.T) {
	withoutCluster(t)
	const pod = `---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec: {containers: [{name: web, image: "corp/web:1"}, {name: proxy, image: "istio/proxyv2:1.24.2"}]}
`
	const scan = "scan - --from 1.33 --target 1.34"
	mesh := operatorYAML("istiod", "istio/pilot:1.30.3") + pod
	got := headway(t, mesh, scan+" -o json")
	assert.Equal(t, "Restart the pods in shop that have this sidecar, so that istio injects its own release.", got.get("findings.0.fix"))
	assert.Empty(t, got.get("plan.steps.0.addOns.0.stops"))
	assert.Contains(t, headway(t, mesh, scan+" --plan").stdout, "Restart pods to take the sidecars of istio from 1.24.2")
	assert.Contains(t, headway(t, pod, scan+" -o json").get("findings.0.fix"), "Upgrade istio", "nothing here injects a later one")
}

func TestAdviceNamesAMaintainedReleaseBesideOneThatHasEnded(t *testing.T) {
	inRepository(t, map[string]string{"own/a.yaml": `addOns:
  - name: widget
    images: [acme/widget]
    claim: supported
    source: https://example.com
    releases:
      - {release: "1.0", from: "1.28", to: "1.30"}
      - {release: "1.1", from: "1.29", to: "1.31"}
      - {release: "1.2", from: "1.30", to: "1.31", endOfLife: 2020-01-01}
      - {release: "1.3", from: "1.30", to: "1.32", endOfLife: 2120-01-01}
`})
	fixFor := func(target string) string {
		return headway(t, operatorYAML("it", "acme/widget:1.0.0"), "scan - -o json --catalog own --from 1.30 --target "+target).get("findings.0.fix")
	}
	assert.Regexp(t, "^Upgrade widget to 1.1.* 1.1 has reached its end of life.* is 1.3.$", fixFor("1.31"))
	assert.Contains(t, fixFor("1.32"), "Upgrade widget to 1.3")
	assert.NotContains(t, fixFor("1.32"), "end of life")
}

func TestWhatVouchesForCurrentReleases(t *testing.T) {
	withoutCluster(t)
	for _, c := range []struct{ image, target, basis string }{
		{"external-secrets/external-secrets:v2.9.0", "1.34", "client"}, // Its makers test only 1.36.
		{"external-secrets/external-secrets:v2.9.0", "1.36", "maker"},
		{"external-secrets/external-secrets:v2.9.0", "1.37", "none"},
		{"kubereboot/kured:1.23.0", "1.34", "none"}, // Its range is not advisory.
		{"csi-secrets-store/driver:v1.6.0", "1.36", "maker"},
		{"csi-secrets-store/driver:v1.5.0", "1.34", "none"},
		{"linkerd/controller:edge-26.8.1", "1.34", "maker"},
		{"linkerd/controller:edge-24.1.1", "1.34", "none"},
		{"otel/opentelemetry-collector-k8s:0.159.0", "1.36", "maker"},
		{"datadog/agent:7.81.0", "1.36", "maker"},
		{"mirror.example.com/datadoghq.com/agent:7.81.0", "1.36", "maker"},
		{"timberio/vector:0.57.0-debian", "1.36", "maker"},
		{"timberio/vector:0.34.0-debian", "1.34", "none"},
	} {
		got := headway(t, operatorYAML("it", c.image), "scan - -o json --from 1.33 --target "+c.target)
		assert.Equal(t, c.basis, got.get("components.0.basis"), c)
	}
}
