apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}
spec: {template: {spec: {containers: [{name: migrate, image: "migrate:1"}]}}}
