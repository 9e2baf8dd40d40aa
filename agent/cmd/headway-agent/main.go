// Command headway-agent reads a cluster and reports it to a Headway server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // The logins that kubectl has built in.
	"k8s.io/client-go/tools/clientcmd"

	"headway/agent/collect"
	"headway/agent/envflag"
	"headway/agent/push"
	"headway/agent/version"
)

func main() {
	collect.PaceGC()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "headway-agent:", err)
		os.Exit(1)
	}
}

type options struct {
	collect             collect.Options
	push                push.Options
	kubeconfig, context string
	interval            time.Duration
	once, print         bool
	healthListen        string
}

func command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "headway-agent --server URL --token-file FILE",
		Short: "Report a cluster to Headway",
		Long: "Reads the cluster that it runs in, or the one in the kubeconfig, and reports it to a Headway server.\n" +
			"Every flag is also an environment variable: --token-file is HEADWAY_TOKEN_FILE.",
		Version: version.Current, Args: cobra.NoArgs, SilenceUsage: true, SilenceErrors: true,
		PreRunE: envflag.Apply,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.push.Server, "server", "", "`URL` of the Headway server")
	flags.StringVar(&o.push.TokenFile, "token-file", "", "`file` with the cluster's token or an enrolment token (default: the token in HEADWAY_TOKEN)")
	flags.StringVar(&o.push.ClusterName, "cluster-name", "", "`name` to enrol under")
	flags.StringToStringVar(&o.push.ClusterLabels, "cluster-labels", nil, "`labels` to enrol with, such as env=prod,region=eu")
	flags.StringVar(&o.push.ProofFile, "proof-file", "", "`file` with a service account token for the audience headway, to enrol with")
	flags.StringVar(&o.push.CAFile, "ca-file", "", "PEM `file` of a private CA that signed the server's certificate")
	flags.StringVar(&o.push.Proxy, "proxy", "", "`URL` of a proxy for the server alone (default: HTTPS_PROXY)")
	flags.BoolVar(&o.push.AllowHTTP, "allow-http", false, "allow plain HTTP beyond loopback")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "kubeconfig `file` (default: KUBECONFIG, or the pod's service account)")
	flags.StringVar(&o.context, "context", "", "`name` of the kubeconfig context")
	flags.StringSliceVar(&o.collect.OwnerKeys, "owner-keys", nil, "more label and annotation `keys` that name an owner")
	flags.BoolVar(&o.collect.SkipSecrets, "skip-secrets", false, "never ask for Secrets, and report the Helm releases in them as not checked")
	flags.DurationVar(&o.interval, "interval", 15*time.Minute, "time between reports")
	flags.BoolVar(&o.once, "once", false, "report once, and exit with 1 if that fails")
	flags.BoolVar(&o.print, "print", false, "print the report and send nothing")
	flags.StringVar(&o.healthListen, "health-listen", "", "`address` to serve /healthz and /readyz on")
	return cmd
}

func (o *options) run(ctx context.Context, stdout io.Writer) error {
	if o.interval < time.Second {
		return fmt.Errorf("--interval must be at least 1s, not %v", o.interval)
	}
	a := &agent{log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	var collector *collect.Collector
	o.push.SigningKeys = func(ctx context.Context) string {
		keys, err := collector.SigningKeys(ctx)
		if err != nil {
			a.log.Warn("the keys that enrolment is checked against could not be read from /openid/v1/jwks", "cause", err)
			return ""
		}
		return keys
	}
	if !o.print {
		client, err := o.pushClient()
		if err != nil {
			return err
		}
		a.send = client.Send
	}
	collector, err := o.collector()
	if err != nil {
		return err
	}
	a.collect, a.rest = collector.Collect, collector.Rest
	switch {
	case o.print:
		return a.print(ctx, stdout)
	case o.once:
		return a.reportOnce(ctx)
	}
	if o.healthListen != "" {
		if err := a.health.serve(ctx, o.healthListen); err != nil {
			return fmt.Errorf("--health-listen: %w", err)
		}
	}
	a.reportEvery(ctx, o.interval)
	return nil
}

func (o *options) pushClient() (*push.Client, error) {
	o.push.Token = os.Getenv("HEADWAY_TOKEN")
	if o.push.Server == "" || o.push.TokenFile == "" && o.push.Token == "" {
		return nil, errors.New("--server and --token-file are needed; --print shows the report without them")
	}
	return push.New(o.push)
}

func (o *options) collector() (*collect.Collector, error) {
	files := clientcmd.NewDefaultClientConfigLoadingRules()
	files.ExplicitPath = o.kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(files, &clientcmd.ConfigOverrides{CurrentContext: o.context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("found no cluster in %s: run in a pod, or set KUBECONFIG to a file that names one", strings.Join(files.GetLoadingPrecedence(), " or "))
	}
	if err != nil {
		return nil, fmt.Errorf("load the kubeconfig: %w", err)
	}
	o.collect.Health = true
	return collect.New(config, o.collect)
}
