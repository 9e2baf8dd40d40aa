package render

import (
	"strings"

	helmrelease "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

// withoutUnknownHooks blanks the documents that Helm never sends, such as those for Helm 2's crd-install.
func withoutUnknownHooks(text string) string {
	if !strings.Contains(text, helmrelease.HookAnnotation) {
		return text
	}
	for _, document := range releaseutil.SplitManifests(text) {
		if !strings.Contains(document, helmrelease.HookAnnotation) {
			continue
		}
		hooks, others, err := releaseutil.SortManifests(map[string]string{"template": document}, nil, nil)
		if err == nil && len(hooks)+len(others) == 0 {
			text = strings.Replace(text, document, strings.Repeat("\n", strings.Count(document, "\n")), 1)
		}
	}
	return text
}
