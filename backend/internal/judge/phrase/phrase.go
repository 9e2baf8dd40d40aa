// Package phrase holds what rules have to say as data. Package wording turns it into English.
package phrase

import (
	"reflect"
	"slices"
)

// Code names one sentence of wording/data. Those of reasons are shown to programs, so they never change.
type Code string

// Phrase is a code with the facts that its sentence needs. It is never changed, so it can be
// shared. A nil Phrase says nothing.
type Phrase struct {
	Code  Code
	Facts []any
	// Next is said after it.
	Next *Phrase
}

// Of returns a phrase. A fact may be another phrase, or a pointer to a string, which saves an allocation.
func Of(code Code, facts ...any) *Phrase { return &Phrase{Code: code, Facts: facts} }

// Quote returns a phrase for words that were written elsewhere, as in the catalog. It is nil for none.
func Quote(text string) *Phrase {
	if text == "" {
		return nil
	}
	return Of("quote", text)
}

// Then returns p followed by next.
func (p *Phrase) Then(next *Phrase) *Phrase {
	switch {
	case p == nil:
		return next
	case next == nil:
		return p
	}
	return &Phrase{p.Code, p.Facts, p.Next.Then(next)}
}

// Is reports whether the phrase starts with a code.
func (p *Phrase) Is(code Code) bool { return p != nil && p.Code == code }

// Equal reports whether two phrases have the same codes and facts.
func (p *Phrase) Equal(other *Phrase) bool {
	if p == other || p == nil || other == nil {
		return p == other
	}
	return p.Code == other.Code && slices.EqualFunc(p.Facts, other.Facts, sameFact) && p.Next.Equal(other.Next)
}

// sameFact is reflect.DeepEqual, which takes far longer over the usual facts.
func sameFact(a, b any) bool {
	if phrase, is := a.(*Phrase); is {
		other, is := b.(*Phrase)
		return is && phrase.Equal(other)
	}
	if value := reflect.ValueOf(a); value.Kind() != reflect.Pointer && value.Comparable() {
		return a == b
	}
	return reflect.DeepEqual(a, b)
}
