package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"headway/agent/inventory"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/wording"
	"headway/backend/internal/source/audit"
	"headway/backend/internal/source/manifest"
)

// staleLog is the age from which a log's calls no longer block.
const staleLog = 7 * 24 * time.Hour

// auditTrail is what the audit logs add to a scan.
type auditTrail struct {
	// cluster and context pick one cluster of an export that holds several.
	cluster, context string

	calls  []inventory.Call
	gaps   []assess.Gap
	events int
	heard  []time.Time
	newest time.Time
}

func (t *auditTrail) read(ctx context.Context, paths []string, stdin io.Reader, progress *progress) error {
	if len(paths) == 0 {
		return nil
	}
	files, err := filesUnder(paths)
	if err != nil {
		return fmt.Errorf("--audit-log: %w", err)
	}
	log, err := interruptible(ctx, func() (*audit.Log, error) { return t.readFiles(files, stdin, progress) })
	if err != nil {
		return err
	}
	if err := log.KeepCluster(t.cluster, t.context); err != nil {
		return fmt.Errorf("%w. Name one with --audit-cluster", err)
	}
	t.calls, t.events, t.heard, t.newest = append(log.Calls(), log.Callers()...), log.Events, log.Heard, log.Newest
	return nil
}

// addTo gives an assessment the calls and the time that they cover. Beside a cluster, the judge
// weighs that time with the counters'. A log that is judged alone has to be recent.
func (t *auditTrail) addTo(in *input) {
	in.Calls, in.Audited = t.calls, in.Audited.WithEvents(t.heard, in.Now)
	in.gaps = append(in.gaps, t.gaps...)
	if t.newest.IsZero() {
		return
	}
	recent := assess.Coverage{
		Until: t.newest.Add(staleLog), Kind: assess.GapAudit, Scope: assess.Callers, Fix: wording.Say("export-newer-log"),
		Message: wording.Say("audit-log-ends", t.newest),
	}
	if in.AuditOnly {
		in.Coverage = append(in.Coverage, recent)
	} else if in.Now.After(recent.Until) {
		notice := assess.NewGap(recent.Kind, recent.Scope, kube.All, recent.Message, recent.Fix)
		notice.Hides = 0
		in.gaps = append(in.gaps, notice)
	}
}

// readFiles makes a gap of each file that cannot be read whole, and fails if none gives anything.
func (t *auditTrail) readFiles(files []string, stdin io.Reader, progress *progress) (*audit.Log, error) {
	var log audit.Log
	var firstErr error
	for i, path := range files {
		file := manifest.File{Path: path}
		log.Unreadable, log.Problem = 0, ""
		err := readAuditLog(&log, path, stdin, progress.of(fmt.Sprintf("MiB read of audit log %d/%d", i+1, len(files))))
		if err == nil && log.Unreadable > 0 {
			err = fmt.Errorf("%d of its records could not be read, the first on %s", log.Unreadable, log.Problem)
		}
		if err != nil {
			firstErr = cmp.Or(firstErr, fmt.Errorf("%s: %w", file.Name(), err))
			gap := assess.NewGap(assess.GapAudit, assess.Scope("audit/"+file.Name()), kube.All, err.Error(), wording.Say("export-log-again"))
			gap.File = file.Name()
			t.gaps = append(t.gaps, gap)
		}
	}
	switch names := strings.Join(files, ", "); {
	case log.Events == 0:
		return nil, cmp.Or(firstErr, fmt.Errorf("the audit log holds no event: %.200s", names))
	case log.Answered == 0:
		return nil, fmt.Errorf("the audit log has only the RequestReceived stage, and ResponseComplete is needed: %.200s", names)
	}
	return &log, nil
}

func readAuditLog(log *audit.Log, path string, stdin io.Reader, progress func(done, total int)) error {
	if path == manifest.StdinPath {
		return log.Read(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return log.Read(&meter{Reader: file, size: info.Size(), progress: progress})
}

// meter reports how many MiB of a file have been read.
type meter struct {
	io.Reader
	read, size int64
	progress   func(done, total int)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.read += int64(n)
	m.progress(int(m.read>>20), int(max(m.size, m.read)>>20))
	return n, err
}

// filesUnder replaces each folder with the files in it that are not hidden.
func filesUnder(paths []string) ([]string, error) {
	var files []string
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case root == manifest.StdinPath || err == nil && !info.IsDir():
			files = append(files, root)
			continue
		case err == nil:
			err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
					files = append(files, filepath.Join(root, path))
				}
				return err
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
