// Package declared finds the software that files name by its version: the charts of Flux, Argo CD,
// k3s, helmfile and Terraform, and EKS's add-ons and node images.
package declared

import (
	"cmp"
	"fmt"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/source/declared/terraform"
	"headway/backend/internal/source/manifest"
)

// Readers returns all that a scan of files needs for that.
func Readers() []manifest.Reader {
	return []manifest.Reader{
		{WantsObject: isApplicationSet, Object: readApplicationSet},
		{WantsObject: isResourceSet, Object: readResourceSet},
		{WantsObject: isFluxInstance, Object: readFluxInstance},
		{WantsObject: isK3sChart, Object: readK3sChart},
		{WantsText: isHelmfile, Files: readHelmfiles},
		{WantsFile: terraform.IsSource, Files: terraform.ReadSource},
		{WantsText: terraform.IsShown, Files: terraform.ReadShown},
		{WantsFile: isOtherLanguage, Files: stateOtherLanguages},
		{Releases: declareCharts},
	}
}

// declareCharts lists releases, and takes from the values of a chart that is not at hand what they show of it.
func declareCharts(releases []*manifest.Release, files []manifest.File, read manifest.ReadFunc) (out manifest.Declared) {
	places := newLocator(files, read).locate(releases)
	for _, r := range releases {
		if r.Dir != "" {
			continue // Its own files are judged.
		}
		d := inventory.Declaration{
			By: r.By, Name: r.Chart, Namespace: r.Namespace, Repository: r.Repository, Version: r.Version, Digest: r.Digest, Use: r.Use,
			AtHand: r.ChartVersion != "", Failed: r.State == manifest.Failed, MissingSource: r.MissingSource,
		}
		if d.By.Name = cmp.Or(d.By.Name, r.Parent, r.Name); strings.Contains(d.Namespace, inventory.Computed) {
			d.Namespace = ""
		}
		values := r.MergedValues()
		if r.Chart == fluxInstanceChart && !d.AtHand {
			out.Declarations = append(out.Declarations, declareFlux(d.By, r.Location, d.Namespace, values["instance"], r.Use))
		}
		shown := inspect(values)
		d.Images, d.ClusterRights, d.Switches = shown.images, shown.clusterRights, shown.switches
		for _, text := range shown.objects {
			if !d.AtHand {
				out.Manifests = append(out.Manifests, manifest.Manifest{Location: r.Location, Text: text, Use: r.Use})
			}
		}
		for _, at := range places[r] {
			d.Location, d.Column, d.Held = at.Location, at.column, at.held
			out.Declarations = append(out.Declarations, d)
		}
	}
	return out
}

func nameOf(ref inventory.Ref) string { return fmt.Sprint(ref.Kind, " ", ref.Name) }
