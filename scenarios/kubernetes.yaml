# A controller on Kubernetes. Jobs run in pods, so only the caps of a container group, and the
# control capacity that every job needs, keep them waiting.
#
#   forkcast run scenarios/kubernetes.yaml
#   forkcast explain scenarios/kubernetes.yaml --template provision-cluster
policy: awx
settings: {is_k8s: true}
duration: 1d

instances:
  - {hostname: task, node_type: control, cpu: 1, memory: 2Gi, count: 2}

instance_groups:
  # The namespace's quota, as a number of pods.
  - {name: default, is_container_group: true, max_concurrent_jobs: 12, startup: 3s}
  # A cap on forks lets in a few wide jobs or many narrow ones.
  - {name: large-pods, is_container_group: true, max_forks: 110, startup: 3s}

projects:
  - {name: playbooks, scm_update_on_launch: true, scm_update_cache_timeout: 30m, duration: 12s}

inventories:
  - {name: applications, hosts: 12}
  - {name: clusters, hosts: 300, instance_groups: [large-pods]}

job_templates:
  # A duration includes the pod's own start, as AWX records it.
  - name: deploy-app
    project: playbooks
    inventory: applications
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 2m, p95: 6m}

  - name: provision-cluster
    project: playbooks
    inventory: clusters
    forks: 50
    allow_simultaneous: true
    duration: {distribution: triangular, min: 10m, mode: 15m, max: 30m}

arrivals:
  - {template: deploy-app, rate: 120/h}
  - {template: provision-cluster, rate: 4.5/h}
