package bench

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/backend/sample"
	"headway/e2e/lab"
)

const (
	changedPerSecond = 20
	timesPerRequest  = 20
	// timePerRequest gives a slow request fewer tries.
	timePerRequest = 2 * time.Second
)

// dashboardRequests are those of each page, with filters that match much, little and nothing. {t} is the target, and {t}.3 a patch of it.
// At 1.27.20 every cluster is spared three findings that it has for 1.27.
var dashboardRequests = strings.Fields(`
	/summary /summary?{t}&label=env=prod /clusters /clusters?{t}&sort=-blockers /clusters?verdict=ready&{t} /clusters?q=nowhere
	/clusters/{cluster}?{t} /clusters/{cluster}/plan?{t} /destinations /waivers /catalog
	/clusters/{cluster}/components?{t} /components?{t} /node-pools
	/clusters/{moved}/moves /clusters/{cluster}/drain /failures

	/findings /findings?{t} /findings?{t}&cursor={next} /findings?{t}&sort=cause /findings?{t}&cluster={cluster}
	/findings?{t}&cause={cause} /findings?{t}&owner=team-07 /findings?{t}&label=region=region-3 /findings?{t}&namespace=service-123
	/findings/{finding}?{t}
	/findings?{t}&severity=broken /findings?{t}&kind=Nothing /findings?{t}&namespace=nowhere /findings?{t}&owner=nobody
	/findings?{t}&unowned=true&kind=CronJob /findings?{t}&waived=true
	/findings?{t}&q=service /findings?{t}&q=service-123-45 /findings?{t}&q=nowhere

	/causes /causes?{t} /causes?{t}&owner=team-07 /causes?{t}&cluster={cluster} /causes?{t}&label=env=prod /causes?{t}&kind=CronJob
	/causes?{t}&namespace=service-123
	/causes?{t}&owner=nobody /causes?{t}&q=service-12 /causes/{cause}?{t}
	/owners?{t} /usage?{t} /findings/count?{t} /findings/count?{t}&namespace=nowhere
	/findings/count?{t}&label=env=prod /causes?{t}&waived=false

	/summary?{t}.3 /findings?{t}.3 /causes?{t}.3
	/summary?target=1.27.20 /findings?target=1.27.20 /causes?target=1.27.20 /owners?target=1.27.20 /causes?target=1.27.20&label=env=prod

	/campaigns /campaigns/{campaign} /campaigns/{campaign}/clusters /campaigns/{campaign}/teams /campaigns/{campaign}/causes
	/campaigns/{campaign}/report /campaigns/{campaign}/untested /team-progress?owner=team-07`)

// componentRequests are for a fleet that has components.
var componentRequests = strings.Fields(`
	/components?{t}&label=env=prod /components/{component}?{t} /components/{component}/clusters?{t}
	/components/{component}/clusters?{t}&unvouched=true /libraries /libraries/uses?{t} /libraries/uses?{t}&library=client-go&version=0.24
	/registries /images`)

// historyRequests are timed last, with as many closed findings as open ones.
var historyRequests = strings.Fields(`
	/findings?{t}&state=closed /findings?{t}&state=closed&cluster={cluster} /findings?{t}&state=closed&cause={cause}
	/findings?{t}&state=closed&owner=team-07 /findings?{t}&state=closed&label=region=region-3
	/findings?{t}&state=closed&owner=nobody /findings?{t}&state=closed&namespace=nowhere /findings?{t}&state=closed&kind=Nothing
	/findings?{t}&state=closed&label=env=none /findings?{t}&state=closed&severity=broken /findings?{t}&state=closed&waived=true
	/findings?{t}&state=closed&apiVersion=nothing/v1 /findings?{t}&state=closed&q=nowhere /findings?{t}&state=closed&q=zq
	/findings?{t}&state=closed&q=service /findings?{t}&state=closed&q=service-123-45 /findings?{t}&state=closed&q=cluster-0007
	/findings?{t}&state=closed&q=nowhere&kind=CronJob /findings?{t}&state=closed&q=service&owner=nobody
	/findings?{t}&state=closed&apiVersion=batch/v1beta1 /findings?{t}&state=closed&rule=nothing`)

type timedPage struct {
	name        string
	median, p95 time.Duration
}

// startCampaign returns the id of one with three waves.
func (f *servedFleet) startCampaign() string {
	var waves []map[string]string
	for i, env := range []string{"dev", "staging", "prod"} {
		waves = append(waves, map[string]string{"name": env, "selector": "env=" + env, "due": time.Now().AddDate(0, i+1, 0).Format(time.DateOnly)})
	}
	return f.Admin.Post("/campaigns", map[string]any{"name": "Upgrade", "target": sample.BulkTarget.String(), "waves": waves}).Status(http.StatusCreated).Field("id")
}

// waiveACause has the first cluster report, and waives the cause of one of its findings that match a filter, in all clusters to come.
func (f *servedFleet) waiveACause(filter string) {
	f.sendFirst(f.agents[0])
	cause := gjson.Get(f.Admin.Get("/findings?target="+sample.BulkTarget.String()+"&"+filter).Status(http.StatusOK).Body, "items.0.causeKey").Str
	until := time.Now().AddDate(0, 1, 0).Format(time.DateOnly)
	f.Admin.Post("/waivers", map[string]any{"type": "accepted", "reason": "Later", "until": until, "causes": []string{cause}}).Status(http.StatusCreated)
}

// settle waits until no cluster is left to be assessed.
func (f *servedFleet) settle() {
	f.awaitNone("SELECT (SELECT count(*) FROM reassessments) + (SELECT count(*) FROM trial_news)")
}

// awaitNone waits until a query counts nothing. It pauses for long enough to take little of the cores.
func (f *servedFleet) awaitNone(query string, args ...any) {
	for begin := time.Now(); ; {
		start := time.Now()
		if f.count(query, args...) == 0 {
			return
		}
		require.Less(f.b, time.Since(begin), 30*time.Minute, query)
		time.Sleep(min(20*time.Millisecond+50*time.Since(start), time.Second))
	}
}

// browseHistory gives each open finding a closed twin, as a fleet's reports would take months to.
func (f *servedFleet) browseHistory() []timedPage {
	var columns string
	require.NoError(f.b, f.db.QueryRow(f.b.Context(), `SELECT string_agg(quote_ident(column_name), ', ') FROM information_schema.columns
		WHERE table_name = 'findings' AND column_name NOT IN ('id', 'closed_at', 'outcome')`).Scan(&columns))
	_, err := f.db.Exec(f.b.Context(), `INSERT INTO findings (id, closed_at, outcome, `+columns+`)
		SELECT (left(id::text, 19) || right(gen_random_uuid()::text, 17))::uuid, now() - (abs(group_key) % 8000) * interval '1 hour', 'fixed', `+columns+`
		FROM findings WHERE closed_at IS NULL;
		INSERT INTO closings SELECT cluster_id, closed_at, org_id, lower(string_agg(DISTINCT phrase, E'\n')) || E'\n' || upper(string_agg(DISTINCT rule, E'\n'))
		FROM findings, unnest(ARRAY[namespace || '/' || name, writer, kind, api_version, cause_name, owner]) phrase
		WHERE closed_at IS NOT NULL GROUP BY 1, 2, 3 ORDER BY closed_at ON CONFLICT DO NOTHING;
		ANALYZE findings, closings`)
	require.NoError(f.b, err)
	return f.timeRequests(historyRequests, "")
}

func (f *servedFleet) timeRequests(requests []string, campaign string) (pages []timedPage) {
	target := sample.BulkTarget.String()
	var first struct {
		Items []struct{ ID, CauseKey string }
		Next  string
	}
	f.Admin.Get("/findings?target=" + target).Status(http.StatusOK).JSON(&first)
	fill := strings.NewReplacer("{t}", "target="+target, "{cluster}", f.agents[len(f.agents)/2].id, "{next}", first.Next,
		"{cause}", first.Items[0].CauseKey, "{finding}", first.Items[0].ID, "{campaign}", campaign,
		"{moved}", f.agents[0].id, "{component}", sample.BulkOperator)

	defer f.keepReporting()()
	for _, request := range requests {
		var times []time.Duration
		for begin := time.Now(); len(times) < timesPerRequest && time.Since(begin) < timePerRequest; {
			start := time.Now()
			f.do(http.MethodGet, fill.Replace(request), lab.AdminToken, nil)
			times = append(times, time.Since(start))
		}
		pages = append(pages, summarize(request, times))
	}
	return pages
}

func summarize(name string, times []time.Duration) timedPage {
	slices.Sort(times)
	return timedPage{name, times[len(times)/2], times[(len(times)*95-1)/100]}
}

func (p timedPage) String() string { return "p95 " + millis(p.p95) + ", median " + millis(p.median) }

func (p timedPage) goal() string {
	if strings.Contains(p.name, "q=") {
		return "p95 under 500 ms"
	}
	if strings.Contains(p.name, "/causes?") && strings.Contains(p.name, "&") {
		return "p95 under 300 ms"
	}
	return "p95 under 100 ms"
}

// keepReporting sends changed reports at a steady rate. stop returns how long each took.
func (f *servedFleet) keepReporting() (stop func() []time.Duration) {
	done, tick := make(chan struct{}), time.Tick(time.Second/changedPerSecond)
	var next atomic.Int64
	var senders sync.WaitGroup
	var times [agentsAtOnce][]time.Duration
	for i := range times {
		senders.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-tick:
					agent := f.changing()[int(next.Add(1))%len(f.changing())]
					agent.Lock()
					start := time.Now()
					f.sendChanged(agent)
					times[i] = append(times[i], time.Since(start))
					agent.Unlock()
				}
			}
		})
	}
	return func() []time.Duration {
		close(done)
		senders.Wait()
		return slices.Concat(times[:]...)
	}
}
