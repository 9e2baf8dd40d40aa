package catalog

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Condition holds where all of its parts do. It is written as a fact, as a list that stands for
// all, or as a map of the parts.
type Condition struct {
	Fact           *Fact
	All, Any, None []Condition
	// Namespace is asked of the subject's namespace, and Some of each object and node until it holds for one.
	Namespace, Some *Condition
	// Except rules a subject out only where it is known to hold. None needs its facts to be known not to.
	Except *Condition
}

// UnmarshalYAML reads any of the three forms.
func (c *Condition) UnmarshalYAML(node *yaml.Node) (err error) {
	switch {
	case node.Kind == yaml.AliasNode:
		// The decoder's own guard against an anchor that holds itself does not reach here.
		return errors.New("a part of a condition cannot be an alias")
	case node.Kind == yaml.ScalarNode:
		c.Fact, err = ParseFact(node.Value)
		return err
	case len(node.Content) == 0:
		return errors.New("a condition is empty")
	case node.Kind == yaml.SequenceNode:
		return readConditions(node, &c.All)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if err := c.readPart(pair[0].Value, pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Condition) readPart(key string, value *yaml.Node) error {
	if list := map[string]*[]Condition{"all": &c.All, "any": &c.Any, "none": &c.None}[key]; list != nil && *list == nil {
		return readConditions(value, list)
	}
	if inner := map[string]**Condition{"namespace": &c.Namespace, "some": &c.Some, "except": &c.Except}[key]; inner != nil && *inner == nil {
		*inner = new(Condition)
		return (*inner).UnmarshalYAML(value)
	}
	return fmt.Errorf("a condition takes all, any, none, except, namespace and some, each once, and not %q; a fact is written class:value, with no space after the colon", key)
}

func readConditions(node *yaml.Node, list *[]Condition) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return errors.New("all, any and none each take a list of conditions")
	}
	*list = make([]Condition, len(node.Content))
	for i, item := range node.Content {
		if err := (*list)[i].UnmarshalYAML(item); err != nil {
			return err
		}
	}
	return nil
}

// Facts returns every fact that the condition names. A nil condition has none.
func (c *Condition) Facts() (facts []*Fact) {
	if c == nil {
		return nil
	}
	if c.Fact != nil {
		return []*Fact{c.Fact}
	}
	for _, part := range slices.Concat(c.All, c.Any, c.None) {
		facts = append(facts, part.Facts()...)
	}
	return slices.Concat(facts, c.Namespace.Facts(), c.Some.Facts(), c.Except.Facts())
}

// Kind returns that of every subject which meets the condition, if there is only one.
func (c *Condition) Kind() string {
	switch {
	case c.Fact != nil && c.Fact.Class == "kind":
		return c.Fact.Value
	case c.Fact != nil && c.Fact.of == ofNode:
		return "Node"
	}
	for i := range c.All {
		if kind := c.All[i].Kind(); kind != "" {
			return kind
		}
	}
	return ""
}

// check refuses a fact that the subject could never have, since its entry would pass everything in silence.
func (c *Condition) check(subject bearer) error {
	switch {
	case c == nil:
		return nil
	case c.Fact != nil && c.Fact.of&(subject|ofCluster) == 0:
		return fmt.Errorf("the entry's subject has no fact %q; put it under some to ask it of any object or node", c.Fact)
	case c.Namespace != nil && subject&ofObject == 0:
		return errors.New("the entry's subject has no namespace")
	}
	faults := []error{c.Namespace.check(ofObject), c.Except.check(subject)}
	for _, part := range slices.Concat(c.All, c.Any, c.None) {
		faults = append(faults, part.check(subject))
	}
	return errors.Join(faults...)
}
