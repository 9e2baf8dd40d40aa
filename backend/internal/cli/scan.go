package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"headway/agent/push"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/report"
	"headway/backend/internal/judge/waiver"
	"headway/backend/internal/service/catalogsource"
	"headway/backend/internal/source/manifest"
)

// fileGCPercent trades a few megabytes for time: parsing leaves much garbage and keeps little.
const fileGCPercent = 400

// scan is one run of `headway scan`.
type scan struct {
	targetFlag, fromFlag *versionValue

	output
	kubeconfig          kubeconfig
	files               fileFlags
	target, from        kube.Version
	namespace, provider string
	auditLogs           []string
	catalogs            []string
	waiverFile          string
	allowEmpty          bool
	baselineFile        string
	server              push.Options
	selector            string

	// health also reads how the cluster is doing, and onJudged, if set, is told of the outcome before it is printed.
	health   bool
	onJudged func(*input, *answer.Judgement, kube.Minor)

	catalog  *catalog.Catalog
	waivers  []waiver.Waiver
	baseline *report.Report
	audit    auditTrail
	images   imageSource
	progress *progress
}

func scanCommand() *cobra.Command { return new(scan).command() }

func (s *scan) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH... | -]",
		Short: "Find what blocks a move of a cluster, or of manifests, to a Kubernetes version",
		Long: "Scan reads the current cluster, or else files, folders and standard input, and says what\n" +
			"blocks a move to the target. It needs no server and changes nothing.\n\n" + exitCodesHelp,
		Example: "  headway scan\n" +
			"  headway scan --all-contexts --target 1.34\n" +
			"  headway scan deploy/ --from 1.31 --target 1.34 -o sarif\n" +
			"  headway scan charts/web --values prod.yaml --target 1.34",
		RunE: func(cmd *cobra.Command, paths []string) error {
			paths, err := s.settle(cmd, paths)
			if err != nil {
				return err
			}
			return s.run(cmd, paths)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	s.targetFlag = minorFlag(cmd, &s.target, "target", "version to move to, such as 1.35, exactly 1.35.4, or OpenShift's 4.22 (default: the next minor, or for files without --from the newest known)")
	s.fromFlag = minorFlag(cmd, &s.from, "from", "version that the files, or the audit log, are used with now")
	s.addOutputFlags(cmd)
	s.addPlanFlag(cmd)
	s.files.addFlags(flags)
	s.kubeconfig.addFlags(cmd)
	flags.BoolVar(&s.Fleet, "all-contexts", false, "scan every context of the kubeconfig")
	flags.StringVarP(&s.namespace, "namespace", "n", "", "scan only the namespace with this `name`")
	flags.StringVar(&s.provider, "provider", "", "`name` of the provider, such as eks (default: told from the cluster)")
	flags.StringArrayVar(&s.auditLogs, "audit-log", nil, "audit log `file` or folder, or - for standard input; may be repeated")
	flags.StringVar(&s.audit.cluster, "audit-cluster", "", "`name` of the cluster to read from an export of several (default: the context's)")
	s.images.addFlags(flags)
	flags.StringVar(&s.waiverFile, "waivers", "", "waiver `file` (default: "+waiver.DefaultFile+", if there is one)")
	catalogFlag(flags, &s.catalogs)
	flags.BoolVar(&s.allowEmpty, "allow-empty", false, "be ready even if the files hold no object")
	flags.StringVar(&s.baselineFile, "baseline", "", "`file` with an earlier --output json; only what is new counts for the exit code")
	flags.StringVar(&s.selector, "selector", "", "take --from and the target from the server's clusters with these `labels`, such as env=prod")
	flags.StringVar(&s.server.Server, "server", "", "`URL` of the Headway server, for --selector (default: HEADWAY_SERVER)")
	accessFlags(flags, &s.server)
	cmd.MarkFlagsMutuallyExclusive("all-contexts", "baseline")
	cmd.MarkFlagsMutuallyExclusive("all-contexts", "context")
	cmd.MarkFlagsMutuallyExclusive("all-contexts", "audit-log")
	return cmd
}

func (s *scan) run(cmd *cobra.Command, paths []string) error {
	if err := cmp.Or(s.settleFormat(), s.checkInputs(cmd, paths), s.load(cmd.Context())); err != nil {
		return err
	}
	s.progress = newProgress(cmd.ErrOrStderr())
	results, err := s.judgeAll(cmd, paths)
	s.progress.erase()
	if err != nil {
		return err
	}
	reports := make([]*report.Report, len(results))
	for i, a := range results {
		reports[i] = a.Report
	}
	if s.baseline != nil {
		s.compare(cmd, reports[0])
	}
	noteIdleWaivers(cmd, results)
	s.images.noteTrouble(cmd)
	err = s.print(cmd, reports...)
	if errors.Is(err, exitUnknown) && slices.ContainsFunc(results, func(a *scanResult) bool { return a.err != nil }) {
		return errors.New("not every context could be read")
	}
	return err
}

// settle fills in what the command line left to the settings file and the server, and returns the paths to read.
func (s *scan) settle(cmd *cobra.Command, paths []string) (_ []string, err error) {
	if len(paths) > 0 || !slices.ContainsFunc([]string{"kubeconfig", "context", "all-contexts", "namespace", "audit-log"}, cmd.Flags().Changed) {
		if paths, err = s.files.load(cmd, paths); err != nil {
			return nil, err
		}
	}
	for _, flag := range []string{"exclude", "selector", "server"} {
		if cmd.Flags().Changed(flag) && len(paths) == 0 {
			return nil, fmt.Errorf("--%s is for files: name them", flag)
		}
	}
	return paths, s.followClusters(cmd)
}

// checkInputs refuses flags that would be ignored, since their user expects another answer.
func (s *scan) checkInputs(cmd *cobra.Command, paths []string) error {
	if s.from.Minor != 0 && len(paths) == 0 && len(s.auditLogs) == 0 {
		return errors.New("--from is for files: name them, or leave it out to scan the cluster, which tells its own version")
	}
	if len(paths) == 0 && (cmd.Flags().Changed("values") || cmd.Flags().Changed("fetch")) {
		return errors.New("--values and --fetch are for files: name them")
	}
	if s.audit.cluster != "" && len(s.auditLogs) == 0 {
		return errors.New("--audit-cluster goes with --audit-log")
	}
	if slices.Contains(paths, manifest.StdinPath) && slices.Contains(s.auditLogs, manifest.StdinPath) {
		return errors.New("standard input can hold manifests or an audit log, not both")
	}
	for _, flag := range []string{"context", "all-contexts", "namespace"} {
		if cmd.Flags().Changed(flag) && (len(paths) > 0 || s.from.Minor != 0) {
			return fmt.Errorf("--%s is for a cluster, so it goes with neither a path nor --from", flag)
		}
	}
	return nil
}

func (s *scan) load(ctx context.Context) (err error) {
	s.catalog, err = catalogsource.Open(ctx, s.catalogs)
	if debug.SetGCPercent(fileGCPercent); err != nil {
		return err
	}
	if err := s.catalog.CheckProvider(s.provider); err != nil {
		return err
	}
	if err := s.images.open(s.catalog); err != nil {
		return err
	}
	if s.baselineFile != "" {
		if s.baseline, err = readBaseline(s.baselineFile); err != nil {
			return err
		}
	}
	s.waivers, err = readWaivers(cmp.Or(s.waiverFile, waiver.DefaultFile))
	s.waivers = append(s.waivers, s.files.waivers...)
	if s.waiverFile == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func readWaivers(path string) ([]waiver.Waiver, error) {
	text, err := readUpTo(path, waiver.MaxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("read waivers: %w", err)
	}
	return waiver.Parse(path, text)
}
