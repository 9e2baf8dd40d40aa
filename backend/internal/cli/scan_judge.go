package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"headway/agent/inventory"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/drain"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/plan"
	"headway/backend/internal/judge/report"
	"headway/backend/internal/judge/survey"
	"headway/backend/internal/judge/waiver"
	"headway/backend/internal/source/manifest"
)

// scanResult is what a scan found in one cluster, or in the files.
type scanResult struct {
	*report.Report
	uses []waiver.Use
	// err is why a cluster of a fleet could not be read.
	err error
}

func (s *scan) judgeAll(cmd *cobra.Command, paths []string) ([]*scanResult, error) {
	if s.Fleet {
		return s.fleet(cmd.Context())
	}
	if len(s.auditLogs) > 0 && len(paths) == 0 && s.from.Minor == 0 {
		s.audit.context = s.kubeconfig.contextName()
	}
	if err := s.audit.read(cmd.Context(), s.auditLogs, cmd.InOrStdin(), s.progress); err != nil {
		return nil, err
	}
	in, err := s.input(cmd, paths)
	if err != nil {
		return nil, err
	}
	a, err := s.judge(cmd.Context(), in)
	return []*scanResult{a}, err
}

func (s *scan) input(cmd *cobra.Command, paths []string) (*input, error) {
	if len(paths) > 0 || s.from.Minor != 0 {
		return s.readFiles(cmd.Context(), paths, cmd.InOrStdin())
	}
	if !s.health && isRedirected(cmd.InOrStdin()) && !slices.Contains(s.auditLogs, manifest.StdinPath) {
		note(cmd, "Scanning the cluster. To scan standard input, pass - as the path.")
	}
	in, err := s.readCluster(cmd.Context(), s.kubeconfig, s.progress.of("Reading the cluster"))
	if errors.Is(err, errNoCluster) && len(s.auditLogs) > 0 {
		return s.readNoCluster(cmd.Context())
	}
	return in, err
}

func (s *scan) judge(ctx context.Context, in *input) (*scanResult, error) {
	in.Catalog, in.Now, in.From, in.FromPatch, in.Provider = s.catalog, time.Now(), s.from.Minor, s.from, s.providerOf(in.Inventory)
	in.Deployed = s.deployed()
	s.audit.addTo(in)
	in.Calls = slices.Concat(in.Calls, in.counted)
	if err := s.images.addTo(ctx, in, s.progress); err != nil {
		return nil, err
	}
	var drained *drain.Result
	judged, err := answer.Judge(in.Input, waiver.For(s.waivers, in.cluster, nil), func(result *assess.Result) error {
		result.Gaps = slices.DeleteFunc(slices.Concat(in.gaps, result.Gaps), func(gap assess.Gap) bool {
			// With no version on either side there is no move, so no component needs a basis.
			return gap.Kind == assess.GapEmpty && (s.allowEmpty || in.AuditOnly) || gap.Kind == assess.GapComponent && result.Running == 0 && s.target.Minor == 0
		})
		drained = in.checkDrain(result)
		return nil
	})
	if err != nil {
		return nil, err
	}
	judged = judged.At(s.target)
	target := s.targetFrom(judged.Running)
	if s.onJudged != nil {
		s.onJudged(in, judged, target)
	}
	in.scanned.AuditEvents = s.audit.events
	return &scanResult{uses: judged.Waived.Uses, Report: &report.Report{
		Cluster: in.cluster, CatalogDate: s.catalog.Date, Scanned: in.scanned, Running: judged.Running, Drain: drained,
		Answer: judged.Answer(target), Plan: plan.Build(in.Input, judged, target),
	}}, nil
}

// providerOf takes a version that is typed as OpenShift's to mean that provider, where nothing names another.
func (s *scan) providerOf(inv *inventory.Inventory) string {
	typed := func(flag *versionValue) bool { return flag != nil && flag.openShift }
	if s.provider == "" && (typed(s.targetFlag) || typed(s.fromFlag)) && !survey.Recognises(s.catalog, inv) {
		return catalog.OpenShift
	}
	return s.provider
}

// targetFrom returns the target of a move from a minor, which may be unknown.
func (s *scan) targetFrom(running kube.Minor) kube.Minor {
	if s.target.Minor == 0 && running != 0 {
		return min(running+1, kube.MaxMinor)
	}
	return cmp.Or(s.target.Minor, s.catalog.Newest)
}

// noteIdleWaivers says, once each, why waivers had no effect anywhere.
func noteIdleWaivers(cmd *cobra.Command, results []*scanResult) {
	var uses []waiver.Use
	settled := map[string]bool{}
	for _, a := range results {
		uses = append(uses, a.uses...)
	}
	for _, use := range uses {
		settled[use.ID] = settled[use.ID] || use.State == waiver.Active
	}
	for _, use := range uses {
		if !settled[use.ID] {
			settled[use.ID] = true
			note(cmd, use.Note())
		}
	}
}
