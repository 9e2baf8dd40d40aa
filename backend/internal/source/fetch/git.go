package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// diskBlock is what the smallest file or folder takes.
const diskBlock = 4 << 10

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// gitAddress keeps out local paths, options, and Git's helper programs.
	gitAddress = regexp.MustCompile(`^((https?|ssh)://\w|\w[\w.-]*@\w[\w.-]*[:/])`)
)

// Git returns a folder with a repository's files at a branch, a tag, a range of tags or a commit.
// It runs the user's git, with the user's logins, and no hook, filter or submodule.
func (c *Client) Git(ctx context.Context, address, revision string) (string, error) {
	if !gitAddress.MatchString(address) {
		return "", errors.New("only HTTP and SSH addresses are fetched")
	}
	if _, err := exec.LookPath("git"); err != nil {
		return "", err
	}
	return once(ctx, c, "git "+address+" "+revision, func(ctx context.Context) (string, error) {
		ref, id, err := c.resolve(ctx, address, cmp.Or(revision, "HEAD"))
		if err != nil {
			return "", err
		}
		dir := c.path("git", address, id)
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
		return dir, c.checkOut(ctx, address, ref, dir)
	})
}

// resolve returns what to ask a server for, and the object that it is now.
func (c *Client) resolve(ctx context.Context, address, revision string) (ref, id string, err error) {
	if commitID.MatchString(revision) {
		return revision, revision, nil
	}
	listed, err := c.gitRemote(ctx, address, os.TempDir(), "ls-remote", "--", address)
	if err != nil {
		return "", "", err
	}
	ids := map[string]string{}
	var tags []string
	for line := range strings.Lines(listed) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if tag, isTag := strings.CutPrefix(name, "refs/tags/"); isTag {
			tags = append(tags, tag)
		}
		ids[name] = id
	}
	inRange, _ := newest(tags, revision) // Most revisions are no range.
	for _, ref := range []string{revision, "refs/tags/" + revision, "refs/heads/" + revision, "refs/tags/" + inRange} {
		if ids[ref] != "" {
			return ref, ids[ref], nil
		}
	}
	return "", "", fmt.Errorf("it has no branch or tag %s", revision)
}

func (c *Client) checkOut(ctx context.Context, address, ref, dir string) error {
	if err := os.MkdirAll(c.cache, 0o700); err != nil {
		return err
	}
	work, err := os.MkdirTemp(c.cache, "work")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if _, err := c.git(ctx, work, nil, "init", "--quiet", "--template=", "--bare", "objects"); err != nil {
		return err
	}
	// These win over the repository's own attributes, which can name a filter program.
	if err := cmp.Or(os.Mkdir(work+"/objects/info", 0o700), os.WriteFile(work+"/objects/info/attributes", []byte("* -filter\n"), 0o600), os.Mkdir(work+"/files", 0o700)); err != nil {
		return err
	}
	// As one pack, all of it falls under the limit on a file.
	_, err = c.gitRemote(ctx, address, work, "--git-dir=objects", "-c", "fetch.unpackLimit=1", "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", address, ref)
	if packed := packedBytes(work); packed >= c.gitBytes {
		c.downloaded.Add(packed)
		return tooLarge(c.gitBytes)
	}
	if err == nil {
		err = c.checkSize(ctx, work)
	}
	if err != nil {
		return err
	}
	if _, err := c.git(ctx, work, nil, "--git-dir=objects", "--work-tree=files", "read-tree", "--reset", "-u", "FETCH_HEAD"); err != nil {
		return err
	}
	if err := os.Rename(work+"/files", dir); !os.IsExist(err) {
		return err
	}
	return nil // Another scan was quicker.
}

// checkSize counts what a commit would unpack to, since a few trees that repeat each other can make any number of files.
func (c *Client) checkSize(ctx context.Context, work string) error {
	listed, err := c.git(ctx, work, nil, "--git-dir=objects", "ls-tree", "-r", "-t", "-l", "FETCH_HEAD")
	var total int64
	for line := range strings.Lines(listed) {
		about, _, _ := strings.Cut(line, "\t")
		size, _ := strconv.ParseInt(about[strings.LastIndexByte(about, ' ')+1:], 10, 64) // A folder has none.
		if total += max(size, diskBlock); total > c.gitBytes {
			return tooLarge(c.gitBytes)
		}
	}
	if err == nil {
		c.downloaded.Add(total)
	}
	return err
}

// packedBytes is the size of what git has received, or has begun to.
func packedBytes(work string) (total int64) {
	packs, _ := os.ReadDir(work + "/objects/objects/pack")
	for _, pack := range packs {
		if info, err := pack.Info(); err == nil {
			total += info.Size()
		}
	}
	return total
}
