package terraform

import "headway/agent/inventory"

// betaTypes are the Kubernetes provider's resources that always write through a beta version.
// Its other typed resources use stable versions, or whichever the server has.
var betaTypes = map[string]inventory.Ref{
	"kubernetes_certificate_signing_request":       {APIVersion: "certificates.k8s.io/v1beta1", Kind: "CertificateSigningRequest"},
	"kubernetes_cron_job":                          {APIVersion: "batch/v1beta1", Kind: "CronJob"},
	"kubernetes_csi_driver":                        {APIVersion: "storage.k8s.io/v1beta1", Kind: "CSIDriver"},
	"kubernetes_horizontal_pod_autoscaler_v2beta2": {APIVersion: "autoscaling/v2beta2", Kind: "HorizontalPodAutoscaler"},
	"kubernetes_ingress":                           {APIVersion: "extensions/v1beta1", Kind: "Ingress"},
	"kubernetes_pod_disruption_budget":             {APIVersion: "policy/v1beta1", Kind: "PodDisruptionBudget"},
	"kubernetes_pod_security_policy":               {APIVersion: "policy/v1beta1", Kind: "PodSecurityPolicy"},
	"kubernetes_pod_security_policy_v1beta1":       {APIVersion: "policy/v1beta1", Kind: "PodSecurityPolicy"},
}

func withBetaTypes(types map[string][]string) map[string][]string {
	for name := range betaTypes {
		types[name] = []string{"metadata"}
	}
	return types
}

// addTyped declares the type and the name of a typed resource's object.
func (f *findings) addTyped(r *resource, of inventory.Ref) {
	var metadata map[string]any
	if blocks, _ := r.arguments["metadata"].([]any); len(blocks) > 0 {
		metadata, _ = blocks[0].(map[string]any)
	}
	f.addHeader(r, asJSON(map[string]any{"apiVersion": of.APIVersion, "kind": of.Kind, "metadata": map[string]string{
		"name": known(textOf(metadata["name"]), r.Name), "namespace": known(textOf(metadata["namespace"]), ""),
	}}))
}
