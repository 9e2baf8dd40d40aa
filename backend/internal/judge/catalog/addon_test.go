package catalog_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
)

const acme = `
addOns:
  - name: acme
    images: [acme/operator]
    claim: supported
    releases:
      - {release: "1.3", to: "1.33"}
    failures:
      - {since: "1.1", before: "1.1.4", from: "1.31", summary: It restarts without end., source: "https://example.com/1"}
    skips: major
    stops: ["1.2"]
    source: https://example.com
releaseTable: |
  addOn,release,through,date,from,to,clientGo,chart,endOfLife
  acme,1.1,,2024-09-01,1.25,,0.31.0,3.0.0,
  acme,1.2,,2025-01-01,1.25,,0.29.2,3.4.0,
  acme,1.3,,2025-05-01,1.25,1.35,0.33.0,4.0.0,2026-05-01
  acme,2.0,2.2,2025-09-01,,,0.34.0,5.0.0,
  acme,3.0,,2026-01-01,1.30,1.35,,6.0.0,
`

func loadAcme(t *testing.T, later string) (*catalog.Catalog, *catalog.AddOn) {
	c, err := catalog.Load("own", fstest.MapFS{"a.yaml": {Data: []byte(acme)}, "b.yaml": {Data: []byte(later)}})
	require.NoError(t, err)
	return c, c.AddOn("acme")
}

func TestWhatAPersonWroteOverrulesTheTableReleaseByRelease(t *testing.T) {
	_, a := loadAcme(t, "releaseTable: |\n  addOn,release,through,date,from,to,clientGo,chart,endOfLife\n  acme,1.2,,,1.26,1.32,,,\n  acme,1.3,,,1.20,1.36,,,\n")
	written := a.LineOf(catalog.ParseRelease("1.3.7"))
	assert.Equal(t, "up to 1.33, 0.33.0, 2026-05-01", fmt.Sprintf("%s, %s, %s", written.Window, written.ClientGo, written.EndOfLife))
	assert.Equal(t, "1.26 to 1.32", a.Line(catalog.ParseRelease("1.2.1")).String())
}

func TestWhatVouchesForARelease(t *testing.T) {
	c, a := loadAcme(t, "")
	for release, want := range map[string][2]kube.Set{
		"1.1.3": {kube.Between(25, 30), kube.Between(25, 30)}, // A known failure overrules both.
		"1.1.4": {kube.Between(25, 31), kube.Between(25, 32)},
		"1.2.0": {kube.Between(25, 32), kube.Between(25, 30)},
		"1.3.0": {kube.Between(1, 33), 0}, // A closed range overrules the library.
		"2.1.0": {0, 0},                   // The makers state ranges, and this one is not known.
		"9.0.0": {0, 0},
	} {
		r := catalog.ParseRelease(release)
		assert.Equal(t, want, [2]kube.Set{c.VouchedByMakers(a, r), a.VouchedByClient(r)}, release)
	}
	assert.Equal(t, "1.1.4", c.Nearest(a, catalog.ParseRelease("1.1.0"), kube.Only(31), false).String())
}

func TestChartsAndStops(t *testing.T) {
	_, a := loadAcme(t, "")
	for chart, want := range map[string]string{"2.9.0": "", "3.3.9": "1.1", "3.4.0": "1.2", "6.2.0": "3.0", "7.0.0": ""} {
		assert.Equal(t, want, a.ReleaseOfChart(catalog.ParseRelease(chart)).String(), chart)
	}
	stops, known := a.StopsBetween(catalog.ParseRelease("1.1.2"), catalog.ParseRelease("3.0"))
	assert.Equal(t, "[1.2 2.0] true", fmt.Sprint(stops, known))
}

func TestABadTableNamesItsRow(t *testing.T) {
	for row, want := range map[string]string{
		"nobody,1.0,,,,,,,": `row 2: there is no add-on "nobody"`, "acme,4.0,,soon,,,,,": "row 2: date:", "acme,4.0,,,1.33,1.30,,,": "from not after to", "acme,4.0": "row 2",
	} {
		table := "releaseTable: |\n  addOn,release,through,date,from,to,clientGo,chart,endOfLife\n  " + row
		_, err := catalog.Load("own", fstest.MapFS{"a.yaml": {Data: []byte(acme)}, "b.yaml": {Data: []byte(table)}})
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryBuiltInAddOnIsDatedAndHasReleases(t *testing.T) {
	c, err := catalog.BuiltIn()
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(c.AddOns), 150)
	owners := map[string]string{}
	for _, a := range c.AddOns {
		assert.False(t, a.Checked.IsZero(), a.Name)
		assert.True(t, len(a.Releases) > 0 || a.Independent != "" || a.Retired != "", a.Name)
		for _, image := range a.Images {
			assert.Empty(t, owners[image], "%s is also %s's", image, a.Name)
			owners[image] = a.Name
		}
		for _, line := range a.Ranges() {
			assert.False(t, line.To == 0 && line.Date.IsZero(), "%s %s has an open range and no date", a.Name, line.Release)
		}
	}
}

func BenchmarkBuiltIn(b *testing.B) {
	for b.Loop() {
		_, err := catalog.BuiltIn()
		require.NoError(b, err)
	}
}

func TestAnOldOpenRangeReachesNoFurtherThanALaterClosedOne(t *testing.T) {
	c, a := loadAcme(t, "")
	assert.Equal(t, kube.Between(1, 35), c.Covered(a))

	c, a = loadAcme(t, "releaseTable: |\n  addOn,release,through,date,from,to,clientGo,chart,endOfLife\n  acme,4.0,,2026-06-01,1.32,,,,\n")
	assert.Equal(t, kube.From(1), c.Covered(a), "the newest range is open")
}

func TestWhatWasReadAheadKeepsNoOverlayForLaterCallers(t *testing.T) {
	catalog.ReadAhead()
	first, _ := loadAcme(t, "")
	require.NotNil(t, first.AddOn("acme"))
	second, err := catalog.BuiltIn()
	require.NoError(t, err)
	assert.Nil(t, second.AddOn("acme"))
	assert.Len(t, first.AddOns, len(second.AddOns)+1)
}
