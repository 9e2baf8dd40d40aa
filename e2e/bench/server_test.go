package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"headway/backend/sample"
	"headway/e2e/lab"
)

// BenchmarkServer grows one fleet to a tenth of its size and then to all of it, as loading it twice would take long.
func BenchmarkServer(b *testing.B) {
	f, clusters := serveFleet(b), scaled(1000)
	load := func(clusters int) cost {
		agents := f.grow(clusters)
		return f.cost(func() { each(agents, 1, f.sendFirst) })
	}
	first := load(max(clusters/10, 1))
	f.waiveACause("kind=CronJob")
	tenth := f.upkeep()
	first = first.plus(load(clusters))

	findings := f.count("SELECT count(*) FROM findings WHERE closed_at IS NULL")
	require.GreaterOrEqual(b, findings, clusters*f.bulk.Findings)
	copyOut, copyIn := f.bareCopy()
	figure(fmt.Sprintf("First reports, %d clusters, %d findings", clusters, findings), seconds(first.wall), ratio("bare COPY", first.wall, copyIn.wall), "within 6 times")
	figure("", first.perItem(clusters), "bare COPY: "+copyIn.perItem(clusters), "none")

	f.laterReports()
	f.exports(findings, copyOut)
	f.compareUpkeep(tenth)
	for _, page := range f.browseHistory() {
		figure(page.name, page.String(), fmt.Sprintf("%d closed findings", findings), page.goal())
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func ratio(baseline string, measured, base time.Duration) string {
	return fmt.Sprintf("%s %s (%.1f times)", baseline, seconds(base), measured.Seconds()/base.Seconds())
}

// bareCopy copies the open findings out, and into a table without indexes.
func (f *servedFleet) bareCopy() (out, in cost) {
	ctx, conn := f.b.Context(), f.db.PgConn()
	const open = "COPY (SELECT * FROM findings WHERE closed_at IS NULL) TO STDOUT "
	file, err := os.CreateTemp(f.b.TempDir(), "rows")
	require.NoError(f.b, err)
	defer file.Close()
	buffered := bufio.NewWriterSize(file, 1<<20)
	_, err = conn.CopyTo(ctx, buffered, open+"(FORMAT binary)")
	require.NoError(f.b, errors.Join(err, buffered.Flush()))
	out = f.cost(func() { _, err = conn.CopyTo(ctx, io.Discard, open+"(FORMAT csv)") })
	require.NoError(f.b, err)

	_, err = f.db.Exec(ctx, "CREATE TABLE bare (LIKE findings)")
	require.NoError(f.b, err)
	in = f.cost(func() {
		_, err = conn.CopyFrom(ctx, io.NewSectionReader(file, 0, math.MaxInt64), "COPY bare FROM STDIN (FORMAT binary)")
	})
	require.NoError(f.b, err)
	_, err = f.db.Exec(ctx, "DROP TABLE bare")
	require.NoError(f.b, errors.Join(err, os.Remove(file.Name())))
	return out, in
}

func (f *servedFleet) laterReports() {
	rate := func(what string, agents []*fakeAgent, reports int, act func(*fakeAgent), goal string) {
		var since uint64
		require.NoError(f.b, f.db.QueryRow(f.b.Context(), "SELECT pg_current_xact_id()").Scan(&since))
		rounds := max(reports/len(agents), 1)
		reports = rounds * len(agents)
		spent := f.cost(func() { each(agents, rounds, act) })
		rewritten := f.count("SELECT count(*) FROM findings WHERE changed > $1", since)
		figure(what, fmt.Sprintf("%.0f a second", float64(reports)/spent.wall.Seconds()),
			fmt.Sprintf("%d findings written; %s", rewritten, spent.perItem(reports)), goal)
	}
	rate("Unchanged reports, with health", f.agents, 5000, f.sendUnchanged, "2,000 a second, none written")
	rate("Reports in which only health changed", f.changing(), 1, f.sendOtherHealth, "none written")
	rate("Reports with 1% changed", f.changing(), 1, f.sendChanged, "200 a second")
}

func (f *servedFleet) exports(findings int, copyOut cost) {
	for _, format := range []string{"csv", "ndjson"} {
		var size int64
		spent := f.cost(func() {
			size = f.do(http.MethodGet, "/export?format="+format+"&target="+sample.BulkTarget.String(), lab.AdminToken, nil)
		})
		figure(fmt.Sprintf("Export of %d findings as %s, %d MiB", findings, format, size>>20), seconds(spent.wall), ratio("COPY TO", spent.wall, copyOut.wall), "within 3 times")
		figure("", spent.perItem(len(f.agents)), "COPY TO: "+copyOut.perItem(len(f.agents)), "none")
	}
	figure("Peak memory of serve so far", peakOf(f.Pid), "", "constant")
}

func peakOf(pid int) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	_, _ = fmt.Sscan(rest, &kib)
	return fmt.Sprintf("%d MiB", kib>>10)
}

// upkeep is what is timed at both sizes.
type upkeep struct {
	pages                    []timedPage
	reassess, startUp, check time.Duration
}

func (f *servedFleet) upkeep() (u upkeep) {
	campaign := f.startCampaign()
	f.move(f.agents[0], 24)
	f.settle()
	u.pages = f.timeRequests(dashboardRequests, campaign)
	f.Admin.Delete("/campaigns/" + campaign)

	// A catalog of another digest has this same effect.
	const stale = "SELECT count(*) FROM clusters WHERE generation = -1"
	_, err := f.db.Exec(f.b.Context(), "UPDATE clusters SET generation = -1")
	require.NoError(f.b, err)
	until := func(left int) {
		for f.count(stale) > left {
			time.Sleep(20 * time.Millisecond)
		}
	}
	until(len(f.agents) - 1)
	u.reassess = f.cost(func() { until(0) }).wall

	checked := measure(f.b, 5, lab.Command{
		Path: lab.Binary(f.b, "headway"), Env: []string{"HEADWAY_TOKEN=" + lab.AdminToken},
		Args: []string{"check", "--server", f.URL, "--cluster", f.bulk.Name(0), "--target", sample.BulkTarget.String()},
	})
	require.Equal(f.b, 1, checked.Code, checked.Stderr)
	u.check = checked.wall

	require.NoError(f.b, f.Signal(os.Interrupt))
	<-f.Exited
	u.startUp = f.start()
	return u
}

func (f *servedFleet) compareUpkeep(tenth upkeep) {
	full := f.upkeep()
	for i, page := range full.pages {
		figure(page.name, page.String(), "at a tenth: "+tenth.pages[i].String(), page.goal())
	}
	figure("Reassessment after a new catalog", seconds(full.reassess), ratio("at a tenth", full.reassess, tenth.reassess), "linear")
	figure("headway check of one cluster", millis(full.check), ratio("at a tenth", full.check, tenth.check), "linear")
	figure("Start of serve, with Postgres", seconds(full.startUp), ratio("at a tenth", full.startUp, tenth.startUp), "linear")
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
