package declared

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
)

// shown is what a chart's values show without the chart.
type shown struct {
	images        []inventory.ValueImage
	objects       [][]byte
	switches      map[string]bool
	clusterRights bool
}

// objectKeys are those under which charts take whole objects, to deploy them as they are.
var objectKeys = regexp.MustCompile(`(?i)(^|\.)(extra|additional)(objects|manifests|deploy|resources|templates)$|^(resources|templates|objects|manifests)$`)

func inspect(values map[string]any) (s shown) {
	s.switches = map[string]bool{}
	s.visit("", values)
	return s
}

func (s *shown) visit(path string, value any) {
	if objectKeys.MatchString(path) && s.addObjects(value) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		if tag := text(value["tag"]); tag != "" {
			repository := strings.Trim(text(value["registry"])+"/"+text(value["repository"]), "/")
			s.images = append(s.images, inventory.ValueImage{Path: path, Repository: repository, Tag: withoutDigest(tag)})
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.visit(strings.TrimPrefix(path+"."+key, "."), value[key])
		}
	case []any:
		for i, element := range value {
			s.visit(fmt.Sprint(path, ".", i), element)
		}
	case string:
		s.addText(path, withoutDigest(value))
	case bool:
		if strings.HasSuffix(path, ".enabled") || strings.HasSuffix(path, ".create") {
			s.switches[path] = value
		}
	}
}

func (s *shown) addText(path, value string) {
	colon := strings.LastIndexByte(value, ':')
	switch key := path[strings.LastIndexByte(path, '.')+1:]; {
	case value == "ClusterRoleBinding":
		s.clusterRights = true
	case key == "version" && value != "":
		s.images = append(s.images, inventory.ValueImage{Path: path, Tag: value})
	case key == "imageTag" && value != "":
		s.images = append(s.images, inventory.ValueImage{Path: strings.TrimSuffix(path, "Tag"), Tag: value})
	case (key == "image" || strings.HasPrefix(key, "image") && strings.Contains(value, "/")) && colon > strings.LastIndexByte(value, '/'):
		s.images = append(s.images, inventory.ValueImage{Path: path, Repository: value[:colon], Tag: value[colon+1:]})
	}
}

// addObjects takes the objects of a list or a map, which may be written as text with a template's actions.
func (s *shown) addObjects(value any) bool {
	before := len(s.objects)
	switch value := value.(type) {
	case string:
		for doc := range manifest.Documents(withActions([]byte(value), func(string) string { return inventory.Computed })) {
			var object map[string]any
			if yaml.Unmarshal(doc.Text, &object) == nil && object["kind"] != nil {
				s.addObjects(object)
			}
		}
	case []any:
		for _, element := range value {
			s.addObjects(element)
		}
	case map[string]any:
		if apiVersion, kind := text(value["apiVersion"]), text(value["kind"]); apiVersion != "" && kind != "" && !inventory.IsComputed(apiVersion+kind) {
			s.objects = append(s.objects, asJSON(value))
			break
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.addObjects(value[key])
		}
	}
	return len(s.objects) > before
}

func withoutDigest(image string) string {
	image, _, _ = strings.Cut(image, "@")
	return image
}

// text is empty for anything but a scalar.
func text(value any) string {
	switch value.(type) {
	case nil, map[string]any, []any:
		return ""
	}
	return fmt.Sprint(value)
}

func asJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return encoded
}
