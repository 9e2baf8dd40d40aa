package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func chartOf(template string, minors ...int) Chart {
	chart := Chart{Files: []File{{"Chart.yaml", []byte("apiVersion: v2\nname: web\nversion: 1.0.0")}, {"templates/a.yaml", []byte(template)}}}
	for _, minor := range minors {
		chart.Clusters = append(chart.Clusters, Cluster{Minor: minor, APIs: []string{fmt.Sprint("from/v", minor/10)}})
	}
	return chart
}

func TestAChartIsEndedAtItsLimitsAndTheNextIsRendered(t *testing.T) {
	pool := &Pool{Limits: Limits{Memory: 256 << 20}}
	defer pool.Close()
	for template, cause := range map[string]string{
		`{{ $s := "x" }}{{ range until 60 }}{{ $s = print $s $s }}{{ end }}`: "memory",
		`{{ repeat 2000000000 "x" | len }}`:                                  "memory",
		`{{ until 100000000000 | len }}`:                                     "memory",
		`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ print $d }}`:            "memory",
		`{{ range 9000000000000 }}{{ end }}`:                                 "longer than 300ms",
	} {
		if pool.Time = 0; strings.Contains(cause, "longer") {
			pool.Time = 300 * time.Millisecond
		}
		_, err := pool.Chart(t.Context(), chartOf(template, 30))
		require.ErrorContains(t, err, cause, template)

		pool.Time = 0
		result, err := pool.Chart(t.Context(), chartOf("a: {{ add 1 2 }}", 30))
		require.NoError(t, err)
		assert.Equal(t, "a: 3\n", string(result.Outputs[0].Text))
	}
}

func TestOnlyMinorsThatAChartCanTellApartAreRendered(t *testing.T) {
	for template, renders := range map[string]int{
		`{{ .Values.capabilities }} # Linux Capabilities`:                     1,
		`{{ .Capabilities.HelmVersion.Version }}`:                             1,
		`{{ .Capabilities.APIVersions.Has "apps/v1" }}`:                       1,
		`{{ $.Capabilities.APIVersions.Has "from/v3" }}`:                      2,
		`{{ semverCompare ">=1.19-0" .Capabilities.KubeVersion.Version }}`:    1,
		`{{ semverCompare "<1.31-0" $.Capabilities.KubeVersion.GitVersion }}`: 2,
		`{{ .Capabilities.KubeVersion.Minor }}`:                               4,
		`{{ .Capabilities.APIVersions.Has (print "from/v" 3) }}`:              4,
		`{{ (index . "Capabilities").KubeVersion }}`:                          4,
	} {
		chart := chartOf(template, 28, 29, 30, 31)
		assert.Len(t, chart.distinctClusters(), renders, template)

		together, err := chart.render(func() {})
		require.NoError(t, err)
		for _, cluster := range chart.Clusters {
			single := chartOf(template, cluster.Minor)
			alone, err := single.render(func() {})
			require.NoError(t, err)
			i := slices.IndexFunc(together.Outputs, func(o Output) bool { return o.Minors&(1<<cluster.Minor) != 0 })
			assert.Equal(t, string(alone.Outputs[0].Text), string(together.Outputs[i].Text), template)
		}
	}
}

func TestQuickFunctionsServeTemplatesAsTheUsualOnesDo(t *testing.T) {
	pool := &Pool{}
	defer pool.Close()
	for template, want := range map[string]string{
		`{{ $d := dict "a" (dict "b" 1) "l" (list (dict "c" 1)) }}{{ $e := deepCopy $d }}{{ $_ := set $e.a "b" 2 }}{{ $_ := set (first $e.l) "c" 2 }}{{ toJson $d }}{{ toJson $e }}`:      `{"a":{"b":1},"l":[{"c":1}]}{"a":{"b":2},"l":[{"c":2}]}`,
		`{{ $c := mustDeepCopy . }}{{ $_ := set $c.Values "a" 1 }}{{ .Values.a }}{{ $c.Values.a }} {{ $c.Files.Get "note" }} {{ $c.Chart.Name }} {{ $c.Capabilities.KubeVersion.Minor }}`: "1 hello web 30",
		`{{ $ca := genCA "ca" 1 }}{{ $c := genSignedCert "a" nil (list "a.b") 1 $ca }}{{ hasPrefix "-----BEGIN CERT" $c.Cert }} {{ eq $c.Key $ca.Key }}`:                                  "true false",
		`{{ $s := genSelfSignedCert "a" nil nil 1 }}{{ eq $s.Cert (buildCustomCert (b64enc $s.Cert) (b64enc $s.Key)).Cert }} {{ contains "PRIVATE KEY" (genPrivateKey "rsa") }}`:          "true true",
		`{{ $c := mergeOverwrite (deepCopy .) .Subcharts.sub }}{{ .Files.Get "note" }} {{ $c.Files.Get "note" }} {{ deepCopy (dict "a" nil) | toJson }}`:                                  `hello other {"a":null}`,
	} {
		chart := chartOf(template, 30)
		chart.Files = append(chart.Files, File{"note", []byte("hello")},
			File{"charts/sub/Chart.yaml", []byte("apiVersion: v2\nname: sub\nversion: 1.0.0")}, File{"charts/sub/note", []byte("other")})
		result, err := pool.Chart(t.Context(), chart)
		require.NoError(t, err, template)
		assert.Equal(t, want+"\n", string(result.Outputs[0].Text), template)
	}
	result, err := pool.Chart(t.Context(), chartOf(`{{ deepCopy .Values.missing }}`, 30))
	require.NoError(t, err)
	assert.Contains(t, result.Refusal, "no value to copy")
}
