# A small controller to start from. Change it to look like yours, then try:
#
#   forkcast check starter.yaml
#   forkcast run starter.yaml
#   forkcast run starter.yaml --set instances.exec.count=3
version: 1

# `awx` schedules as AWX and AAP do; `astra` as Astra Automation's manual says.
policy: awx

# Arrivals and schedules fire for this long. Time zero is a Monday, at midnight.
duration: 7d
time_zone: UTC

instances:
  # Give a node's `capacity` as the controller shows it, or its `cpu` and `memory`.
  - {hostname: control, node_type: control, cpu: 4, memory: 16Gi}
  # `count` makes exec-1 and exec-2.
  - {hostname: exec, capacity: 60, count: 2}

# The group `default` holds every execution node. It serves the jobs that name no group.
instance_groups:
  - {name: patching, instances: [exec-2], max_concurrent_jobs: 2}

projects:
  # A job first waits for an update of its project, unless one ended in the last ten minutes.
  - {name: playbooks, scm_update_on_launch: true, scm_update_cache_timeout: 10m, duration: 15s}

inventories:
  - {name: web, hosts: 40}
  - {name: fleet, hosts: 600}

job_templates:
  # A job holds min(hosts, forks) + 1 units of a node's capacity: 21 for this one.
  - name: deploy
    project: playbooks
    inventory: web
    forks: 20
    allow_simultaneous: true
    # Half of the jobs take under 4 minutes, and 95% under 12.
    duration: {distribution: lognormal, median: 4m, p95: 12m}
    failure_rate: 3%

  # Each launch becomes four jobs of 150 hosts.
  - name: patch
    project: playbooks
    inventory: fleet
    forks: 25
    job_slice_count: 4
    instance_groups: [patching]
    duration: {distribution: uniform, min: 10m, max: 20m}

# Launches at random times, by people and pipelines.
arrivals:
  - {template: deploy, rate: 30/h, hours: 8-18, weekdays: mon-fri}

# Launches by the clock. Paste a rule from the controller as it is.
schedules:
  - name: nightly patching
    template: patch
    rrule: DTSTART:20250106T020000Z RRULE:FREQ=DAILY;INTERVAL=1
