package trackertest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

var issueTypes = []object{{"id": "7", "name": "Bug"}, {"id": "8", "name": "Story"}, {"id": "9", "name": "Epic"}, {"id": "1", "name": "Task"}, {"id": "2", "name": "Change"}}

func (j jira) screen(issueType string) []object {
	field := func(id, name string, required bool, schema object) object {
		return object{"fieldId": id, "name": name, "required": required, "hasDefaultValue": false, "schema": schema}
	}
	const custom = "com.atlassian.jira.plugin.system.customfieldtypes:"
	choice := func(field object, allowed ...any) object {
		field["allowedValues"] = allowed
		return field
	}
	epic := field("customfield_4", "Epic Link", false, object{"type": "any", "custom": "com.pyxis.greenhopper.jira:gh-epic-link"})
	if j.cloud {
		epic = field("parent", "Parent", false, object{"type": "issuelink"})
	}
	return []object{
		field("project", "Project", true, object{"type": "project"}),
		field("issuetype", "Issue Type", true, object{"type": "issuetype"}),
		field("summary", "Summary", true, object{"type": "string"}),
		field("description", "Description", false, object{"type": "string"}),
		field("labels", "Labels", false, object{"type": "array", "items": "string"}),
		field("duedate", "Due date", false, object{"type": "date"}),
		field("customfield_2", "Story points", false, object{"type": "number", "custom": custom + "float"}),
		field("customfield_3", "Rollback plan", false, object{"type": "string", "custom": custom + "textarea"}),
		choice(field("customfield_1", "Cost centre", issueType == "2", object{"type": "option", "custom": custom + "select"}),
			object{"id": "501", "value": "Retail"}, object{"id": "502", "value": "Platform"}),
		field("customfield_5", "Sprint", false, object{"type": "array", "items": "json", "custom": "com.pyxis.greenhopper.jira:gh-sprint"}),
		choice(field("customfield_6", "Account", false, object{"type": "option2", "custom": "com.tempoplugin.tempo-accounts:accounts.customfield"}),
			object{"id": 61, "key": "OPS", "name": "Operations"}),
		choice(field("customfield_7", "Region", false, object{"type": "option-with-child", "custom": custom + "cascadingselect"}),
			object{"id": "71", "value": "Europe", "children": []object{{"id": "72", "value": "Paris"}}}),
		field("customfield_8", "Window", false, object{"type": "datetime", "custom": custom + "datetime"}),
		field("customfield_9", "Review", false, object{"type": "date", "custom": custom + "datepicker"}),
		field("customfield_11", "Team", false, object{"type": "string"}),
		field("customfield_12", "Team", false, object{"type": "string"}),
		// An app may list anything as allowed values.
		choice(field("customfield_10", "Tier", false, object{"type": "any", "custom": "com.example.app:tier"}),
			"Gold", 2, nil, object{"id": 103, "value": object{"colour": "red"}, "children": 0}),
		choice(field("components", "Components", false, object{"type": "array", "items": "component"}), object{"id": 111, "name": "Web"}),
		field("timetracking", "Time tracking", false, object{"type": "timetracking"}),
		epic,
	}
}

func (j jira) checkFields(values object, issueType string, creating bool) object {
	problems, screen := object{}, j.screen(issueType)
	for _, field := range screen {
		if id := textOf(field["fieldId"]); creating && field["required"] == true && values[id] == nil {
			problems[id] = textOf(field["name"]) + " is required."
		}
	}
	for id, value := range values {
		if !slices.ContainsFunc(screen, func(field object) bool { return field["fieldId"] == id }) {
			problems[id] = "Field cannot be set. It is not on the appropriate screen, or unknown."
		} else if !j.validField(id, value) {
			problems[id] = "The value is not valid."
		}
	}
	return problems
}

func (j jira) validField(id string, value any) bool {
	switch id {
	case "summary":
		return value != "" && !tooLong(value, 255) && !strings.Contains(textOf(value), "\n")
	case "description", "customfield_3":
		return j.validText(value)
	case "labels":
		return !slices.ContainsFunc(strs(value), func(label string) bool { return strings.Contains(label, " ") || tooLong(label, 255) })
	case "duedate", "customfield_9":
		_, err := time.Parse(time.DateOnly, textOf(value))
		return err == nil || value == nil
	case "customfield_1":
		return member(value, "id") == "501" || member(value, "id") == "502"
	case "customfield_6":
		return value == 61.0
	case "customfield_7":
		return member(value, "id") == "71" && (member(value, "child") == nil || member(member(value, "child"), "id") == "72")
	case "customfield_8":
		_, err := time.Parse("2006-01-02T15:04:05.000-0700", textOf(value))
		return err == nil
	case "components":
		items, isList := value.([]any)
		return isList && !slices.ContainsFunc(items, func(item any) bool { return member(item, "id") != "111" })
	case "timetracking":
		return member(value, "originalEstimate") != nil
	case "customfield_2", "customfield_5":
		_, isNumber := value.(float64)
		return isNumber
	case "customfield_4":
		return value == Epic
	case "parent":
		return member(value, "key") == Epic
	}
	return true
}

func (j jira) validText(value any) bool {
	if !j.cloud {
		_, isString := value.(string)
		return isString && !tooLong(value, 32_767)
	}
	encoded, err := json.Marshal(value)
	return err == nil && len(encoded) <= 32_767 && member(value, "type") == "doc" && member(value, "version") == 1.0 && validNode(value)
}

// childrenOf is the part of the schema of Atlassian Document Format that plain documents use.
var childrenOf = map[any][]any{
	"doc":        {"paragraph", "heading", "bulletList", "codeBlock"},
	"bulletList": {"listItem"},
	"listItem":   {"paragraph"},
	"paragraph":  {"text"},
	"heading":    {"text"},
	"codeBlock":  {"text"},
}

func validNode(node any) bool {
	kind := member(node, "type")
	children, isList := member(node, "content").([]any)
	level, _ := member(member(node, "attrs"), "level").(float64)
	switch {
	case kind == "text":
		return textOf(member(node, "text")) != ""
	case !isList, kind == "heading" && (level < 1 || level > 6), len(children) == 0 && (kind == "bulletList" || kind == "listItem"):
		return false
	}
	return !slices.ContainsFunc(children, func(child any) bool {
		return !slices.Contains(childrenOf[kind], member(child, "type")) || !validNode(child) || kind == "codeBlock" && member(child, "marks") != nil
	})
}
