# Words in the addresses of those who publish charts of their own under the names of others' add-ons.
repackagers: [bitnami, truecharts, trueforge, k8s-at-home, charts.helm.sh, kubernetes-charts.storage]

# Charts that an add-on's own `charts` does not describe.
charts:
  - {name: app-template, generic: true, source: "https://github.com/bjw-s-labs/helm-charts/tree/HEAD/charts/other/app-template"}
  - {name: application, publishers: [stakater], generic: true, source: "https://github.com/stakater/application"}
  - {name: onechart, generic: true, source: "https://github.com/gimlet-io/onechart/tree/HEAD/charts/onechart"}
  - {name: cron-job, publishers: [onechart, gimlet], generic: true, source: "https://github.com/gimlet-io/onechart/tree/HEAD/charts/cron-job"}
  - {name: flux-instance, generic: true, source: "https://github.com/controlplaneio-fluxcd/charts/tree/HEAD/charts/flux-instance"}
  - {name: raw, generic: true, source: "https://github.com/bedag/helm-charts/tree/HEAD/charts/raw"}

  # These hold only CRDs, and do not tell which release of the add-on runs.
  - {name: prometheus-operator-crds, generic: true, source: "https://github.com/prometheus-community/helm-charts/tree/HEAD/charts/prometheus-operator-crds"}
  - {name: linkerd-crds, generic: true, source: "https://github.com/linkerd/linkerd2/tree/HEAD/charts/linkerd-crds"}
  - {name: traefik-crds, generic: true, source: "https://github.com/traefik/traefik-helm-chart"}
  - {name: mariadb-operator-crds, generic: true, source: "https://github.com/mariadb-operator/mariadb-operator/tree/HEAD/deploy/charts/mariadb-operator-crds"}

  - {name: base, publishers: [istio], addOn: istio, source: "https://istio.io/latest/docs/ambient/install/helm/"}
  - {name: cni, publishers: [istio], addOn: istio, source: "https://istio.io/latest/docs/ambient/install/helm/"}
  - {name: gateway, publishers: [istio], addOn: istio, source: "https://istio.io/latest/docs/ambient/install/helm/"}
  - {name: karpenter-crd, addOn: karpenter, source: "https://github.com/aws/karpenter-provider-aws/tree/HEAD/charts"}
  - {name: gha-runner-scale-set, addOn: gha-runner-scale-set-controller, source: "https://github.com/actions/actions-runner-controller/tree/HEAD/charts"}
  - {name: kgateway-crds, addOn: kgateway, source: "https://github.com/kgateway-dev/kgateway/releases"}
  - {name: kserve-crd, addOn: kserve, source: "https://github.com/kserve/kserve/tree/HEAD/charts/kserve-crd"}
  - {name: postgres-operator, publishers: [zalando], addOn: zalando-postgres-operator, source: "https://github.com/zalando/postgres-operator/tree/HEAD/charts/postgres-operator"}
  - {name: consul, publishers: [hashicorp], addOn: consul-k8s, image: global.imageK8S, source: "https://github.com/hashicorp/consul-k8s/tree/HEAD/charts/consul"}
  - {name: datadog, addOn: datadog-agent, source: "https://github.com/DataDog/helm-charts/tree/HEAD/charts/datadog"}

  # These come from others than the add-on's makers.
  - {name: flux2, publishers: [fluxcd-community], addOn: flux, source: "https://github.com/fluxcd-community/helm-charts"}
  - {name: snapshot-controller, publishers: [piraeus], addOn: snapshot-controller, source: "https://github.com/piraeusdatastore/helm-charts"}
  - {name: prometheus-adapter, publishers: [prometheus-community], addOn: prometheus-adapter, source: "https://github.com/prometheus-community/helm-charts"}

  # These count their versions in their own way.
  - name: kong
    publishers: [kong]
    addOn: kong-ingress-controller
    image: ingressController.image
    switch: ingressController.enabled
    installs:
      - {chart: "2.11.0", release: "2.5"}
      - {chart: "2.13.0", release: "2.6"}
      - {chart: "2.13.1", release: "2.7"}
      - {chart: "2.14.0", release: "2.8"}
      - {chart: "2.17.0", release: "2.9"}
      - {chart: "2.23.0", release: "2.10"}
      - {chart: "2.26.0", release: "2.11"}
      - {chart: "2.28.0", release: "2.12"}
      - {chart: "2.32.0", release: "3.0"}
      - {chart: "2.37.0", release: "3.1"}
      - {chart: "2.39.0", release: "3.2"}
      - {chart: "2.41.0", release: "3.3"}
      - {chart: "2.46.0", release: "3.4"}
      - {chart: "2.51.0", release: "3.5"}
      - {chart: "3.4.1", release: "3.5"}
    source: https://github.com/Kong/charts/tree/HEAD/charts/kong
  - name: ingress
    publishers: [kong]
    addOn: kong-ingress-controller
    image: controller.ingressController.image
    switch: controller.enabled
    installs:
      - {chart: "0.2.0", release: "2.10"}
      - {chart: "0.5.0", release: "2.11"}
      - {chart: "0.7.0", release: "2.12"}
      - {chart: "0.10.0", release: "3.0"}
      - {chart: "0.11.0", release: "3.1"}
      - {chart: "0.13.0", release: "3.2"}
      - {chart: "0.14.0", release: "3.3"}
      - {chart: "0.17.0", release: "3.4"}
      - {chart: "0.21.0", release: "3.5"}
      - {chart: "0.24.0", release: "3.5"}
    source: https://github.com/Kong/charts/tree/HEAD/charts/ingress
  - name: vault
    publishers: [hashicorp]
    addOn: vault-agent-injector
    image: injector.image
    switch: injector.enabled
    installs:
      - {chart: "0.22.0", release: "1.0.0"}
      - {chart: "0.23.0", release: "1.1.0"}
      - {chart: "0.24.0", release: "1.2.1"}
      - {chart: "0.26.0", release: "1.3.1"}
      - {chart: "0.28.0", release: "1.4.1"}
      - {chart: "0.28.1", release: "1.4.2"}
      - {chart: "0.29.0", release: "1.5.0"}
      - {chart: "0.30.0", release: "1.6.2"}
      - {chart: "0.30.1", release: "1.7.0"}
      - {chart: "0.32.0", release: "1.7.2"}
      - {chart: "0.33.0", release: "1.7.4"}
      - {chart: "0.34.0", release: "1.7.5"}
      - {chart: "0.34.1", release: "1.7.6"}
    source: https://github.com/hashicorp/vault-helm
  - name: connect
    publishers: [1password]
    addOn: onepassword-operator
    image: operator.version
    switch: operator.create
    offByDefault: true
    installs:
      - {chart: "1.14.0", release: "1.8.0"}
      - {chart: "1.15.0", release: "1.8.1"}
      - {chart: "2.0.0", release: "1.9.0"}
      - {chart: "2.0.2", release: "1.9.1"}
      - {chart: "2.2.1", release: "1.10.1"}
      - {chart: "2.3.0", release: "1.11.0"}
      - {chart: "2.4.1", release: "1.12.0"}
    source: https://github.com/1Password/connect-helm-charts/tree/HEAD/charts/connect
  - name: openebs
    addOn: openebs-localpv
    image: localpv-provisioner.localpv.image
    umbrella: true
    installs:
      - {chart: "4.0.0", release: "4.0"}
      - {chart: "4.1.1", release: "4.1"}
      - {chart: "4.2.0", release: "4.2"}
    source: https://github.com/openebs/openebs/blob/HEAD/charts/Chart.yaml
  - name: linkerd-control-plane
    publishers: [helm.linkerd.io/stable]
    addOn: linkerd
    installs:
      - {chart: "1.9.0", release: "2.12"}
      - {chart: "1.12.0", release: "2.13"}
      - {chart: "1.15.0", release: "2.14"}
      - {chart: "1.16.11", release: "2.14.10"}
    source: https://github.com/linkerd/linkerd2/tree/stable-2.14.10/charts/linkerd-control-plane
  - name: kubernetes-dashboard
    publishers: [dashboard]
    addOn: kubernetes-dashboard
    image: api.image
    installs:
      - {chart: "7.0.0", release: "1.2.0"}
      - {chart: "7.1.2", release: "1.3.0"}
      - {chart: "7.1.3", release: "1.4.0"}
      - {chart: "7.3.2", release: "1.5.0"}
      - {chart: "7.4.0", release: "1.6.0"}
      - {chart: "7.5.0", release: "1.7.0"}
      - {chart: "7.6.0", release: "1.8.0"}
      - {chart: "7.8.0", release: "1.9.0"}
      - {chart: "7.9.0", release: "1.10.0"}
      - {chart: "7.10.1", release: "1.10.2"}
      - {chart: "7.11.0", release: "1.11.0"}
      - {chart: "7.12.0", release: "1.12.0"}
      - {chart: "7.13.0", release: "1.13.0"}
    source: https://github.com/kubernetes/dashboard/tree/HEAD/charts/kubernetes-dashboard
  - name: aws-for-fluent-bit
    addOn: aws-for-fluent-bit
    installs:
      - {chart: "0.1.27", release: "2.31.11"}
      - {chart: "0.1.34", release: "2.32.2"}
      - {chart: "0.2.0", release: "3.2.1"}
    source: https://github.com/aws/eks-charts/tree/HEAD/stable/aws-for-fluent-bit
  - name: vpa
    publishers: [fairwinds]
    addOn: vertical-pod-autoscaler
    image: recommender.image
    installs:
      - {chart: "1.5.0", release: "0.11.0"}
      - {chart: "1.7.0", release: "0.13.0"}
      - {chart: "2.4.0", release: "0.14.0"}
      - {chart: "4.0.0", release: "1.0.0"}
      - {chart: "4.8.0", release: "1.4.1"}
      - {chart: "4.11.0", release: "1.6.0"}
      - {chart: "5.0.0", release: "1.7.1"}
    source: https://github.com/FairwindsOps/charts/tree/HEAD/stable/vpa
  - name: node-problem-detector
    publishers: [deliveryhero]
    addOn: node-problem-detector
    installs:
      - {chart: "2.3.5", release: "0.8.13"}
      - {chart: "2.3.11", release: "0.8.14"}
      - {chart: "2.3.12", release: "0.8.15"}
      - {chart: "2.3.13", release: "0.8.18"}
      - {chart: "2.3.14", release: "0.8.19"}
      - {chart: "2.3.15", release: "0.8.20"}
      - {chart: "2.4.0", release: "1.35.1"}
    source: https://github.com/deliveryhero/helm-charts/tree/HEAD/stable/node-problem-detector
  - name: redis-operator
    publishers: [ot-container-kit]
    addOn: opstree-redis-operator
    image: redisOperator.image
    installs:
      - {chart: "0.15.9", release: "0.15.1"}
      - {chart: "0.15.11", release: "0.17.0"}
      - {chart: "0.18.0", release: "0.18.0"}
      - {chart: "0.18.5", release: "0.18.1"}
      - {chart: "0.19.0", release: "0.19.0"}
      - {chart: "0.19.3", release: "0.19.1"}
      - {chart: "0.20.0", release: "0.20"}
      - {chart: "0.21.0", release: "0.21"}
      - {chart: "0.22.0", release: "0.22"}
      - {chart: "0.23.0", release: "0.23"}
      - {chart: "0.24.0", release: "0.24"}
      - {chart: "0.25.0", release: "0.25"}
      - {chart: "0.26.0", release: "0.26"}
    source: https://github.com/OT-CONTAINER-KIT/redis-operator/tree/HEAD/charts/redis-operator
