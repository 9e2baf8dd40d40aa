// Package catalog holds what Headway knows about Kubernetes and its add-ons, as embedded YAML.
package catalog

import (
	"sync"

	"headway/backend/internal/judge/kube"
)

// Catalog is read-only once loaded. Each YAML file sets some of its fields.
type Catalog struct {
	// Date is when the catalog was last brought up to date, as YYYY-MM-DD.
	Date string `yaml:"date"`
	// Oldest and Newest bound the releases that the catalog can answer for.
	Oldest kube.Minor `yaml:"oldest"`
	Newest kube.Minor `yaml:"newest"`

	APIs            Section[Family]    `yaml:"apis"`
	Programs        Section[Program]   `yaml:"programs"`
	OwnObjects      Section[OwnObject] `yaml:"ownObjects"`
	Inspected       []string           `yaml:"inspected"`
	DefaultedFields []string           `yaml:"defaultedFields"`

	AddOns Section[AddOn] `yaml:"addOns"`
	// Table is emptied as it is merged into the add-ons.
	Table       Table                   `yaml:",inline"`
	Charts      Section[Chart]          `yaml:"charts"`
	Repackagers Section[Repackager]     `yaml:"repackagers"`
	Traits      Section[Trait]          `yaml:"traits"`
	Checklist   Section[ChecklistEntry] `yaml:"checklist"`
	Skews       Section[Skew]           `yaml:"skews"`
	Nodes       Section[NodeSoftware]   `yaml:"nodes"`
	PoolLabels  Section[PoolLabel]      `yaml:"poolLabels"`
	Providers   Section[Provider]       `yaml:"providers"`
	Libraries   Section[Library]        `yaml:"libraries"`
	Settings    Section[SettingTable]   `yaml:"settings"`
	OwnSettings Section[OwnSettings]    `yaml:"ownSettings"`
	Runbooks    Section[Runbook]        `yaml:"runbooks"`
	Calendars   Section[Calendar]       `yaml:"calendars"`

	Distributions Section[Distribution] `yaml:"distributions"`

	// Digest changes whenever an entry does.
	Digest string `yaml:"-"`
	// Bundle is what the catalog was read from.
	Bundle Bundle `yaml:"-"`
	// Overlay is the user's files at the end of the bundle, and Edition is that of the files below them.
	Overlay []File  `yaml:"-"`
	Edition Edition `yaml:"-"`

	settings map[string]func() *Settings
	apis     apiIndex
	addOns   addOnIndex
	traits   map[string][]*Trait
	offers   *sync.Map
}

// index prepares the look-ups, once all files are read.
func (c *Catalog) index() {
	c.settings = indexSettings(c.Settings)
	c.apis = indexAPIs(c.APIs)
	c.addOns = indexAddOns(c.AddOns)
	c.traits = indexTraits(c.Traits)
	c.offers = new(sync.Map)
}
