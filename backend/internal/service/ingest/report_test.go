package ingest_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/fleet"
	"headway/backend/sample"
)

var (
	broken = running("1.24", release("shop", "1.0.0", oldCronJob, "nightly"))
	mended = running("1.24", release("shop", "2.0.0", newCronJob, "nightly"))
)

func TestFindingKeepsItsHistory(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	require.Equal(t, assess.Unknown, c.detail("target=1.25").Verdict)
	require.Equal(t, assess.GapSilent, c.detail("").Gaps[0].Kind)

	c.report(broken)
	require.Equal(t, assess.Blocked, c.detail("").Verdict)
	require.Equal(t, assess.Ready, c.detail("target=v1.24.9").Verdict)
	found := c.findings("severity=blocker")
	require.Len(t, found, 1)
	require.Equal(t, []string{oldCronJob, "nightly", newCronJob}, []string{found[0].APIVersion, found[0].Name, found[0].Replacement})

	c.report(forbid(running("1.24"), inventory.SectionHelm))
	require.Equal(t, assess.Blocked, c.detail("").Verdict, "a lost right is no fix")
	require.False(t, c.findings("")[0].Visible)
	require.Contains(t, c.findings("")[0].Evidence, "When it was last seen: Revision 1")

	c.report(mended)
	require.Equal(t, assess.Ready, c.detail("").Verdict)
	require.Empty(t, c.findings(""))
	require.Equal(t, assess.Fixed, c.findings("state=closed")[0].Outcome)

	c.report(broken)
	back := c.findings("")[0]
	require.Equal(t, found[0].ID, back.ID)
	require.Equal(t, found[0].FirstSeen, back.FirstSeen)
	require.EqualValues(t, 1, back.Regressions)

	c.report(running("1.24"))
	require.Equal(t, []string{"opened", "not-visible", "fixed", "regressed", "deleted"}, timeline(h, back))
}

func TestInvisibleFindingIsRegradedAfterAnUpgrade(t *testing.T) {
	c := addCluster(t, apitest.New(t), "prod")
	c.report(broken)
	c.report(forbid(running("1.25"), inventory.SectionHelm))
	require.Equal(t, assess.Broken, c.findings("")[0].Severity)
	require.Equal(t, assess.Unknown, c.detail("").Verdict)
}

func TestUnchangedReportsRewriteNothing(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	versions := func() (all string) {
		require.NoError(t, h.Org.Installation().Pool().QueryRowContext(t.Context(), "SELECT string_agg(xmin::text, ',' ORDER BY name) FROM findings WHERE name = 'nightly'").Scan(&all))
		return all
	}
	digestOnly := c.reportOf(broken)
	digestOnly.Inventory = nil
	c.send(digestOnly).Status(412)
	c.report(broken)
	before, reported := versions(), *c.detail("").ReportedAt

	digestOnly.CollectedAt = h.Now()
	c.send(digestOnly).Status(204)
	require.True(t, c.detail("").ReportedAt.After(reported))
	c.report(broken)
	c.report(running("1.24", broken.Sources[0], release("blog", "1.0.0", oldCronJob, "feed")))
	require.Equal(t, 2, c.detail("").Blockers)
	require.Equal(t, before, versions())
}

func TestReportsApplyInTheOrderThatTheyWereCollected(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	late := c.reportOf(broken)
	c.send(late).Status(204)
	c.report(mended)
	c.send(late).Status(204)
	require.Equal(t, assess.Ready, c.detail("").Verdict)

	future := c.reportOf(broken)
	future.CollectedAt = future.CollectedAt.AddDate(5, 0, 0)
	c.send(future).Status(204)
	require.Equal(t, assess.Blocked, c.detail("").Verdict)
	c.report(mended)
	require.Equal(t, assess.Ready, c.detail("").Verdict, "a wrong clock locks nothing out")
}

func zipped(t *testing.T, text []byte) []byte {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
	_, err := writer.Write(text)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return buffer.Bytes()
}

func TestBadReportsLeaveTheLastGoodState(t *testing.T) {
	c := addCluster(t, apitest.New(t), "prod")
	c.agent.Post("/inventory", zipped(t, encode(t, c.reportOf(broken)))).Status(204)
	edited := func(edit func(*inventory.Report)) []byte {
		report := c.reportOf(mended)
		edit(report)
		return encode(t, report)
	}
	holding := func(text string) []byte {
		return edited(func(r *inventory.Report) { r.Inventory, r.Digest = []byte(text), inventory.Digest([]byte(text)) })
	}
	good := edited(func(*inventory.Report) {})
	for message, test := range map[string]struct {
		body   []byte
		status int
	}{
		"not valid JSON":           {good[:len(good)/2], 400},
		"cut short":                {zipped(t, good)[:100], 400},
		"unexpected EOF":           {nil, 400},
		"/objects":                 {holding(`{"objects":7}`), 400},
		"/objects/1/tags/a":        {holding(`{"objects":[{},{"tags":{"a":7}}]}`), 400},
		"/objects/0/writers/1":     {holding(`{"objects":[{"writers":[{},7]}]}`), 400},
		"the server's version":     {holding(`{}`), 422},
		"only a whole cluster":     {holding(`{"sections":["files"]}`), 422},
		"format 2":                 {edited(func(r *inventory.Report) { r.Format = 2 }), 422},
		"collectedAt":              {edited(func(r *inventory.Report) { r.CollectedAt = time.Time{} }), 422},
		"SHA-256":                  {edited(func(r *inventory.Report) { r.Digest = "other" }), 422},
		"another cluster":          {edited(func(r *inventory.Report) { r.ClusterUID = "other" }), 409},
		"32 MiB as it is sent":     {make([]byte, inventory.MaxCompressedBytes+1), 413},
		"256 MiB after":            {bytes.Repeat(zipped(t, make([]byte, 1<<20)), 257), 413},
		"at most one value for ev": {holding(`{"objects":[` + strings.Repeat("{},", 500_000) + `{}]}`), 413},
	} {
		require.Contains(t, c.agent.Post("/inventory", test.body).Status(test.status).Field("detail"), message)
	}
	require.Equal(t, 1, c.detail("").Blockers)
}

func TestStoredInventoryIsTheAssessedOneHoweverItWasWritten(t *testing.T) {
	h := apitest.New(t)
	other := string(encode(t, running("1.24", release("blog", "1.0.0", oldCronJob, "a", "b"))))
	for name, rewrite := range map[string]func(string) string{
		"as an agent":     func(text string) string { return text },
		"line end":        func(text string) string { return text + "\r\n" },
		"field behind it": func(text string) string { return strings.TrimSuffix(text, "}") + `,"later":{}}` },
		"named twice":     func(text string) string { return `{"inventory":` + other + "," + text[1:] },
	} {
		c := addCluster(t, h, name)
		c.agent.Post("/inventory", zipped(t, []byte(rewrite(string(encode(t, c.reportOf(broken))))))).Status(204)
		before := c.findings("")
		require.Len(t, before, 1, name)
		h.Admin.Patch("/clusters/"+c.id, map[string]any{"labels": map[string]string{"read": "back"}}).Status(200)
		require.Equal(t, before, c.findings(""), name)
	}
}

func TestAnyTextIsStored(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	odd := release("shop", "1.0.0", oldCronJob, "nul\x00", "bytes\xff", `plain\u0000`, strings.Repeat("long", 5000))
	odd.Tags = map[string]string{"team": strings.Repeat("é", 9000)}
	c.report(running("1.24", odd))
	h.Admin.Patch("/clusters/prod", map[string]string{"name": "read-back"}).Status(200)
	var names []string
	for _, f := range c.findings("") {
		names = append(names, f.Name)
		require.Equal(t, strings.Repeat("é", fleet.MaxOwnerLength), f.Owner)
	}
	require.ElementsMatch(t, []string{"nul\ufffd", "bytes\ufffd", `plain\u0000`, strings.Repeat("long", 5000)}, names)
	h.Admin.Get("/findings?q=%00").Status(422)
	h.Admin.Get("/findings?cursor=nonsense").Status(400)
	require.Contains(t, h.Admin.Get("/findings?target=next").Status(422).Body, "such as 1.32")
}

func TestSilentAgentMakesTheVerdictUnknown(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	c.report(mended)
	wait(t, h, 29*time.Minute)
	require.Len(t, list[fleet.ClusterView](h, "/clusters?verdict=ready"), 1)
	wait(t, h, 2*time.Minute)
	require.Len(t, list[fleet.ClusterView](h, "/clusters?verdict=unknown&silent=true"), 1)

	c.report(broken)
	wait(t, h, time.Hour)
	require.False(t, c.findings("")[0].Visible)

	c.report(mended)
	require.Equal(t, assess.Ready, c.detail("").Verdict)
	h.Advance(time.Hour)
	require.Equal(t, "unknown", h.Admin.Get("/clusters/prod/verdict").Status(200).Field("verdict"), "the gate does not wait for the job")
}

func TestArchivingIsNoFixAndRestoringNoRegression(t *testing.T) {
	h := apitest.New(t)
	c := addCluster(t, h, "prod")
	c.report(broken)
	h.Admin.Post("/clusters", map[string]string{"name": " prod "}).Status(409)
	h.Admin.Post("/clusters", map[string]string{"name": "prod,eu"}).Status(422)

	require.Equal(t, "unknown", h.Admin.Patch("/clusters/prod", map[string]bool{"archived": true}).Status(200).Field("verdict"))
	require.Empty(t, list[fleet.ClusterView](h, "/clusters?"))
	require.Empty(t, list[fleet.CauseView](h, "/causes?"))
	require.Equal(t, fleet.Archived, c.findings("state=closed")[0].Outcome)

	h.Admin.Patch("/clusters/prod", map[string]bool{"archived": false}).Status(200)
	require.Zero(t, c.findings("")[0].Regressions)
	require.Equal(t, []string{"opened", "archived", "opened"}, timeline(h, c.findings("")[0]))

	h.OtherOrg().Admin.Delete("/clusters/" + c.id).Status(404)
	h.Admin.Delete("/clusters/" + c.id).Status(204)
	for _, table := range []string{"findings", "finding_events", "finding_groups", "fleet_totals", "inventories"} {
		var left int
		require.NoError(t, h.Org.Installation().Pool().QueryRowContext(t.Context(), "SELECT count(*) FROM "+table).Scan(&left))
		require.Zero(t, left, table)
	}
}

// A field of assess.Finding that has no column would be lost on the way.
func TestStoredFindingsEqualTheAssessment(t *testing.T) {
	h := apitest.New(t)
	for _, generated := range sample.New(1, h.Now()).Clusters[:6] {
		c := addCluster(t, h, generated.Name)
		c.report(generated.Inventory(0))
		stored, err := h.Org.Cluster(t.Context(), c.id)
		require.NoError(t, err)
		input, err := h.Server.Ingest.Input(t.Context(), stored, h.Now())
		require.NoError(t, err)
		result, err := assess.Assess(input)
		require.NoError(t, err)
		require.NotEmpty(t, result.Findings)
		for _, want := range result.Findings {
			got, err := h.Org.Finding(t.Context(), fleet.FindingID(stored.ID, want.Key))
			require.NoError(t, err)
			require.Equal(t, want.Severities.For(stored.Running+1), got.View(stored, kube.Version{}).Severity)
			got.Severities = want.Severities
			require.JSONEq(t, string(encode(t, want)), string(encode(t, got.Finding)))
		}
	}
}
