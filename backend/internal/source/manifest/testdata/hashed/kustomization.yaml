resources: [job.yaml]
