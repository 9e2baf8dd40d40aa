package assess

import (
	"slices"
	"strconv"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
	"headway/backend/internal/judge/survey"
)

// RuleBudget is a PodDisruptionBudget that can never allow an eviction.
const RuleBudget Rule = "disruption-budget"

// unknownPods stands for a number of pods that could not be told.
const unknownPods = -1

func judgeBudgets(ix *index, out *collector) {
	covering := map[inventory.Ref][]string{}
	for _, budget := range ix.Inventory.Budgets {
		for _, workload := range budget.Selects {
			if !slices.Contains(covering[workload], budget.Object.Name) {
				covering[workload] = append(covering[workload], budget.Object.Name)
			}
		}
	}
	for i := range ix.Inventory.Budgets {
		budget := &ix.Inventory.Budgets[i]
		evidence, fix := neverEvicts(budget, podsUnder(ix, budget), unscalable(ix, budget))
		if evidence == nil {
			evidence, fix = overlapping(ix, budget, covering)
		}
		if evidence == nil {
			continue
		}
		if object := ix.objectAt(budget.Object, budget.Location); object != nil && !ix.survey.Managed(object) {
			judgeBudget(ix, out, object, budget, evidence, fix)
		}
	}
}

func judgeBudget(ix *index, out *collector, object *inventory.Object, budget *inventory.Budget, evidence, fix *phrase.Phrase) {
	f := about(ix, object)
	f.Rule, f.Effect, f.seen, f.fix = RuleBudget, Effect{Warns: kube.All}, evidence, remedy.Remedy{Steps: fix}
	f.Scopes = append(f.Scopes, Scope(inventory.SectionBudgets))
	f.problem = phrase.Of("budget-never-evicts")
	f.reason = phrase.Of("drain-stalls")
	f.Reference = "https://kubernetes.io/docs/tasks/run-application/configure-pdb/"
	if len(budget.Selects) > 0 && !slices.ContainsFunc(budget.Selects, func(ref inventory.Ref) bool { return ref.Kind != "DaemonSet" }) {
		f.Effect, f.reason = Effect{Notes: kube.All}, phrase.Of("only-daemon-pods")
	}
	out.add(f)
}

// podsUnder returns how many pods a budget covers: as its controller counts, or else as the workloads ask.
func podsUnder(ix *index, budget *inventory.Budget) int {
	if budget.ExpectedPods > 0 {
		return int(budget.ExpectedPods)
	}
	if budget.HasPods || !budget.Observed && len(budget.Selects) == 0 {
		return unknownPods
	}
	pods := 0
	for i, ref := range budget.Selects {
		switch workload := ix.object(ref); {
		case ix.sees.manifests && slices.Contains(budget.Selects[:i], ref):
			return unknownPods // Overlays, or several environments, each set their own number.
		case ref.Kind == "Pod":
			pods++
		case workload != nil && workload.Pods != nil && workload.Pods.Replicas != nil:
			pods += int(*workload.Pods.Replicas)
		case !budget.Observed:
			return unknownPods
		}
	}
	return pods
}

// unscalable reports whether a budget's pods belong to nothing that says how many there should be.
func unscalable(ix *index, budget *inventory.Budget) bool {
	owned := func(ref inventory.Ref) bool {
		pod := ix.object(ref)
		return ref.Kind != "Pod" || pod == nil || pod.Controller != nil
	}
	return budget.ExpectedPods == 0 && (budget.HasPods || len(budget.Selects) > 0 && !slices.ContainsFunc(budget.Selects, owned))
}

// neverEvicts follows the disruption controller, which rounds percentages up. It returns no
// evidence for a budget that allows an eviction once all its pods are healthy.
func neverEvicts(budget *inventory.Budget, pods int, unscalable bool) (evidence, fix *phrase.Phrase) {
	least, isPercent := strings.CutSuffix(budget.MinAvailable, "%")
	needed, _ := strconv.Atoi(least)
	switch {
	case pods == 0:
	case strings.TrimSuffix(budget.MaxUnavailable, "%") == "0":
		return phrase.Of("max-unavailable", budget.MaxUnavailable), phrase.Of("allow-one")
	case isPercent && needed >= 100:
		return phrase.Of("min-available", budget.MinAvailable), phrase.Of("allow-one-instead")
	case budget.MinAvailable == "" && budget.MaxUnavailable == "":
		return phrase.Of("no-budget-limit"), phrase.Of("allow-one")
	case unscalable && (isPercent || budget.MaxUnavailable != ""):
		return phrase.Of("pods-unscalable"), phrase.Of("set-whole-minimum")
	case pods == unknownPods:
	case isPercent && (needed*pods+99)/100 >= pods, !isPercent && needed >= pods:
		return phrase.Of("min-available-of", budget.MinAvailable, pods), phrase.Of("allow-one-or-scale")
	}
	return nil, nil
}

// overlapping finds pods under two budgets, which the eviction API refuses to evict at all.
func overlapping(ix *index, budget *inventory.Budget, covering map[inventory.Ref][]string) (evidence, fix *phrase.Phrase) {
	for _, workload := range budget.Selects {
		if names := covering[workload]; len(names) > 1 && !survey.Idle(ix.object(workload)) {
			return phrase.Of("budgets-overlap", workload.Kind, workload.Name, names), phrase.Of("narrow-selectors")
		}
	}
	return nil, nil
}
