# Every key of version 1 of the format. Files like it are in use, so this one never changes.
version: 1
name: frozen
start: 2025-03-03 06:00
time_zone: Europe/Berlin
duration: 2d
warmup: 1h
seed: 7
load: 1.5
host_growth: 1.1
policy:
  preset: awx
  wake: immediate
  global_groups: freest
  fallback: never
  group_choice: freest
  node_choice: round_robin
  queue_order: priority
  head_of_line: block
  impact: limit
settings:
  task_manager_period: 30s
  task_manager_phase: 5s
  start_task_limit: 50
  control_task_impact: 2
  schedule_max_jobs: 4
  is_k8s: false
  startup: 250ms
instances:
  - {hostname: ctl.example.org, node_type: control, cpu: 4, memory: 16Gi, capacity_adjustment: 0.5}
  - {hostname: exec, capacity: 60, count: 2, cost: 120}
  - {hostname: spare, node_type: hybrid, capacity: 40, enabled: false}
  - {hostname: late, capacity: 30}
  - {hostname: relay, node_type: hop}
instance_groups:
  - {name: prod, instances: [exec, late], max_concurrent_jobs: 8, global: true}
  - {name: pods, is_container_group: true, max_forks: 100, startup: 8s, cost: 0.5}
organizations:
  - {name: Network, instance_groups: [pods], max_concurrent_jobs: 20}
  - {name: Apps}
projects:
  - {name: playbooks, organization: Network, scm_update_on_launch: true, scm_update_cache_timeout: 10m, duration: 12s}
inventories:
  - {name: routers, organization: Network, hosts: 100, instance_groups: [prod], prevent_instance_group_fallback: true}
  - {name: lab, hosts: 10}
inventory_sources:
  - name: cmdb
    inventory: routers
    update_on_launch: true
    update_cache_timeout: 1h
    source_project: playbooks
    duration: {distribution: uniform, min: 10s, max: 30s}
job_templates:
  - name: backup
    project: playbooks
    inventory: routers
    forks: 20
    job_slice_count: 2
    limit_hosts: 50
    duration: {distribution: lognormal, median: 2m, p95: 10m}
    duration_per_batch: {distribution: fixed, value: 5s}
    failure_rate: 5%
    timeout: 1h
    priority: -5
  - name: deploy
    organization: Apps
    hosts: 30
    allow_simultaneous: true
    max_concurrent_jobs: 3
    instance_groups: [prod, pods]
    duration: {distribution: exponential, mean: 60s}
workflow_job_templates:
  - name: release
    organization: Apps
    nodes:
      - {identifier: sign-off, approval: {duration: 5m}, success_nodes: [roll], failure_nodes: [tidy]}
      - {identifier: roll, template: deploy, forks: 10, always_nodes: [tidy]}
      - {identifier: tidy, template: cleanup, all_parents_must_converge: true}
ad_hoc_commands:
  - {name: ping, inventory: lab, duration: {distribution: triangular, min: 1s, mode: 2s, max: 9s}}
system_job_templates:
  - {name: cleanup, duration: {distribution: empirical, samples: [20s, 25s, 3m]}}
launches:
  - {at: 2025-03-03 08:00, template: release, id: 11}
  - {at: 90s, template: backup, id: 10, duration: 1m, status: failed, inventory: lab, instance_groups: [pods]}
  - {at: 90s, template: deploy, callback: true, priority: 9}
recorded:
  - {parent: 11, step: roll, id: 13, duration: 42s, status: successful}
  - {parent: 10, step: 2, id: 12, duration: 50s}
  - {template: playbooks, at: 90s, id: 9, duration: 7s}
arrivals:
  - {template: deploy, rate: 12/h, burst: 2, hours: 9-17, weekdays: mon-fri, time_zone: UTC}
  - {template: ping, rate: 1/d}
schedules:
  - {name: nightly, template: backup, rrule: 'DTSTART;TZID=Europe/Berlin:20250101T020000 RRULE:FREQ=DAILY;INTERVAL=1'}
  - {name: paused, template: cleanup, enabled: false, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=HOURLY;INTERVAL=1'}
changes:
  - {at: 3h, instance: exec-1, lost: true}
  - {at: 1h, instance: late, added: true}
  - {at: 4h, instance: spare, enabled: true, capacity: 50}
  - {at: 5h, instance_group: pods, max_concurrent_jobs: 5, max_forks: 0}
expect:
  - wait.p95 <= 10m
plan:
  vary: [instances.exec.count=1..8]
  goals: [groups.prod.utilization < 80%]
  survive: 1
  max_skipped: 2
