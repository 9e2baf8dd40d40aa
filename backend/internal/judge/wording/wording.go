// Package wording makes the sentences and commands of findings and gaps from their data.
package wording

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
)

//go:embed sentences.yaml
var source []byte

// part is some text and the fact that follows it. fact is -1 if none does.
type part struct {
	text  string
	fact  int
	style string
}

var sentences = sync.OnceValue(func() map[phrase.Code][]part {
	var texts map[string]string
	if err := yaml.Unmarshal(source, &texts); err != nil {
		panic(err)
	}
	all := make(map[phrase.Code][]part, len(texts))
	for heading, rest := range texts {
		names := strings.Fields(heading)
		for code := phrase.Code(names[0]); rest != ""; {
			var text, slot string
			text, rest, _ = strings.Cut(rest, "{")
			slot, rest, _ = strings.Cut(rest, "}")
			name, style, _ := strings.Cut(slot, ":")
			all[code] = append(all[code], part{text, slices.Index(names[1:], name), style})
		}
	}
	return all
})

// Text returns a phrase in English.
func Text(p *phrase.Phrase) string {
	if p != nil && p.Next == nil && len(p.Facts) == 0 {
		return sentences()[p.Code][0].text
	}
	text := make([]byte, 0, 512)
	for ; p != nil; p = p.Next {
		for _, part := range sentences()[p.Code] {
			if text = append(text, part.text...); part.fact >= 0 {
				text = append(text, format(p.Facts[part.fact], part.style)...)
			}
		}
		if p.Next != nil {
			text = append(text, ' ')
		}
	}
	return string(text)
}

// Say is Text for one sentence, for the gaps that are made outside the rules.
func Say(code phrase.Code, facts ...any) string { return Text(phrase.Of(code, facts...)) }

// format words one fact. The top of sentences.yaml lists the styles.
func format(fact any, style string) string {
	switch fact := fact.(type) {
	case string:
		return fact
	case *string:
		return *fact
	case *phrase.Phrase:
		return Text(fact)
	case []string:
		return strings.Join(fact, ", ")
	case int:
		if style != "" && fact != 1 {
			style += "s"
		}
		return strings.TrimSpace(fmt.Sprint(fact, " ", style))
	case kube.Set:
		var minors []string
		for minor := range fact.Minors() {
			minors = append(minors, minor.String())
		}
		return strings.Join(minors, " "+style+" ")
	case kube.Window:
		if style == "outside" {
			return outside(fact)
		}
		if style == "inside" {
			return strings.Replace(fact.Phrase(), "1.", "Kubernetes 1.", 1)
		}
	case time.Time:
		if style == "date" {
			return fact.UTC().Format(time.DateOnly)
		}
		return fact.UTC().Format("2006-01-02 at 15:04 UTC")
	case fmt.Stringer:
		return fact.String()
	}
	return fmt.Sprint(fact)
}

// outside names the minors that a window leaves out.
func outside(w kube.Window) string {
	switch {
	case w.From != 0 && w.To != 0:
		return fmt.Sprintf("before Kubernetes %s or after %s", w.From, w.To)
	case w.From != 0:
		return "before Kubernetes " + w.From.String()
	case w.To != 0:
		return "after Kubernetes " + w.To.String()
	}
	return "on some versions of Kubernetes"
}
