package terraform

import (
	"cmp"
	"strconv"
	"strings"

	"headway/agent/inventory"
)

func (f *findings) declare(r *resource, kind inventory.DeclarationKind, argument, name, version string) {
	at := r.find(argument, version)
	f.Declarations = append(f.Declarations, inventory.Declaration{
		Kind: kind, By: r.Ref, Location: at.Location, Provider: "eks", Name: name, Version: version, Use: r.use,
	})
}

func (f *findings) addEKSAddOn(r *resource, argument, name, version string) {
	// EKS has a release of each of its add-ons for each minor, so one without a name hides nothing.
	if name = known(name, ""); name != "" {
		f.declare(r, inventory.DeclaresProviderAddOn, argument, name, version)
	}
}

func (f *findings) addNodeImage(r *resource, argument, pool, imageType string) {
	if inventory.IsComputed(imageType) {
		f.failComputed(r, "the node image")
	} else if imageType != "" {
		f.declare(r, inventory.DeclaresNodeImage, argument, known(pool, r.Name), imageType)
	}
}

// moduleArguments are those that are needed of a module that is not among the files.
var moduleArguments = []string{
	"source", "version", "create", "name", "chart", "ami_type", "ami_id", "platform", "addons", "cluster_addons",
	"eks_managed_node_groups", "eks_managed_node_group_defaults", "self_managed_node_groups", "self_managed_node_group_defaults",
}

// addModule knows the inputs of terraform-aws-modules/eks. Of other modules, local ones and those that seem to install charts are a gap.
func (f *findings) addModule(r *resource) {
	source := r.text("source")
	isEKS := strings.Contains(source, "terraform-aws-modules/eks/aws") || strings.Contains(source, "terraform-aws-modules/terraform-aws-eks") && !strings.Contains(source, "aws-eks-")
	switch {
	case r.text("create") == "false":
	case isEKS:
		managed, selfManaged := defaultImages(r)
		image := r.text("ami_type")
		if image == "" && r.text("ami_id")+r.text("platform") == "" {
			if strings.Contains(source, "/eks-managed-node-group") {
				image = managed
			} else if strings.Contains(source, "/self-managed-node-group") {
				image = selfManaged
			}
		}
		f.addNodeImage(r, "ami_type", r.text("name"), image)
		f.addModuleAddOns(r, "addons")
		f.addModuleAddOns(r, "cluster_addons")
		f.addNodeGroups(r, "eks_managed_node_group", managed)
		f.addNodeGroups(r, "self_managed_node_group", selfManaged)
	case r.use == inventory.SwitchedOff:
	case r.arguments["chart"] != nil, strings.HasPrefix(source, "."), strings.Contains(source, "helm"), strings.Contains(source, "addon"):
		source, _, _ = strings.Cut(source, "?")
		f.Fail(r.Location, inventory.ReasonComputed, "%s may install charts, and its source %s is not among the files", r.title(), source)
	}
}

func (f *findings) addModuleAddOns(r *resource, argument string) {
	addOns, _ := r.arguments[argument].(map[string]any)
	for _, key := range sortedKeys(addOns) {
		addOn, _ := addOns[key].(map[string]any)
		f.addEKSAddOn(r, argument, cmp.Or(textOf(addOn["name"]), key), textOf(addOn["addon_version"]))
	}
}

// defaultImages returns the images of groups that name none. They are empty from the module's version 21, whose default is current.
func defaultImages(r *resource) (managed, selfManaged string) {
	_, ref, _ := strings.Cut(r.text("source"), "ref=")
	version := cmp.Or(r.text("version"), ref)
	major, _, _ := strings.Cut(strings.TrimLeft(version, "~>= v"), ".")
	number, err := strconv.Atoi(major)
	switch {
	case err == nil && number < 21 && !strings.HasPrefix(version, ">"):
		return inventory.DefaultImage, "AL2_x86_64"
	case err == nil && number >= 21, version == "":
		return "", ""
	}
	return inventory.DefaultImage, "" // A range or a commit may be of either kind.
}

func (f *findings) addNodeGroups(r *resource, kind, fallback string) {
	if r.arguments[kind+"s"] == inventory.Computed {
		f.failComputed(r, "the node image")
	}
	groups, _ := r.arguments[kind+"s"].(map[string]any)
	defaults := r.arguments[kind+"_defaults"]
	for _, key := range sortedKeys(groups) {
		argument, value := kind+"s", member(groups[key], "ami_type")
		if value == "" {
			argument, value = kind+"_defaults", member(defaults, "ami_type")
		}
		if value == "" && member(groups[key], "ami_id")+member(groups[key], "platform")+member(defaults, "ami_id")+member(defaults, "platform") == "" {
			argument, value = kind+"s", fallback
		}
		if member(groups[key], "create") != "false" {
			f.addNodeImage(r, argument, key, value)
		}
	}
}

// member returns the text of an object's member, which is computed if the object is.
func member(object any, name string) string {
	if members, isObject := object.(map[string]any); isObject {
		return textOf(members[name])
	}
	return textOf(object)
}
