package manifest

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"headway/agent/inventory"
)

// remotePath matches what kustomize takes for a URL.
var remotePath = regexp.MustCompile(`(?i)^(git::)?((https?|ssh|file)://|[a-z][a-z0-9-]*@|github\.com[/:])`)

func (r reference) isRemote() bool { return remotePath.MatchString(r.path) }

// remote downloads a kustomization's resource, and returns its path in the build. If it cannot, that
// is a gap, and the rest is built without it.
func (b *builder) remote(address string, at inventory.Location) string {
	if b.Fetch == nil {
		b.noteUnfetched(address, at)
		source, _ := parseRemote(address)
		b.out.declareUnfetched(inventory.Ref{Kind: "Kustomization", Name: filepath.Base(filepath.Dir(absolute(at.File)))}, at, source)
		return ""
	}
	source, isGit := parseRemote(address)
	var fileErr error
	if !isGit {
		var data []byte
		if data, fileErr = b.Fetch.File(b.ctx, address); fileErr == nil && !strings.HasPrefix(strings.TrimSpace(string(data[:min(len(data), headBytes)])), "<") {
			return b.make(madeFile{data, func(o *inventory.Object) { o.Location, o.Form = at, inventory.Remote }})
		}
	}
	err := fileErr
	if isGit || !isManifestName(source.path) {
		var repo *repository
		var dir string
		if repo, dir, err = b.clone(source, at); err == nil {
			b.repos = append(b.repos, repo)
			return dir
		}
	}
	b.noteUnavailable(address, at, cmp.Or(err, errors.New("it is a web page")))
	return ""
}

func (b *builder) noteUnfetched(address string, at inventory.Location) {
	b.noteOnce(at, inventory.ReasonRemote, "the kustomization includes remote files, such as %s", address)
}

func (b *builder) noteUnavailable(address string, at inventory.Location, err error) {
	b.out.failAt(at, inventory.ReasonUnavailable, "%s cannot be fetched: %v", address, err)
}

// repositoryEnd matches the ways in which kustomize finds where a repository's address ends, in its order.
var repositoryEnd = []*regexp.Regexp{
	regexp.MustCompile(`^(.*/_git/[^/]+)(.*)$`),
	regexp.MustCompile(`^((?:\w+://)?[^/].*?[^:/])//(.*)$`),
	regexp.MustCompile(`^(.*?[^/]\.git)(/.*|)$`),
	regexp.MustCompile(`^((?:\w+://[^/]+/|[^/:]+[:/])[^/]+/[^/]+)(.*)$`),
}

// parseRemote reads a remote base. isGit is false where it could be a file too.
func parseRemote(address string) (source gitSource, isGit bool) {
	address, query, _ := strings.Cut(strings.TrimPrefix(address, "git::"), "?")
	options, _ := url.ParseQuery(query) // What does not parse is left out.
	source = gitSource{url: address, revision: cmp.Or(options.Get("ref"), options.Get("version"))}
	for i, end := range repositoryEnd {
		if match := end.FindStringSubmatch(address); match != nil {
			source.url, source.path, isGit = match[1], match[2], i < len(repositoryEnd)-1
			break
		}
	}
	if strings.HasPrefix(strings.ToLower(source.url), "github.com") {
		source.url, isGit = "https://github.com/"+source.url[len("github.com/"):], true
	}
	return source, isGit || !strings.HasPrefix(address, "http") || options.Has("ref") && !isManifestName(address)
}

// clone returns a downloaded repository, and the real path that the source names in it.
func (d *deployment) clone(source gitSource, at inventory.Location) (*repository, string, error) {
	dir, err := d.Fetch.Git(d.ctx, source.url, source.revision)
	if err != nil {
		return nil, "", err
	}
	root := locate(Disk{}, dir)
	repo := &repository{fsys: Disk{}, roots: []File{root}, namedAt: &at}
	found, _, err := repo.find(filepath.Join(root.Real, source.path))
	return repo, found.Real, err
}

var login = regexp.MustCompile(`://[^/\s]*@`)

func withoutLogin(text string) string { return login.ReplaceAllString(text, "://") }
