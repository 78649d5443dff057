# The five instance groups of the Astra Automation manual, through a working day.
#
# A `deploy` job tries its template's group (north), then its inventory's (east, west), then its
# organization's (south). If all four are full it waits for whichever frees first. It never goes
# to `default`, which serves only the jobs that name no group.
#
#   forkcast run scenarios/five-groups.yaml
#   forkcast explain scenarios/five-groups.yaml --template deploy
duration: 1d

instances:
  # A job holds min(hosts, forks) + 1 units of a node's capacity while it runs.
  - {hostname: north, capacity: 24}
  - {hostname: east, capacity: 24}
  - {hostname: west, capacity: 24}
  - {hostname: south, capacity: 24}
  - {hostname: spare, capacity: 24}

instance_groups:
  - {name: default, instances: [spare]} # unless listed, it would hold every node
  - {name: north, instances: [north]}
  - {name: east, instances: [east]}
  - {name: west, instances: [west]}
  - {name: south, instances: [south]}

organizations:
  - {name: acme, instance_groups: [south]}

projects:
  - {name: playbooks, organization: acme}

inventories:
  - {name: servers, organization: acme, hosts: 200, instance_groups: [east, west]}
  - {name: databases, organization: acme, hosts: 11}

job_templates:
  - name: deploy
    project: playbooks
    inventory: servers
    instance_groups: [north]
    forks: 11
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 4m, p95: 12m}

  # May not leave north, so it waits whenever deploys fill that group.
  - name: migrate-schema
    project: playbooks
    inventory: databases
    instance_groups: [north]
    prevent_instance_group_fallback: true
    forks: 11
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 3m, p95: 8m}

  # Runs one job at a time, as templates do by default. More nodes would not help it.
  - name: patch
    project: playbooks
    inventory: servers
    duration: {distribution: lognormal, median: 8m, p95: 20m}

  # Names no group at any level, so it runs in `default`.
  - name: health-check
    hosts: 20
    allow_simultaneous: true
    duration: {distribution: exponential, mean: 45s}

arrivals:
  - {template: deploy, rate: 36/h}
  - {template: migrate-schema, rate: 8/h}
  - {template: patch, rate: 3/h}
  - {template: health-check, rate: 30/h}
