package collect

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"headway/agent/describe"
	"headway/agent/inventory"
)

// namespaceSections is what an inventory of one namespace holds.
var namespaceSections = []inventory.Section{
	inventory.SectionAPIs, inventory.SectionObjects, inventory.SectionHelm,
	inventory.SectionGitOps, inventory.SectionBudgets, inventory.SectionCounters, inventory.SectionComponents, inventory.SectionSettings,
}

// surroundings are the cluster-scoped resources that show which of a namespace's workloads are components.
var surroundings = []string{
	"clusterroles.rbac.authorization.k8s.io", "clusterrolebindings.rbac.authorization.k8s.io", "apiservices.apiregistration.k8s.io",
	"mutatingwebhookconfigurations.admissionregistration.k8s.io", "validatingwebhookconfigurations.admissionregistration.k8s.io",
}

// pass is one reading of every resource, in the whole cluster or in one namespace.
type pass struct {
	namespace string
	listings  []*listing
	// around are the surroundings of a namespace. They are not judged, and its users often may not list them.
	around []*listing
}

// listing is one resource's part of a pass.
type listing struct {
	query    query
	sections []inventory.Section
	read     func(context.Context) (records, error)

	records records
	// oldest is set for pods.
	oldest oldestPods
	err    error
}

func (c *Collector) read(ctx context.Context, apis []inventory.API, namespace string) (*pass, error) {
	p := &pass{namespace: namespace}
	progress := &progress{report: c.options.Progress}
	// Releases take longest, so they start first.
	for _, storage := range []inventory.API{secrets, configMaps} {
		p.listings = append(p.listings, c.releases(storage, namespace, progress))
	}
	for _, api := range apis {
		if api.Namespaced || namespace == "" || isNamespaces(api) {
			p.listings = append(p.listings, c.objects(api, namespace))
		} else if slices.Contains(surroundings, groupResource(api).String()) {
			p.around = append(p.around, c.objects(api, ""))
		}
	}
	if err := c.readAll(ctx, slices.Concat(p.listings, p.around), progress); err != nil {
		return nil, err
	}
	// A mistyped namespace lists as empty, which would pass for ready.
	if namespace != "" && slices.ContainsFunc(p.listings, func(l *listing) bool { return isNamespaces(l.query.api) && l.err == nil && len(l.records) == 0 }) {
		return nil, fmt.Errorf("namespace %s does not exist", namespace)
	}
	return p, nil
}

// readAll leaves each failure in its listing, and fails only if the cluster or the login is lost.
func (c *Collector) readAll(ctx context.Context, listings []*listing, progress *progress) error {
	progress.add(0, len(listings))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(maxInFlight)
	for _, l := range listings {
		reads.Go(func() error {
			defer progress.add(1, 0)
			if l.records, l.err = l.read(ctx); !unreachable(l.err) && !os.IsTimeout(l.err) && !hasStatus(l.err, http.StatusUnauthorized) {
				return nil
			}
			// The fault may be that of one aggregated API.
			_, err := c.client.server(ctx)
			return err
		})
	}
	return reads.Wait()
}

func isNamespaces(api inventory.API) bool { return api.APIVersion == "v1" && api.Kind == "Namespace" }

func (c *Collector) describer() describe.Describer {
	return describe.Describer{OwnerKeys: c.options.OwnerKeys}
}

func (c *Collector) releases(storage inventory.API, namespace string, progress *progress) *listing {
	q := storageQuery(storage, namespace)
	reader := &releaseReader{client: c.client, describer: c.describer(), query: q, earlier: c.earlier[storage], progress: progress}
	l := &listing{query: q, sections: []inventory.Section{inventory.SectionHelm}, read: reader.read}
	if storage == secrets && c.options.SkipSecrets {
		l.read = func(context.Context) (records, error) { return nil, errSecretsSkipped }
	}
	return l
}

func (c *Collector) objects(api inventory.API, namespace string) *listing {
	special := treatments[groupResource(api).String()]
	q := query{api: api, namespace: namespace, fields: special.fields, newBody: special.newBody, pageSize: special.pageSize}
	if q.newBody == nil {
		q.newBody = func() describe.Body { return describe.NewBody(api.APIVersion, api.Kind) }
	}
	sections := []inventory.Section{inventory.SectionObjects}
	if section, fills := inventory.ListedSections[groupResource(api).String()]; fills {
		sections = append(sections, section)
	}
	if namespace != "" && !api.Namespaced {
		// The namespace itself is read for the owner that it may name. Without it nothing is hidden.
		q.namespace, q.fields, sections = "", "metadata.name="+namespace, nil
	}
	reader := &resourceReader{
		client: c.client, describer: c.describer(), query: q, derived: special.derived, earlier: c.earlier[api],
		takesSigns: c.options.Health, readsDerived: c.options.Health && special.vital,
	}
	l := &listing{query: q, sections: sections, read: reader.read}
	if groupResource(api).String() == "pods" {
		l.oldest = oldestPods{}
		reader.skipped = l.oldest.note
	}
	return l
}

func (p *pass) readNamespacedObjects() bool {
	return slices.ContainsFunc(p.listings, func(l *listing) bool {
		// Some add-ons let everyone list their resources, so only Kubernetes' own tell.
		group := inventory.Group(l.query.api.APIVersion)
		return l.query.api.Namespaced && (group == "" || group == "apps" || group == "batch") && !hasStatus(l.err, http.StatusForbidden)
	})
}

// remember returns what the next pass can build on. A list that failed keeps what it had.
func (p *pass) remember(earlier map[inventory.API]records) map[inventory.API]records {
	kept := map[inventory.API]records{}
	for _, l := range p.listings {
		if kept[l.query.api] = l.records; l.records == nil {
			kept[l.query.api] = earlier[l.query.api]
		}
	}
	return kept
}

// fill adds the pass to an inventory, in the order of the listings and then of names. It returns
// the description of each of the objects.
func (p *pass) fill(inv *inventory.Inventory) []*describe.Description {
	inv.Namespace, inv.Sections = p.namespace, inventory.ClusterSections
	if p.namespace != "" {
		inv.Sections = namespaceSections
	}
	urls := p.repositoryURLs()
	var descriptions []*describe.Description
	for _, l := range p.listings {
		if l.err != nil {
			for _, section := range l.sections {
				inv.Unread = append(inv.Unread, unlisted(section, l.query, l.err))
			}
		}
		for _, name := range l.records.sortedNames() {
			r := l.records[name]
			if r.description != nil {
				descriptions = append(descriptions, r.description)
			}
			if r.source != nil {
				r.addSource(inv, urls)
			}
			if r.image != nil {
				inv.Images = append(inv.Images, *r.image)
			}
		}
	}
	inv.Images = distinctImages(inv.Images)
	var around []*describe.Description
	for _, l := range p.around {
		for _, name := range l.records.sortedNames() {
			around = append(around, l.records[name].description)
		}
	}
	describe.Fill(inv, descriptions, around...)
	return descriptions
}

func (p *pass) repositoryURLs() map[repositoryRef]string {
	urls := map[repositoryRef]string{}
	for _, l := range p.listings {
		for name, r := range l.records {
			if r.url != "" {
				urls[repositoryRef{Kind: l.query.api.Kind, Namespace: name.Namespace, Name: name.Name}] = r.url
			}
		}
	}
	return urls
}

func (r *record) addSource(inv *inventory.Inventory, urls map[repositoryRef]string) {
	source := *r.source
	if r.repository != nil {
		source.Repository = urls[*r.repository]
	}
	inv.Sources = append(inv.Sources, source)
	if r.problem != "" {
		inv.Unread = append(inv.Unread, inventory.Unread{
			Section: inventory.SectionHelm, Reason: inventory.ReasonMalformed, Namespace: source.Namespace, Name: source.Name,
			Message: "Helm release " + source.Namespace + "/" + source.Name + ": " + r.problem,
		})
	}
}
