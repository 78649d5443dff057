# One of three execution nodes dies in the morning, and its replacement joins four hours later.
# The page that `run` writes shows the queue build up and drain.
#
#   forkcast run scenarios/node-outage.yaml
policy: awx
duration: 1d

instances:
  - {hostname: control, node_type: control, capacity: 137}
  - {hostname: exec, capacity: 44, count: 3}
  - {hostname: replacement, capacity: 44}

inventories:
  - {name: servers, hosts: 150}

job_templates:
  - name: configure
    inventory: servers
    forks: 10
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 4m, p95: 10m}

arrivals:
  - {template: configure, rate: 105/h}

changes:
  # The jobs on a lost node fail. `enabled: false` would let them finish.
  - {at: 9h, instance: exec-2, lost: true}
  - {at: 13h, instance: replacement, added: true}
