# Managed services and distributions, in the order in which their marks are tried.
providers:
  # Self-run EKS Distro has versions such as v1.37.0-eks-1-37-2, which do not match.
  # EKS leaves its add-ons, kube-proxy among them, as they are when the cluster is upgraded.
  - name: eks
    title: Amazon EKS
    hosted: true
    version: -eks-[0-9a-f]{6,}$
    nodeLabels: [eks.amazonaws.com/nodegroup, eks.amazonaws.com/compute-type]
    serverless: [eks.amazonaws.com/compute-type=fargate, eks.amazonaws.com/compute-type=auto]
    # https://docs.aws.amazon.com/eks/latest/userguide/eks-add-ons.html
    ships:
      - {namespace: kube-system, name: aws-node, image: amazon-k8s-cni}
      - {namespace: kube-system, name: coredns, image: eks/coredns}
      - {namespace: kube-system, manager: eks}
    addOnNames: {vpc-cni: aws-vpc-cni, aws-mountpoint-s3-csi-driver: mountpoint-s3-csi-driver}
    # A group that names no type keeps the one that it was made with, which was AL2 before 1.30:
    # https://docs.aws.amazon.com/eks/latest/userguide/eks-optimized-ami.html
    nodeImages: {AL2: Amazon Linux 2, default: Amazon Linux 2}
    rollback:
      days: 7
      offer: EKS can take the control plane back one minor within 7 days of the upgrade. Add-ons stay as they are, and nodes other than Auto Mode's are yours to take back first.
      source: https://docs.aws.amazon.com/eks/latest/best-practices/rollback-cluster-upgrades.html
    price:
      standard: 0.10
      extended: 0.60
      charged: Charged automatically once standard support ends, unless the cluster's upgrade policy is STANDARD.
      source: https://aws.amazon.com/eks/pricing/
    source: https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions.html

  - name: gke
    title: Google GKE
    hosted: true
    version: -gke\.
    nodeLabels: [cloud.google.com/gke-nodepool]
    manages:
      - {tag: addonmanager.kubernetes.io/mode=Reconcile}
      - {tag: components.gke.io/component-name}
      - {namespace: gke-managed-*}
      - {namespace: kube-system, image: gke.gcr.io/}
      - {namespace: kube-system, image: /gke-release/}
      - {namespace: gke-gmp-system}
      - {namespace: gmp-system, name: gmp-operator}
      - {namespace: gmp-system, name: collector}
      - {namespace: gmp-system, name: rule-evaluator}
      - {namespace: gmp-system, name: alertmanager}
    holdsForCalls: true
    skew: {minors: 2, source: "https://cloud.google.com/kubernetes-engine/versioning"}
    rollback:
      # It has no days to count: its soak emulates the old minor, so the time is over when the cluster is seen to move.
      from: "1.33"
      offer: GKE can take the control plane back only in a two-step upgrade, which you must opt into, and only during its soak time of 6 hours to 7 days.
      source: https://discuss.google.dev/t/introducing-two-step-control-plane-minor-upgrades-with-rollback-safety/296334
    price:
      standard: 0.10
      extended: 0.60
      charged: Charged on the Extended release channel once standard support ends. Other clusters are upgraded automatically by then.
      source: https://cloud.google.com/kubernetes-engine/pricing
    source: https://cloud.google.com/kubernetes-engine/versioning

  - name: aks
    title: Azure AKS
    hosted: true
    nodeLabels: [kubernetes.azure.com/cluster, kubernetes.azure.com/agentpool]
    manages:
      - {tag: kubernetes.azure.com/managedby=aks}
      - {tag: addonmanager.kubernetes.io/mode=Reconcile}
      - {namespace: kube-system, image: mcr.microsoft.com/oss/}
      - {namespace: kube-system, image: mcr.microsoft.com/aks/}
      - {namespace: kube-system, name: azure-*, image: mcr.microsoft.com/containernetworking/}
      - {namespace: calico-system, image: mcr.microsoft.com/oss/}
      - {namespace: app-routing-system}
    # https://learn.microsoft.com/azure/aks/stop-cluster-upgrade-api-breaking-changes
    holdsForWrites: true
    rollback:
      offer: AKS cannot take a control plane back. A node pool can go one step back within 7 days.
      source: https://learn.microsoft.com/azure/aks/roll-back-node-pool-version
    price:
      standard: 0.10
      extended: 0.60
      charged: Long-term support needs the Premium tier, which is charged from the day that it is chosen.
      source: https://azure.microsoft.com/pricing/details/kubernetes-service/
    source: https://learn.microsoft.com/azure/aks/use-labels

  - name: openshift
    title: OpenShift
    apiGroup: apps.openshift.io
    object: ClusterVersion.config.openshift.io
    nodeLabels: [node.openshift.io/os_id]
    manages: [{namespace: openshift-*, image: openshift-release-dev/}]
    rollback:
      offer: OpenShift cannot go back to an earlier release. If an update fails, ask Red Hat's support.
      source: https://github.com/openshift/openshift-docs/blob/HEAD/modules/update-service-overview.adoc
    source: &nodeMarks https://github.com/replicatedhq/troubleshoot/blob/HEAD/pkg/analyze/distribution.go

  - name: k3s
    title: k3s
    version: \+k3s
    # It deploys users' files as it does its own, so only the names tell: https://docs.k3s.io/installation/packaged-components
    manages:
      - {namespace: kube-system, name: coredns, image: rancher/mirrored-coredns}
      - {namespace: kube-system, name: metrics-server, image: rancher/mirrored-metrics-server}
      - {namespace: kube-system, name: local-path-provisioner, image: rancher/local-path-provisioner}
      - {namespace: kube-system, name: traefik, image: rancher/mirrored-library-traefik}
      - {namespace: kube-system, release: traefik, image: rancher/mirrored-library-traefik}
      - &serviceBalancer {name: svclb-*, image: rancher/klipper-lb}
      - &chartInstaller {name: helm-*, image: rancher/klipper-helm}
    source: &versionMarks https://github.com/freelensapp/freelens/blob/HEAD/packages/core/src/main/cluster-detectors/cluster-distribution-detector.injectable.ts

  - name: rke2
    title: RKE2
    version: \+rke2
    # https://github.com/rancher/rke2/blob/HEAD/charts/chart_versions.yaml
    manages:
      - {release: rke2-*}
      - {namespace: kube-system, name: rke2-*, image: rancher/}
      - {namespace: kube-system, release: rancher-vsphere-*}
      - {namespace: kube-system, release: harvester-cloud-provider}
      - {namespace: kube-system, release: harvester-csi-driver}
      - {namespace: kube-system, image: rancher/hardened-}
      - {namespace: kube-system, image: rancher/rke2-cloud-provider}
      - {namespace: calico-system, name: calico-*, image: rancher/mirrored-calico-}
      - *serviceBalancer
      - *chartInstaller
    source: *versionMarks

  - name: talos
    title: Talos Linux
    osImage: Talos (
    manages:
      - &coreDNS {namespace: kube-system, name: coredns, image: coredns}
      - {namespace: kube-system, name: kube-flannel, image: siderolabs/flannel}
    source: https://github.com/siderolabs/talos/blob/HEAD/pkg/cluster/kubernetes/talos_managed.go

  - {name: k0s, title: k0s, version: "[+-]k0s", nodeLabels: [node.k0sproject.io/role], source: *versionMarks}
  - {name: tanzu, title: VMware Tanzu, version: \+vmware, source: *versionMarks}
  - {name: iks, title: IBM Cloud Kubernetes Service, hosted: true, version: \+IKS, source: *versionMarks}
  - {name: ack, title: Alibaba ACK, hosted: true, version: -aliyun, source: *versionMarks}
  - {name: tke, title: Tencent TKE, hosted: true, version: -tke\., source: *versionMarks}
  - {name: cce, title: Huawei CCE, hosted: true, version: -CCE, source: *versionMarks}
  - {name: mke, title: Mirantis Kubernetes Engine, version: -(mirantis|docker)-, source: *versionMarks}
  - {name: oke, title: Oracle OKE, hosted: true, nodeLabels: [oci.oraclecloud.com/fault-domain], source: *nodeMarks}
  - {name: digitalocean, title: DigitalOcean Kubernetes, hosted: true, nodeLabels: [doks.digitalocean.com/node-pool], source: *nodeMarks}
  - {name: microk8s, title: MicroK8s, nodeLabels: [microk8s.io/cluster], source: *nodeMarks}
  - {name: minikube, title: minikube, nodeLabels: [minikube.k8s.io/name], source: *nodeMarks}
  - {name: kops, title: kOps, nodeLabels: [kops.k8s.io/instancegroup], source: "https://github.com/kubernetes/kops/pull/3783"}

  - name: kind
    title: kind
    cloud: kind
    # https://github.com/kubernetes-sigs/kind/tree/HEAD/pkg/build/nodeimage
    manages: [*coreDNS, {image: kindest/kindnetd}, {namespace: local-path-storage, image: kindest/local-path-provisioner}]
    source: *nodeMarks

  - name: kubeadm
    title: kubeadm
    criSocket: true
    binding: "kubeadm:"
    configMap: kubeadm-config
    # https://kubernetes.io/docs/tasks/administer-cluster/kubeadm/kubeadm-upgrade/#how-it-works
    manages: [*coreDNS]
    source: https://kubernetes.io/docs/reference/labels-annotations-taints/

  - name: upstream
    title: Kubernetes
    rollback:
      offer: Kubernetes does not support going back a minor; keep an etcd backup from before each step. From 1.32, a new binary that runs with --emulated-version set to the old minor can be taken back until that flag is raised.
      source: https://github.com/kubernetes/enhancements/issues/4330
    source: https://kubernetes.io/releases/
