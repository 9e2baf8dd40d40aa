package manifest

import (
	"regexp"
	"strings"

	"headway/agent/inventory"
)

// shown takes the machine's own paths out of a text, so that a gap is the same everywhere.
func (b *builder) shown(text string) string {
	for _, repo := range b.repos {
		for _, root := range repo.roots {
			name := strings.TrimPrefix(root.Path+"/", "./")
			if repo.namedAt != nil {
				name = ""
			}
			if prefix := absolute(root.Real); prefix != "/" {
				text = strings.ReplaceAll(text, prefix+"/", name)
			}
		}
	}
	return text
}

var (
	// kustomize wraps a cause in each folder that it came through.
	throughFolders = regexp.MustCompile(`(?s)^.*recursed (?:accumulation of|merging from) path `)
	// It tries a file that it cannot read as a folder too, and reports both.
	triedAsFolder = regexp.MustCompile(`(?s)^.*accumulation err='accumulating resources from '[^']*': (.*)': must build at directory: '([^']*)': file is not directory$`)
)

// innermost returns the cause in an error of kustomize, after the file or folder that it lies in.
func innermost(message string) string {
	return throughFolders.ReplaceAllString(triedAsFolder.ReplaceAllString(message, "$2: $1"), "")
}

// fail states one gap. The files are then judged as they are written, and the bases are not built by themselves.
func (b *builder) fail(err error) {
	message := innermost(err.Error())
	if b.refused != nil && strings.Contains(err.Error(), b.refused.Error()) {
		message = b.refused.Error()
	}
	reason := inventory.ReasonUnrendered
	if why, lacking := b.lacking(); lacking != "" {
		reason, message = why, lacking
	}
	b.out.objects, b.out.kept, b.out.unread = nil, nil, nil
	b.out.failAt(b.at, reason, "%s cannot be built: %s", b.title, b.shown(message))
	if root := b.kustomizationIn(b.repos[0], b.dir); root != nil {
		b.asWritten(root, map[*content]bool{})
	}
}

// lacking says what the build went without because it was not fetched. A patch for one of its objects then fails.
func (b *builder) lacking() (inventory.Reason, string) {
	for _, gap := range b.out.unread {
		if gap.Reason == inventory.ReasonRemote || gap.Reason == inventory.ReasonUnavailable {
			return gap.Reason, gap.Message
		}
	}
	for _, r := range b.out.releases {
		if r.State == Absent && r.By.Kind == "Kustomization" {
			return inventory.ReasonRemote, r.title() + " is not among the files"
		}
	}
	return "", ""
}

func (b *builder) asWritten(c *content, seen map[*content]bool) {
	if seen[c] {
		return
	}
	switch seen[c] = true; {
	case c.kustomization != nil:
		b.out.tried = append(b.out.tried, c.file.Real)
	case b.written[c.file.Real] != c:
		b.out.objects = append(b.out.objects, b.out.copyOf(c).objects...)
	}
	if k := c.kustomization; k != nil {
		for _, resource := range k.resources {
			if part := b.referred(b.repos[0], c, resource); part != nil {
				b.asWritten(part, seen)
			}
		}
	}
}
