apiVersion: v1
kind: ConfigMap
metadata:
  name: never-sent
  annotations: {helm.sh/hook: crd-install}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sent-first
  annotations: {helm.sh/hook: "Pre-Install, pre-upgrade"}
