package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"headway/backend/internal/judge/kube"
)

// Upstream is the provider whose calendar stands in for those that have none.
const Upstream = "upstream"

// OpenShift is the provider that numbers its releases itself, and that can refuse an upgrade.
const OpenShift = "openshift"

// Provider is a managed service or a distribution.
type Provider struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Hosted is set where it runs the control plane for its users.
	Hosted bool `yaml:"hosted"`

	// Any one of these marks recognises it. Version matches the API server's or a kubelet's.
	Version    *regexp.Regexp `yaml:"version"`
	NodeLabels []string       `yaml:"nodeLabels"`
	Cloud      string         `yaml:"cloud"`
	APIGroup   string         `yaml:"apiGroup"`
	CRISocket  bool           `yaml:"criSocket"`
	// OSImage starts the name of a node's system, and Binding that of a role binding.
	OSImage string `yaml:"osImage"`
	Binding string `yaml:"binding"`
	// ConfigMap is one of those in kube-system whose settings are read.
	ConfigMap string `yaml:"configMap"`
	// Object is the kind of an object, with its group, as in "ClusterVersion.config.openshift.io".
	Object string `yaml:"object"`

	// Manages picks out the objects that it upgrades along with the cluster.
	Manages []Managed `yaml:"manages"`
	// Ships picks out those that it installs and has a release of for each minor, but leaves its users to move.
	Ships []Managed `yaml:"ships"`
	// AddOnNames gives the catalog's names for the add-ons that it calls otherwise.
	AddOnNames map[string]string `yaml:"addOnNames"`
	// NodeImages gives the system that a kubelet reports for each type of its node images, by the type's first word.
	// Under default is the one that an old pool may have if it names no type.
	NodeImages map[string]string `yaml:"nodeImages"`
	// Serverless holds the node labels, as key=value, of nodes whose software is wholly its own.
	Serverless []string `yaml:"serverless"`
	// HoldsForCalls is set where it pauses or refuses upgrades after calls to a version that goes away.
	// HoldsForWrites is set where it does so, but lets get, list and watch pass.
	HoldsForCalls  bool `yaml:"holdsForCalls"`
	HoldsForWrites bool `yaml:"holdsForWrites"`
	// Skew is set where it allows less than Kubernetes does.
	Skew     *Skew     `yaml:"skew"`
	Rollback *Rollback `yaml:"rollback"`
	Price    *Price    `yaml:"price"`
	Source   string    `yaml:"source"`
}

// Holds reports whether the provider, which may be nil, may hold an upgrade back for calls that read or write.
func (p *Provider) Holds(writes bool) bool {
	return p != nil && (p.HoldsForCalls || p.HoldsForWrites && writes)
}

// Releases returns the provider's own names for its release of a minor. The provider may be nil.
func (p *Provider) Releases(minor kube.Minor) []string {
	if p == nil || p.Name != OpenShift {
		return nil
	}
	return minor.OpenShift()
}

// Rollback is the way back that a provider offers.
type Rollback struct {
	// From is the first version that it is offered for, and Days how long at most after an upgrade.
	From   kube.Minor `yaml:"from"`
	Days   int        `yaml:"days"`
	Offer  string     `yaml:"offer"`
	Source string     `yaml:"source"`
}

// Price is a control plane's list price in US dollars an hour.
type Price struct {
	Standard float64 `yaml:"standard"`
	Extended float64 `yaml:"extended"`
	// Charged says when the higher price applies.
	Charged string `yaml:"charged"`
	Source  string `yaml:"source"`
}

func (p Provider) id() string { return p.Name }

// after keeps a service hosted. An entry that is replaced for its price, say, must not make the service's gates its users'.
func (p Provider) after(earlier Provider) Provider {
	p.Hosted = p.Hosted || earlier.Hosted
	return p
}

func (p Provider) validate() error {
	if p.Name == "" || p.Title == "" {
		return errors.New("a provider needs a name and a title")
	}
	if slices.Contains(slices.Concat(p.Manages, p.Ships), Managed{}) {
		return fmt.Errorf("provider %s: an entry of manages or ships needs a tag, a namespace or an image", p.Name)
	}
	if p.Skew != nil {
		if err := p.Skew.validate(); err != nil {
			return err
		}
	}
	return validateSource(p.Source)
}

// Provider returns the provider of a name, or nil.
func (c *Catalog) Provider(name string) *Provider {
	if i := slices.IndexFunc(c.Providers, func(p Provider) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return &c.Providers[i]
	}
	return nil
}

// CheckProvider refuses a name that is neither empty nor a provider's.
func (c *Catalog) CheckProvider(name string) error {
	if name == "" || c.Provider(name) != nil {
		return nil
	}
	names := make([]string, len(c.Providers))
	for i := range c.Providers {
		names[i] = c.Providers[i].Name
	}
	return fmt.Errorf("provider %q is not one of %s", name, strings.Join(names, ", "))
}

// HasLabel reports whether labels hold a "key", or a "key=value".
func HasLabel(labels map[string]string, label string) bool {
	key, wanted, valued := strings.Cut(label, "=")
	value, found := labels[key]
	return found && (!valued || value == wanted)
}

// Calendar is when one provider stops supporting each minor.
type Calendar struct {
	Provider string    `yaml:"provider"`
	Versions []Support `yaml:"versions"`
	Source   string    `yaml:"source"`
}

// Support is the last days of a minor's support. Extended is zero where none is offered or known.
type Support struct {
	Version kube.Minor `yaml:"version"`
	// Released is when the Kubernetes project published it.
	Released Day `yaml:"released"`
	Standard Day `yaml:"standard"`
	Extended Day `yaml:"extended"`
}

// Day is a date in UTC.
type Day struct{ time.Time }

// UnmarshalText reads YYYY-MM-DD, quoted or not.
func (d *Day) UnmarshalText(text []byte) (err error) {
	if d.Time, err = time.Parse(time.DateOnly, string(text)); err != nil {
		return fmt.Errorf("%q is not a date such as 2027-03-31", text)
	}
	return nil
}

func (d Day) String() string {
	if d.IsZero() {
		return ""
	}
	return d.Format(time.DateOnly)
}

func (c Calendar) id() string { return c.Provider }

func (c Calendar) validate() error {
	if c.Provider == "" {
		return errors.New("a calendar needs a provider")
	}
	for _, s := range c.Versions {
		if s.Version == 0 || s.Standard.IsZero() || !s.Extended.IsZero() && s.Extended.Before(s.Standard.Time) {
			return fmt.Errorf("calendar %s: %q needs a version, a standard date, and no extended date before that", c.Provider, s.Version)
		}
	}
	return validateSource(c.Source)
}

// NewestOn returns the newest minor that had been released on a day.
func (c *Catalog) NewestOn(day Day) (newest kube.Minor) {
	for _, support := range c.Calendar(Upstream).Versions {
		if !support.Released.IsZero() && !support.Released.After(day.Time) {
			newest = max(newest, support.Version)
		}
	}
	return newest
}

// Calendar returns a provider's own calendar, or else the Kubernetes project's.
func (c *Catalog) Calendar(provider string) *Calendar {
	var fallback *Calendar
	for i := range c.Calendars {
		switch c.Calendars[i].Provider {
		case provider:
			return &c.Calendars[i]
		case Upstream:
			fallback = &c.Calendars[i]
		}
	}
	return fallback
}
