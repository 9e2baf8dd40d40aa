package manifest

import (
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"headway/agent/inventory"
)

// fileFields are where a kustomization names a file that is not a resource. kustomize downloads one that is a URL.
var fileFields = []struct{ key, member string }{
	{"configMapGenerator", "files"}, {"configMapGenerator", "envs"}, {"secretGenerator", "files"}, {"secretGenerator", "envs"},
	{"patches", "path"}, {"patchesJson6902", "path"}, {"patchesStrategicMerge", ""}, {"replacements", "path"},
	{"configurations", ""}, {"crds", ""}, {"openapi", "path"},
}

// remoteFile matches a URL, which in a generator may follow its key.
var remoteFile = regexp.MustCompile(`^([\w.-]+=)?(https?://\S+)$`)

// remoteFilesOf returns the line of each entry that is such a URL.
func remoteFilesOf(root *yaml.Node, linesBefore int) map[string]int {
	lines := map[string]int{}
	for _, f := range fileFields {
		for _, holder := range oneOrMany(field(root, f.key)) {
			if f.member != "" {
				holder = field(holder, f.member)
			}
			for _, entry := range oneOrMany(holder) {
				if remoteFile.MatchString(entry.Value) {
					lines[entry.Value] = linesBefore + entry.Line
				}
			}
		}
	}
	return lines
}

func oneOrMany(node *yaml.Node) []*yaml.Node {
	if node == nil || node.Kind == yaml.SequenceNode {
		return elements(node)
	}
	return []*yaml.Node{node}
}

// localizeFiles puts files of the build in place of the URLs.
func (b *builder) localizeFiles(repo *repository, realPath string, k *kustomization, fields map[string]any) {
	for _, f := range fileFields {
		replaceTexts(fields, []string{f.key, f.member}, func(entry string) string {
			line, isRemote := k.remoteFiles[entry]
			if !isRemote {
				return entry
			}
			match := remoteFile.FindStringSubmatch(entry)
			key, address := match[1], match[2]
			if key == "" && f.member == "files" {
				key = path.Base(address) + "="
			}
			return key + relative(realPath, b.download(address, repo.place(realPath, line)))
		})
	}
}

// replaceTexts changes the texts at a path of keys, through any lists on the way.
func replaceTexts(value any, keys []string, replace func(string) string) any {
	switch value := value.(type) {
	case string:
		if strings.Join(keys, "") == "" {
			return replace(value)
		}
	case []any:
		for i := range value {
			value[i] = replaceTexts(value[i], keys, replace)
		}
	case map[string]any:
		if len(keys) > 0 && value[keys[0]] != nil {
			value[keys[0]] = replaceTexts(value[keys[0]], keys[1:], replace)
		}
	}
	return value
}

// download returns a file's path in the build. One that cannot be had is a gap, and empty.
func (b *builder) download(address string, at inventory.Location) string {
	if b.Fetch == nil {
		b.noteUnfetched(address, at)
		return b.make(madeFile{})
	}
	data, err := b.Fetch.File(b.ctx, address)
	if err != nil {
		b.noteUnavailable(address, at, err)
		data = nil
	}
	return b.make(madeFile{data: data})
}
