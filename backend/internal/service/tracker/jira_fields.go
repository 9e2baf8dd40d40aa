package tracker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"headway/backend/internal/judge/markup"
	"headway/backend/internal/service/integration"
)

// jiraField is a field on a screen.
type jiraField struct {
	FieldID, Name             string
	Required, HasDefaultValue bool
	Schema                    struct{ Type, Items, System, Custom string }
	AllowedValues             []jiraChoice
}

// is tests the type of a custom field, without its app's prefix.
func (f *jiraField) is(custom string) bool { return strings.HasSuffix(f.Schema.Custom, ":"+custom) }

func (f *jiraField) goesBy(name string) bool {
	return f.FieldID == name || strings.EqualFold(f.Name, name)
}

// checkOtherFields refuses a route's value that would not reach the field that was meant.
func checkOtherFields(screen []jiraField, to integration.Destination) error {
	for name := range to.Fields {
		var ids []string
		for i := range screen {
			if screen[i].goesBy(name) {
				ids = append(ids, screen[i].FieldID)
			}
		}
		switch {
		case len(ids) > 1:
			return fmt.Errorf("several fields are called %q: give one of the ids %s", name, strings.Join(ids, ", "))
		case slices.Contains(ids, "labels"):
			return fmt.Errorf("field %q: give labels as the route's own, not among its other fields", name)
		case len(ids) == 1 && slices.Contains([]string{"project", "issuetype", "summary", "description"}, ids[0]):
			return fmt.Errorf("field %q: Headway fills this in, so leave it out of the other fields", name)
		}
	}
	return nil
}

// newIssue returns the fields of a new issue, in the shapes that the project's create screen asks for.
func (j *jira) newIssue(issueType jiraChoice, screen []jiraField, to integration.Destination, draft Draft) (_ fields, err error) {
	field := func(matches func(jiraField) bool) *jiraField {
		if i := slices.IndexFunc(screen, matches); i >= 0 {
			return &screen[i]
		}
		return nil
	}
	named := func(name string) *jiraField {
		return field(func(f jiraField) bool { return f.goesBy(name) })
	}
	values := fields{}
	for name, text := range to.Fields {
		f := named(name)
		if f == nil {
			return nil, fmt.Errorf("the create screen of %s has no field %q", to.Project, name)
		}
		if values[f.FieldID], err = j.fieldValue(f, text); err != nil {
			return nil, fmt.Errorf("field %q: %w", name, err)
		}
	}
	if named("labels") == nil || named("description") == nil {
		return nil, fmt.Errorf("add Labels and Description to the create screen of %s: Headway finds its tickets by a label", to.Project)
	}
	values["project"], values["issuetype"] = fields{"key": to.Project}, fields{"id": issueType.ID}
	values["summary"], values["description"] = draft.Title, j.format.write(draft.Marker, draft.Body)
	values["labels"] = append(slices.Clone(to.Labels), draft.Marker)
	if named("duedate") != nil && draft.Due != nil && *draft.Due != "" {
		values["duedate"] = *draft.Due
	}
	if to.Parent != "" {
		switch epicLink := field(func(f jiraField) bool { return f.is("gh-epic-link") }); {
		case j.cloud:
			values["parent"] = fields{"key": to.Parent}
		case epicLink != nil:
			values[epicLink.FieldID] = to.Parent
		default:
			return nil, fmt.Errorf("add Epic Link to the create screen of %s, or route without an epic", to.Project)
		}
	}
	return values, checkRequired(screen, values)
}

func checkRequired(screen []jiraField, values fields) error {
	var missing []string
	for _, f := range screen {
		// Jira takes the caller as the reporter.
		if f.Required && !f.HasDefaultValue && values[f.FieldID] == nil && f.FieldID != "reporter" {
			missing = append(missing, fmt.Sprintf("%s (%s)", f.Name, f.FieldID))
		}
	}
	if missing != nil {
		return fmt.Errorf("the route needs a value for each field that Jira requires: %s", strings.Join(missing, ", "))
	}
	return nil
}

func (j *jira) createScreen(ctx context.Context, to integration.Destination) (issueType jiraChoice, screen []jiraField, err error) {
	if err := j.signedIn(ctx); err != nil {
		return issueType, nil, err
	}
	path := "/issue/createmeta/" + url.PathEscape(to.Project) + "/issuetypes"
	issueTypes, err := collect(counted[jiraChoice](ctx, j, path))
	if err != nil {
		return issueType, nil, err
	}
	if issueType, err = choose(issueTypes, cmp.Or(to.IssueType, "Task")); err != nil {
		return issueType, nil, fmt.Errorf("issue type in %s: %w", to.Project, err)
	}
	screen, err = collect(counted[jiraField](ctx, j, path+"/"+url.PathEscape(string(issueType.ID))))
	return issueType, screen, err
}

func collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// jiraChoice is an issue type, or one of a field's allowed values.
type jiraChoice struct {
	ID, Key, Name, Value jiraText
	// Children are the second level of a cascading select.
	Children []jiraChoice
}

// UnmarshalJSON takes any value: Jira's schema leaves the shape of allowed values to each app,
// and one that Headway does not know must not spoil the screen's other fields.
func (c *jiraChoice) UnmarshalJSON(data []byte) error {
	type object jiraChoice
	if data[0] != '{' {
		return c.Value.UnmarshalJSON(data)
	}
	_ = json.Unmarshal(data, (*object)(c)) // Members of another type are skipped, and the rest is read.
	return nil
}

func (c *jiraChoice) label() string { return string(cmp.Or(c.Name, c.Value, c.Key, c.ID)) }

// reference is how a write names the choice.
func (c *jiraChoice) reference() any {
	if c.ID == "" {
		return c.label()
	}
	return fields{"id": c.ID}
}

// jiraText is a string, or the JSON of any other value, such as a number.
type jiraText string

func (t *jiraText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = jiraText(data)
	}
	return nil
}

// choose takes a label before an id, since labels can be numbers too.
func choose(choices []jiraChoice, wanted string) (jiraChoice, error) {
	labels := make([]string, len(choices))
	for i, choice := range choices {
		if labels[i] = choice.label(); strings.EqualFold(labels[i], wanted) {
			return choice, nil
		}
	}
	for _, choice := range choices {
		if wanted != "" && (string(choice.ID) == wanted || strings.EqualFold(string(choice.Key), wanted)) {
			return choice, nil
		}
	}
	return jiraChoice{}, fmt.Errorf("%q is not one of: %s", wanted, markup.Clip(strings.Join(labels, ", "), 400))
}

// fieldValue turns what a person typed into what the field takes. JSON goes as it is.
func (j *jira) fieldValue(f *jiraField, text string) (any, error) {
	switch {
	case (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text)):
		return json.RawMessage(text), nil
	// These take one bare number, although a sprint's schema says that it is a list.
	case f.is("gh-sprint"), f.is("accounts.customfield"):
		return numericID(f, text)
	case f.Schema.Type != "array":
		return j.singleValue(f, f.Schema.Type, text)
	}
	var values []any
	for item := range strings.SplitSeq(text, ",") {
		value, err := j.singleValue(f, f.Schema.Items, strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func numericID(f *jiraField, text string) (int64, error) {
	if len(f.AllowedValues) > 0 {
		choice, err := choose(f.AllowedValues, text)
		if err != nil {
			return 0, err
		}
		text = string(choice.ID)
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not an id; give the number that a search by this field shows in JQL", text)
	}
	return id, nil
}

func (j *jira) singleValue(f *jiraField, kind, text string) (any, error) {
	switch {
	case kind == "option-with-child":
		return cascade(f.AllowedValues, text)
	case kind == "user" && j.cloud:
		return fields{"accountId": text}, nil
	case kind == "user" || kind == "group":
		return fields{"name": text}, nil
	case len(f.AllowedValues) > 0:
		choice, err := choose(f.AllowedValues, text)
		return choice.reference(), err
	case kind == "option":
		return fields{"value": text}, nil
	case kind == "version" || kind == "component" || kind == "priority":
		return fields{"name": text}, nil
	case kind == "project" || kind == "issuelink":
		return fields{"key": text}, nil
	case kind == "timetracking":
		return fields{"originalEstimate": text}, nil
	case kind == "number":
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%q is not a number", text)
		}
		return number, nil
	case kind == "date":
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return nil, fmt.Errorf("%q is not a date such as 2027-03-31", text)
		}
	case kind == "datetime":
		// Jira's form has milliseconds, and no colon in the offset. Text in any other form is for Jira to judge.
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return at.Format("2006-01-02T15:04:05.000-0700"), nil
		}
	case j.cloud && (f.is("textarea") || f.Schema.System == "environment"):
		return fields{"type": "doc", "version": 1, "content": markup.ADF([]markup.Block{markup.Paragraph(markup.Text("%s", text))})}, nil
	}
	return text, nil
}

// cascade reads "Parent" or "Parent > Child".
func cascade(choices []jiraChoice, text string) (any, error) {
	parent, err := choose(choices, text)
	first, second, both := strings.Cut(text, ">")
	if err == nil || !both {
		return parent.reference(), err
	}
	if parent, err = choose(choices, strings.TrimSpace(first)); err != nil {
		return nil, err
	}
	child, err := choose(parent.Children, strings.TrimSpace(second))
	return fields{"id": parent.ID, "child": child.reference()}, err
}
