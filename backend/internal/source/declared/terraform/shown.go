package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
)

// IsShown reports whether a text is a plan or a state, as `terraform show -json` prints them.
func IsShown(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && bytes.Contains(text, []byte(`"terraform_version"`)) && bytes.Contains(text, []byte(`"format_version"`))
}

type shownValues struct {
	Root shownModule `json:"root_module"`
}

type shownModule struct {
	Resources []struct {
		Address, Mode, Type string
		Values              map[string]any
	}
	Children []shownModule `json:"child_modules"`
}

type shown struct {
	Planned *shownValues `json:"planned_values"`
	State   *shownValues `json:"values"`
	Changes []struct {
		Address string
		Change  struct {
			Unknown any `json:"after_unknown"`
		}
	} `json:"resource_changes"`
}

// ReadShown reads what each plan would leave, or what each state holds.
func ReadShown(files []manifest.File, read manifest.ReadFunc) manifest.Declared {
	f := &findings{read: read}
	for _, file := range files {
		var s shown
		if err := json.Unmarshal([]byte(file.Text), &s); err != nil {
			f.Fail(inventory.Location{File: file.Name()}, inventory.ReasonMalformed, "it is not what `terraform show -json` prints: %v", err)
			continue
		}
		unknown := map[string]any{}
		for _, change := range s.Changes {
			unknown[change.Address] = change.Change.Unknown
		}
		f.addShown(file, cmp.Or(s.Planned, s.State, &shownValues{}).Root, unknown)
	}
	return f.Declared
}

func (f *findings) addShown(file manifest.File, module shownModule, unknown map[string]any) {
	for _, r := range module.Resources {
		if r.Mode == "data" || resourceTypes[r.Type] == nil {
			continue
		}
		before, _, _ := strings.Cut(file.Text, string(asJSON(r.Address)))
		at := inventory.Location{File: file.Name(), Line: strings.Count(before, "\n") + 1}
		arguments, _ := withComputed(r.Values, unknown[r.Address]).(map[string]any)
		if r.Type == "aws_eks_node_group" && arguments["ami_type"] == inventory.Computed {
			continue // A plan says that of a new group which leaves the choice to EKS, and so gets a current image.
		}
		f.add(&resource{
			Ref: inventory.Ref{Kind: r.Type, Name: strings.Replace(r.Address, r.Type+".", "", 1)}, Location: at, arguments: arguments, dir: filepath.Dir(file.Real),
			find: func(string, string) place { return place{at, 1, "this is Terraform's output; change its source"} },
		})
	}
	for _, child := range module.Children {
		f.addShown(file, child, unknown)
	}
}

// withComputed puts in the values that a plan leaves out, and marks in a tree of the same shape.
func withComputed(value, unknown any) any {
	switch unknown := unknown.(type) {
	case bool:
		if unknown {
			return inventory.Computed
		}
	case map[string]any:
		members, _ := value.(map[string]any)
		for key, inner := range unknown {
			if member := withComputed(members[key], inner); member != nil && members != nil {
				members[key] = member
			}
		}
	case []any:
		elements, _ := value.([]any)
		for i := range min(len(elements), len(unknown)) {
			elements[i] = withComputed(elements[i], unknown[i])
		}
	}
	return value
}
