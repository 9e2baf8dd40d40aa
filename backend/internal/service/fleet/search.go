package fleet

import (
	"slices"
	"strings"
)

// Search returns a line for each text that a search looks at, in lower case.
func (g *Group) Search() string {
	return Fold(lines(append(searchedTexts(g.members), g.Kind, g.APIVersion, g.Cause.Name, g.Owner)))
}

// ClosedSearch is Search for the findings that the change closed. Their rules follow in upper case,
// which keeps them from a search.
func (c *Change) ClosedSearch() string {
	texts, rules := searchedTexts(c.Closed), []string{}
	for _, f := range c.Closed {
		texts, rules = append(texts, f.Kind, f.APIVersion, f.Cause.Name, f.Owner), append(rules, string(f.Rule))
	}
	return Fold(lines(texts)) + "\n" + shiftLetters(lines(rules), 'a', 'A')
}

// searchedTexts returns those in which the findings of a group differ.
func searchedTexts(findings []*Finding) []string {
	texts := make([]string, 0, 2*len(findings)+4)
	for _, f := range findings {
		texts = append(texts, f.Namespace+"/"+f.Name, f.Writer)
	}
	return texts
}

func lines(texts []string) string {
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), "\n")
}

// Fold lowers ASCII letters, as Postgres does under the C collation.
func Fold(text string) string { return shiftLetters(text, 'A', 'a') }

// shiftLetters changes the case of the ASCII letters that start at from.
func shiftLetters(text string, from, to byte) string {
	shifted := []byte(text)
	for i, b := range shifted {
		if from <= b && b <= from+('z'-'a') {
			shifted[i] = b - from + to
		}
	}
	return string(shifted)
}
