package assess

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
)

// findingBytes is about what a finding takes apart from its texts, until it is stored.
const findingBytes = 1 << 10

// collector takes what rules report, one by one, so that it can stop at the budget.
type collector struct {
	ix     *index
	result Result
	words  scribe
	// spent is how much of the budget is used.
	spent  int
	keys   map[string]bool
	causes map[Cause]bool
	// fileGaps counts the gaps of one file that say the same.
	fileGaps map[string]int
}

func newCollector(ix *index) *collector {
	return &collector{
		ix: ix, result: Result{Findings: slices.Grow([]Finding(nil), ix.Expected)}, words: scribe{problems: map[*phrase.Phrase]string{}},
		keys: make(map[string]bool, ix.Expected), causes: map[Cause]bool{}, fileGaps: map[string]int{},
	}
}

// add grades and keeps a finding, and returns its key. That is "" if the finding matters for no
// target, is there already, or is past the budget.
func (c *collector) add(d draft) string {
	d.rendering.narrow(&d, c.ix.Running)
	s := d.Effect.Grade(c.ix.Running)
	if (s.Blocker|s.Broken|s.Warning|s.Info)&c.ix.horizon == 0 || c.full() {
		return ""
	}
	if d.Rule == RuleCustomVersion && len(c.ix.Inventory.CRDs) > 0 {
		d.Scopes = append(d.Scopes, Scope(inventory.SectionCRDs))
	}
	key, earlierKeys := keysOf(c.ix, &d, c.keys)
	if c.keys[key] {
		return ""
	}
	f := c.words.finding(&d)
	c.keys[key], f.Key, f.EarlierKeys, f.Severities = true, key, earlierKeys, s
	if !c.afford(&f) {
		return ""
	}
	if all := c.result.Findings; len(all) == cap(all) {
		c.result.Findings = slices.Grow(all, 3*len(all)+16) // Findings are large, and append grows too slowly.
	}
	c.result.Findings = append(c.result.Findings, f)
	return key
}

// afford pays for a finding. Each one repeats its source's names, so findings can take far more
// memory than the inventory.
func (c *collector) afford(f *Finding) bool {
	c.spent += findingBytes + len(f.Writer) + len(f.Cause.Name) + len(f.Cause.Version) + len(f.Owner) + len(f.Mark) +
		len(f.Summary) + len(f.Evidence) + len(f.Advice.Fix)*(1+len(f.TargetAdvice))
	if c.ix.Budget > 0 && c.spent > c.ix.Budget {
		c.result.Truncated = true
		c.lose(Everything)
		c.addGap(gapAt(GapLimit, "limit", kube.All), phrase.Of("too-many-findings"), phrase.Of("fix-or-scan"))
	}
	return !c.full()
}

// full reports whether the budget has run out, so that a rule can stop early.
func (c *collector) full() bool { return c.result.Truncated }

// addGap keeps a gap, with why it is one and how to close it.
func (c *collector) addGap(gap Gap, reason, fix *phrase.Phrase) {
	c.keepGap(c.words.gap(gap, reason, fix))
}

func (c *collector) keepGap(gap Gap) {
	if c.keys[gap.Key] {
		return
	}
	c.keys[gap.Key] = true
	if gap.File != "" && strings.HasSuffix(string(gap.Scope), ":"+strconv.Itoa(gap.Line)) {
		// The line in its scope moves with each edit above it, which must not end a waiver.
		same := key(string(gap.Kind), gap.File, gap.Message)
		gap.Key = key(same, strconv.Itoa(c.fileGaps[same]))
		c.fileGaps[same]++
	}
	c.result.Gaps = append(c.result.Gaps, gap)
}

// lose notes that no evidence speaks for a part of the cluster, so that no finding there is closed.
func (c *collector) lose(part Scope) { c.result.lost = append(c.result.lost, part) }

// accountFor notes that other evidence says who is behind some counted calls.
func (c *collector) accountFor(callers inventory.Ref) {
	c.result.accountedFor = append(c.result.accountedFor, callers)
}

// addCause notes that a cause is present, so that a fleet can tell where it is already fixed.
func (c *collector) addCause(cause Cause) { c.causes[cause] = true }

// sinceNow returns a function that lists the findings that were added after this call.
func (c *collector) sinceNow() func() []Finding {
	start := len(c.result.Findings)
	return func() []Finding { return c.result.Findings[start:] }
}

func (c *collector) finish() *Result {
	r, ix := c.result, c.ix
	r.Running, r.Provider, r.Survey, r.Expires = ix.Running, ix.survey.ProviderName(), ix.survey, ix.expires
	r.exists, r.seen, r.unstored = ix.present, ix.wasRead, ix.mayBeUnstored
	r.Causes = slices.SortedFunc(maps.Keys(c.causes), func(x, y Cause) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Version, y.Version))
	})
	return &r
}

// draft is a finding as data, before it is graded and worded. Its exported fields are those of Finding.
type draft struct {
	Rule Rule
	inventory.Ref
	inventory.Location
	Writer, Owner, Mark, Reference string
	Cause                          Cause
	Window                         kube.Window
	Effect                         Effect
	Scopes                         []Scope
	PatchFault                     *PatchFault

	rendering rendering
	// detail tells apart a rule's findings about one subject.
	detail string
	// standsFor holds the findings that this one says at once, itself among them, and shared names what they have in common.
	standsFor []draft
	shared    string
	// problem is the headline, seen the evidence, and reason why that is believed or doubted.
	problem, seen, reason *phrase.Phrase
	// fix holds for every target that has no entry in fixes.
	fix   remedy.Remedy
	fixes []targetFix
}

type targetFix struct {
	targets kube.Set
	remedy.Remedy
}

// fixEach gives a finding each target's own remedy.
func (f *draft) fixEach(targets kube.Set, fixFor func(kube.Minor) remedy.Remedy) {
	for target := range targets.Minors() {
		fix := fixFor(target)
		i := slices.IndexFunc(f.fixes, func(other targetFix) bool { return other.Steps.Equal(fix.Steps) })
		if i < 0 {
			i, f.fixes = len(f.fixes), append(f.fixes, targetFix{Remedy: fix})
		}
		f.fixes[i].targets |= kube.Only(target)
	}
}
