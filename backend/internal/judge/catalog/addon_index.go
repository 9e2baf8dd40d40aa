package catalog

import (
	"slices"
	"strings"
)

// ImageSeparators divide the words of an image's repository. Mirrors put one in place of another.
const ImageSeparators = "/-_."

type addOnIndex struct {
	byImageWord map[string][]*AddOn
	byChart     map[string]*AddOn
}

func lastWord(repository string) string {
	return repository[strings.LastIndexAny(repository, ImageSeparators)+1:]
}

func indexAddOns(addOns []AddOn) addOnIndex {
	index := addOnIndex{byImageWord: map[string][]*AddOn{}, byChart: map[string]*AddOn{}}
	for i := range addOns {
		a := &addOns[i]
		for _, image := range slices.Concat(a.Images, a.Parts, a.Sidecars) {
			if word := lastWord(image); !slices.Contains(index.byImageWord[word], a) {
				index.byImageWord[word] = append(index.byImageWord[word], a)
			}
		}
		for _, chart := range a.Charts {
			index.byChart[chart] = a
		}
	}
	return index
}

// AddOnsWithImageLike returns the add-ons that have an image which ends in the same word as a repository.
func (c *Catalog) AddOnsWithImageLike(repository string) []*AddOn {
	return c.addOns.byImageWord[lastWord(repository)]
}

// AddOnWithChart returns the last add-on that has a chart of that name, from whichever repository, or nil.
func (c *Catalog) AddOnWithChart(name string) *AddOn { return c.addOns.byChart[name] }
