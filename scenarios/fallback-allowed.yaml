# Two teams, and a shared pool that batch jobs may overflow into.
#
# When `batch` is full, compliance scans fall back to their organization's group, `shared`. That
# keeps the scans' waits short, but they take the room that self-service jobs depend on.
# fallback-prohibited.yaml forbids it:
#
#   forkcast compare scenarios/fallback-allowed.yaml scenarios/fallback-prohibited.yaml
duration: 2d

instances:
  - {hostname: batch, capacity: 42, count: 3}
  - {hostname: shared, capacity: 42, count: 2}

instance_groups:
  - {name: batch, instances: [batch]}
  - {name: shared, instances: [shared]}

organizations:
  - {name: acme, instance_groups: [shared]}

projects:
  - {name: playbooks, organization: acme}

inventories:
  - {name: fleet, organization: acme, hosts: 600}
  - {name: workstations, organization: acme, hosts: 40}

job_templates:
  - name: compliance-scan
    project: playbooks
    inventory: fleet
    instance_groups: [batch]
    prevent_instance_group_fallback: false
    forks: 20
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 12m, p95: 25m}

  # A person is waiting for each of these.
  - name: self-service
    project: playbooks
    inventory: workstations
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 1m, p95: 3m}

arrivals:
  - {template: compliance-scan, rate: 3/h, burst: 6} # six regions at a time
  - {template: self-service, rate: 60/h}
