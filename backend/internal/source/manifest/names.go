package manifest

import (
	"path/filepath"
	"slices"
	"strings"
)

// editorLock starts the name of the dangling link that Emacs keeps beside an open file.
const editorLock = ".#"

var (
	skippedFolders     = []string{".git", ".hg", ".svn", ".terraform", ".terragrunt-cache", "node_modules"}
	manifestExtensions = []string{".yaml", ".yml", ".json"}
	// templateExtensions count after one of the above, as in web.yaml.j2.
	templateExtensions = []string{".erb", ".gotmpl", ".in", ".j2", ".jinja", ".jinja2", ".sed", ".template", ".tftpl", ".tmpl", ".tpl"}
	// otherExtensions end the names of neither manifests nor folders.
	otherExtensions = []string{
		".crt", ".env", ".html", ".jpg", ".key", ".lock", ".log", ".md", ".pdf", ".pem", ".pid", ".png", ".py", ".sh", ".so", ".sock", ".svg", ".tf", ".tfvars", ".toml", ".txt",
	}
)

// isPackagedChart goes by the folder, as other archives are named alike.
func isPackagedChart(f File) bool {
	return filepath.Ext(f.Path) == ".tgz" && filepath.Base(filepath.Dir(f.Real)) == "charts"
}

// mayLeadToManifests judges a broken link by its name, and by that of its folder.
func mayLeadToManifests(link File) bool {
	name := strings.ToLower(filepath.Base(link.Path))
	if strings.HasPrefix(name, editorLock) {
		return false
	}
	// Programs, numbered libraries and Bazel's outputs lead to the machine that made them.
	machineBound := filepath.Base(filepath.Dir(link.Path)) == "bin" || strings.Contains(name, ".so.") || strings.HasPrefix(name, "bazel-")
	return isManifestName(name) || !machineBound && !slices.Contains(otherExtensions, filepath.Ext(name))
}

func isManifestName(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if extension := filepath.Ext(name); slices.Contains(templateExtensions, extension) {
		name = strings.TrimSuffix(name, extension)
	}
	// macOS keeps a file's attributes in a binary twin named ._FILE.
	return slices.Contains(manifestExtensions, filepath.Ext(name)) && !strings.HasPrefix(name, "._") || isKustomization(path)
}
