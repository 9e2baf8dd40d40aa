package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"headway/agent/inventory"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/report"
	"headway/backend/internal/judge/wording"
	"headway/backend/internal/source/manifest"
)

const (
	// fleetWidth is how many contexts are read at once.
	fleetWidth = 8

	gapCluster assess.GapKind = "cluster"
)

// input is what has been read of one cluster, or of the files.
type input struct {
	assess.Input
	cluster string
	scanned report.Scanned
	gaps    []assess.Gap
	// counted are the calls that the cluster itself names the callers of.
	counted []inventory.Call

	// These are a cluster's. Its health is nil unless that was asked for.
	identity identity
	health   *inventory.Health
	readAt   time.Time
}

func (s *scan) readFiles(ctx context.Context, paths []string, stdin io.Reader) (*input, error) {
	scanner, err := s.files.scanner(s.catalog, s.from.Minor, s.targetFrom(s.from.Minor))
	if err != nil {
		return nil, err
	}
	scanner.Stdin, scanner.Progress = stdin, s.progress.of("Reading files")
	result, err := interruptible(ctx, func() (*manifest.Result, error) { return scanner.Scan(ctx, paths...) })
	if err != nil {
		return nil, err
	}
	if len(scanner.Values) > 0 && result.Charts == 0 && !slices.Contains(s.files.gave, "values") {
		return nil, errors.New("--values is for a chart, and the files hold none")
	}
	return &input{
		Input:   assess.Input{Inventory: result.Inventory, AuditOnly: len(paths) == 0},
		scanned: report.Scanned{Objects: len(result.Inventory.Objects), Files: len(result.Files), Skipped: result.Skipped, Templates: result.Templates},
	}, nil
}

// readNoCluster lets an audit log be judged where there is no kubeconfig.
func (s *scan) readNoCluster(ctx context.Context) (*input, error) {
	in, err := s.readFiles(ctx, nil, nil)
	if err == nil {
		in.gaps = []assess.Gap{assess.NewGap(gapCluster, "cluster", kube.All, wording.Say("no-kubeconfig"), wording.Say("set-kubeconfig"))}
	}
	return in, err
}

func (s *scan) readCluster(ctx context.Context, config kubeconfig, progress func(done, total int)) (*input, error) {
	cluster, err := s.openCluster(config, progress)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, cluster)
}

// fleet judges every context. One that cannot be read is unknown, and the rest go on.
func (s *scan) fleet(ctx context.Context) ([]*scanResult, error) {
	names, err := s.kubeconfig.contexts()
	if err != nil {
		return nil, err
	}
	results := make([]*scanResult, len(names))
	progress := s.progress.of("Reading clusters")
	var done atomic.Int64
	var readers errgroup.Group
	readers.SetLimit(fleetWidth)
	for i, name := range names {
		readers.Go(func() error {
			tick := func(int, int) { progress(int(done.Load()), len(names)) }
			in, err := s.readCluster(ctx, kubeconfig{s.kubeconfig.path, name}, tick)
			if err == nil {
				results[i], err = s.judge(ctx, in)
			}
			if err != nil {
				results[i] = s.unreached(name, err)
			}
			done.Add(1)
			return ctx.Err()
		})
	}
	return results, readers.Wait()
}

func (s *scan) unreached(name string, err error) *scanResult {
	reason := assess.NewGap(gapCluster, "cluster", kube.All, err.Error(), wording.Say("check-context"))
	return &scanResult{Report: &report.Report{Cluster: name, CatalogDate: s.catalog.Date, Answer: answer.Withheld(s.target.Minor, reason)}, err: err}
}

// interruptible returns at an interrupt even if work is waiting for standard input.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
