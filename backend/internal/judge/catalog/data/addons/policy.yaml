# Policy, security and secrets. Their releases are in ../ranges.yaml.
addOns:
  - name: external-secrets
    images: [external-secrets/external-secrets]
    charts: [external-secrets]
    chartIsRelease: true
    claim: advisory
    skips: none
    drops:
      - {apiVersions: [external-secrets.io/v1alpha1], kinds: [ExternalSecret, SecretStore, ClusterSecretStore], removed: "0.16", replacement: v1}
      - {apiVersions: [external-secrets.io/v1beta1], kinds: [ExternalSecret, SecretStore, ClusterSecretStore, ClusterExternalSecret], unserved: "0.17", replacement: v1, renameFrom: "0.16.2", note: "Only 0.16 serves both versions."}
    upgradeGuide: https://github.com/external-secrets/external-secrets/blob/HEAD/docs/introduction/stability-support.md
    releaseNotes: https://github.com/external-secrets/external-secrets/releases
    source: https://github.com/external-secrets/external-secrets/blob/HEAD/docs/introduction/stability-support.md
    checked: 2026-08-08
    chartIndex: https://charts.external-secrets.io/index.yaml

  # Earlier ranges are on the release branches of the website. The 1.19 branch still repeats the range of 1.18.
  - name: kyverno
    images: [kyverno/kyverno]
    parts: [kyverno/kyvernopre, kyverno/background-controller, kyverno/cleanup-controller, kyverno/reports-controller]
    charts: [kyverno]
    claim: tested
    drops:
      - {apiVersions: [kyverno.io/v2alpha1], kinds: [CleanupPolicy, ClusterCleanupPolicy, PolicyException], unserved: "1.12", removed: "1.13", replacement: v2}
    skips: any
    upgradeGuide: https://github.com/kyverno/website/blob/HEAD/src/content/docs/docs/installation/upgrading.md
    releaseNotes: https://github.com/kyverno/kyverno/releases
    source: https://github.com/kyverno/website/blob/release-1-19-0/src/content/docs/docs/installation/releases.md
    checked: 2026-08-21
    chartIndex: https://kyverno.github.io/kyverno/index.yaml
    endOfLifeProduct: kyverno

  # Its makers follow the versions that Kubernetes supports, and give no table.
  - name: gatekeeper
    images: [openpolicyagent/gatekeeper, open-policy-agent/gatekeeper, rancher/mirrored-openpolicyagent-gatekeeper]
    parts: [openpolicyagent/gatekeeper-crds]
    charts: [gatekeeper]
    chartIsRelease: true
    upgradeGuide: https://github.com/open-policy-agent/gatekeeper/blob/HEAD/website/docs/install.md
    releaseNotes: https://github.com/open-policy-agent/gatekeeper/releases
    source: https://github.com/open-policy-agent/gatekeeper/blob/HEAD/docs/Release_Management.md
    checked: 2026-08-19
    chartIndex: https://open-policy-agent.github.io/gatekeeper/charts/index.yaml
    endOfLifeProduct: gatekeeper

  - name: reloader
    images: [stakater/reloader]
    charts: [reloader]
    claim: tested
    releaseNotes: https://github.com/stakater/Reloader/releases
    source: https://github.com/stakater/Reloader/blob/HEAD/README.md
    checked: 2026-08-10
    chartIndex: https://stakater.github.io/stakater-charts/index.yaml

  - name: onepassword-operator
    images: [1password/onepassword-operator, onepassword-operator]
    releaseNotes: https://github.com/1Password/onepassword-operator/releases
    source: https://github.com/1Password/onepassword-operator/tags
    checked: 2026-08-11

  - name: sealed-secrets
    images: [bitnami/sealed-secrets-controller, sealed-secrets-controller]
    charts: [sealed-secrets]
    releaseNotes: https://github.com/bitnami/sealed-secrets/releases
    source: https://github.com/bitnami/sealed-secrets/tags
    movedFrom: bitnami-labs/sealed-secrets
    checked: 2026-07-29
    chartIndex: https://bitnami.github.io/sealed-secrets/index.yaml

  - name: falco
    images: [falcosecurity/falco, falcosecurity/falco-no-driver]
    parts: [falcosecurity/falco-driver-loader]
    charts: [falco]
    releaseNotes: https://github.com/falcosecurity/falco/releases
    source: https://github.com/falcosecurity/falco/tags
    checked: 2026-07-31

  # The vault chart installs it, but its appVersion is the server's.
  - name: vault-agent-injector
    images: [hashicorp/vault-k8s]
    releaseNotes: https://github.com/hashicorp/vault-k8s/releases
    source: https://github.com/hashicorp/vault-k8s/tags
    checked: 2026-08-06

  - name: vault-secrets-operator
    images: [hashicorp/vault-secrets-operator]
    notImages: [ricoberger/vault-secrets-operator]
    charts: [vault-secrets-operator]
    chartIsRelease: true
    claim: tested
    releaseNotes: https://github.com/hashicorp/vault-secrets-operator/releases
    source: https://github.com/hashicorp/vault-secrets-operator/blob/HEAD/CHANGELOG.md
    checked: 2026-06-30
    chartIndex: https://helm.releases.hashicorp.com/index.yaml

  - name: trivy-operator
    images: [aquasec/trivy-operator, aquasecurity/trivy-operator]
    charts: [trivy-operator]
    upgradeGuide: https://github.com/aquasecurity/trivy-operator/blob/HEAD/docs/getting-started/installation/upgrade.md
    releaseNotes: https://github.com/aquasecurity/trivy-operator/releases
    source: https://github.com/aquasecurity/trivy-operator/tags
    checked: 2026-07-08
    chartIndex: https://aquasecurity.github.io/helm-charts/index.yaml

  - name: policy-reporter
    images: [kyverno/policy-reporter]
    parts: [kyverno/policy-reporter-ui, kyverno/policy-reporter/kyverno-plugin, kyverno/policy-reporter/trivy-plugin]
    charts: [policy-reporter]
    releaseNotes: https://github.com/kyverno/policy-reporter/releases
    source: https://github.com/kyverno/policy-reporter/tags
    checked: 2026-08-15
    chartIndex: https://kyverno.github.io/policy-reporter/index.yaml

  - name: tetragon
    images: [cilium/tetragon]
    parts: [cilium/tetragon-operator, cilium/tetragon-rthooks]
    charts: [tetragon]
    chartIsRelease: true
    releaseNotes: https://github.com/cilium/tetragon/releases
    source: https://github.com/cilium/tetragon/tags
    checked: 2026-08-21

  - name: capsule
    images: [projectcapsule/capsule]
    charts: [capsule]
    chartIsRelease: true
    releaseNotes: https://github.com/projectcapsule/capsule/releases
    source: https://github.com/projectcapsule/capsule/tags
    checked: 2026-08-21

  # Other projects have a chart of this name, so only images identify it.
  - name: polaris
    images: [fairwinds/polaris, fairwinds-ops/oss/polaris]
    charts: [polaris]
    releaseNotes: https://github.com/FairwindsOps/polaris/releases
    source: https://github.com/FairwindsOps/polaris/tags
    checked: 2026-08-21

  - name: rbac-manager
    images: [reactiveops/rbac-manager, fairwinds-ops/oss/rbac-manager]
    charts: [rbac-manager]
    upgradeGuide: https://github.com/FairwindsOps/rbac-manager/blob/HEAD/docs/upgrades.md
    releaseNotes: https://github.com/FairwindsOps/rbac-manager/releases
    source: https://github.com/FairwindsOps/rbac-manager/tags
    checked: 2026-04-27

  - name: kubewarden
    images: [kubewarden/kubewarden-controller, kubewarden/adm-controller/controller]
    parts: [kubewarden/audit-scanner, kubewarden/policy-server, kubewarden/adm-controller/audit-scanner, kubewarden/adm-controller/policy-server]
    charts: [kubewarden-controller]
    releaseNotes: https://github.com/kubewarden/kubewarden-controller/releases
    source: https://github.com/kubewarden/kubewarden-controller/tags
    checked: 2026-05-21

  - name: sops-secrets-operator
    images: [isindir/sops-secrets-operator]
    charts: [sops-secrets-operator]
    releaseNotes: https://github.com/isindir/sops-secrets-operator/releases
    source: https://github.com/isindir/sops-secrets-operator/tags
    checked: 2026-06-28
    chartIndex: https://isindir.github.io/sops-secrets-operator/index.yaml

  # The source that was read ends at 26.0.
  - name: keycloak-operator
    images: [keycloak/keycloak-operator]
    releaseNotes: https://github.com/keycloak/keycloak-k8s-resources/releases
    source: https://github.com/keycloak/keycloak-k8s-resources/tags
    checked: 2024-10-04

  # These are the operator image's releases; the chart counts apart.
  - name: kubescape-operator
    images: [kubescape/operator]
    parts: [kubescape/kubescape, kubescape/kubevuln, kubescape/storage, kubescape/node-agent, kubescape/synchronizer]
    releaseNotes: https://github.com/kubescape/operator/releases
    source: https://github.com/kubescape/operator/tags
    checked: 2026-05-08
