package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Chart is a chart that an add-on's own list of charts does not describe.
type Chart struct {
	Name string `yaml:"name"`
	// Publishers are words of which its repository's address must have one. Without any, those of the add-on count.
	Publishers []string `yaml:"publishers"`
	// AddOn is what it installs, or a part of. Without Installs, its versions count as those of that add-on's first chart.
	AddOn string `yaml:"addOn"`
	// Installs numbers a chart that counts in its own way, oldest first. It ends with the newest version that is known.
	Installs []Installed `yaml:"installs"`
	// Image and Switch are paths in the values of a chart that holds more than the add-on: of its image, and of what turns it off.
	Image  string `yaml:"image"`
	Switch string `yaml:"switch"`
	// OffByDefault is set where values have to turn that switch on.
	OffByDefault bool `yaml:"offByDefault"`
	// Umbrella is set where it also installs components that the catalog does not know.
	Umbrella bool `yaml:"umbrella"`
	// Generic is set where it deploys only what its values say, or CRDs.
	Generic bool   `yaml:"generic"`
	Source  string `yaml:"source"`
}

// Installed is the release that a chart installs from one of its versions on.
type Installed struct {
	Chart   Release `yaml:"chart"`
	Release Release `yaml:"release"`
}

func (c Chart) id() string { return strings.Join(append([]string{c.Name}, c.Publishers...), " ") }

// IsOn reports whether a chart installs its add-on, given the switches that values set.
func (c Chart) IsOn(switches map[string]bool) bool {
	on, isSet := switches[c.Switch]
	return on || !isSet && !c.OffByDefault
}

func (c Chart) validate() error {
	if c.Name == "" || c.Generic == (c.AddOn != "") {
		return errors.New("a chart needs a name, and either an addOn or generic: true")
	}
	for i, one := range c.Installs {
		if !one.Chart.Known() || !one.Release.Known() || i > 0 && !c.Installs[i-1].Chart.Before(one.Chart) {
			return fmt.Errorf("chart %s: each entry of installs needs a chart and a release, oldest first", c.Name)
		}
	}
	if err := validateSource(c.Source); err != nil {
		return fmt.Errorf("chart %s: %w", c.Name, err)
	}
	return nil
}

// Repackager is a word in the address of a publisher of its own charts for other people's software.
type Repackager string

func (r Repackager) id() string { return string(r) }

func (Repackager) validate() error { return nil }

// KnownChart is what the catalog makes of a chart's name and repository. It is zero for one that it does not know.
type KnownChart struct {
	AddOn *AddOn
	// Numbered is set where the chart's versions are those in the add-on's releases.
	Numbered bool
	// Entry is the chart's own, if it has one.
	Entry Chart
	// Namesake is the add-on whose makers publish another chart of this name.
	Namesake *AddOn
}

// ReleaseOf returns the release that a version of the chart installs, if the catalog can tell.
func (k KnownChart) ReleaseOf(version Release) (release Release) {
	if k.Numbered {
		return k.AddOn.ReleaseOfChart(version)
	}
	installs := k.Entry.Installs
	for i, one := range installs {
		if !version.Before(one.Chart) && (i+1 < len(installs) && version.Before(installs[i+1].Chart) || version.sameLine(one.Chart)) {
			release = one.Release
		}
	}
	return release
}

// VersionOf returns the first version of the chart that installs a release or a later patch of it, if the catalog knows one.
func (k KnownChart) VersionOf(release Release) Release {
	if k.Numbered {
		return k.AddOn.ChartOf(release)
	}
	for _, one := range k.Entry.Installs {
		if one.Release.sameLine(release) && !one.Release.Before(release) {
			return one.Chart
		}
	}
	return Release{}
}

// Chart looks up a chart. Its repository is an address, or only the name that files give it, or empty.
func (c *Catalog) Chart(name, repository string) (known KnownChart) {
	repository = strings.ToLower(repository)
	for _, chart := range slices.Backward(c.Charts) {
		addOn := c.AddOn(chart.AddOn)
		switch {
		case chart.Name != name:
		case len(chart.Publishers) > 0 && !slices.ContainsFunc(chart.Publishers, func(word string) bool { return strings.Contains(repository, word) }):
		case chart.Generic:
			return KnownChart{Entry: chart}
		case addOn != nil && (len(chart.Publishers) > 0 || c.isMakers(addOn, repository)):
			return KnownChart{AddOn: addOn, Numbered: chart.Installs == nil, Entry: chart}
		}
	}
	for i := range c.AddOns {
		addOn := &c.AddOns[i]
		if place := slices.Index(addOn.Charts, name); place >= 0 && c.isMakers(addOn, repository) {
			return KnownChart{AddOn: addOn, Numbered: place == 0 || addOn.ChartIsRelease}
		} else if place >= 0 {
			known.Namesake = addOn
		}
	}
	return known
}

// mirrorWords are in the addresses of repositories that only pass on others' charts.
var mirrorWords = []string{"mirror", "proxy", "remote", "cache"}

// isMakers reports whether a repository has the makers' charts of an add-on, as far as its address tells.
func (c *Catalog) isMakers(a *AddOn, repository string) bool {
	has := func(word string) bool { return strings.Contains(repository, word) }
	_, address, isAddress := strings.Cut(repository, "://")
	_, index, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(a.ChartIndex, "/index.yaml")), "://")
	switch {
	case index != "" && strings.HasPrefix(address, index), a.MovedFrom != "" && strings.HasPrefix(address, pagesOf(a.MovedFrom)):
		return true
	case slices.ContainsFunc(c.Repackagers, func(word Repackager) bool { return has(string(word)) }):
		return false
	case !isAddress, strings.ContainsAny(address, "${"), slices.ContainsFunc(mirrorWords, has):
		return true
	}
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == '.' })
	return slices.ContainsFunc(a.makers(), func(maker string) bool { return slices.Contains(parts, maker) })
}

// pagesOf returns where a GitHub repository publishes its charts.
func pagesOf(repository string) string {
	return strings.Replace(strings.ToLower(repository), "/", ".github.io/", 1)
}

// makers returns the names under which an add-on is published: its own, and those of the owners of its image, its source and its charts.
func (a *AddOn) makers() []string {
	names := []string{a.Name}
	if len(a.Images) > 0 && strings.Contains(a.Images[0], "/") {
		names = append(names, a.Images[0][:strings.IndexByte(a.Images[0], '/')])
	}
	for _, url := range []string{a.Source, a.ReleaseNotes, a.UpgradeGuide, a.ChartIndex} {
		parts := strings.Split(strings.ToLower(url), "/")
		if len(parts) < 4 {
			continue
		}
		switch host := strings.Split(parts[2], "."); {
		case parts[2] == "github.com":
			names = append(names, parts[3])
		case strings.HasSuffix(parts[2], ".github.io"):
			names = append(names, host[0])
		case url == a.ChartIndex && len(host) == 3:
			names = append(names, host[1])
		}
	}
	return names
}

// AddOnFrom returns the add-on that is released from a repository such as github.com/fluxcd/flux2. It is nil if several are.
func (c *Catalog) AddOnFrom(repository string) (found *AddOn) {
	prefix := "https://" + strings.ToLower(repository) + "/"
	for i := range c.AddOns {
		if strings.HasPrefix(strings.ToLower(c.AddOns[i].ReleaseNotes), prefix) || prefix == "https://github.com/"+strings.ToLower(c.AddOns[i].MovedFrom)+"/" {
			if found != nil {
				return nil
			}
			found = &c.AddOns[i]
		}
	}
	return found
}

// NewestOfLine returns the last release of a known one's minor that a version of the chart installs, or itself if there is none.
func (k KnownChart) NewestOfLine(release Release) Release {
	for _, candidate := range k.AddOn.Candidates() {
		if candidate.sameLine(release) && release.Before(candidate) && k.VersionOf(candidate).Known() {
			release = candidate
		}
	}
	return release
}
