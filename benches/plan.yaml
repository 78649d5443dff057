# 2,000 launches a day for 30 days, on three pools that overflow into each other.
duration: 30d
policy: awx

instances:
  - {hostname: control, node_type: control, count: 2, cpu: 4, memory: 16Gi, cost: 0}
  - {hostname: prod, count: 1, capacity: 57, cost: 140}
  - {hostname: network, count: 1, capacity: 36, cost: 100}
  - {hostname: shared, count: 1, capacity: 57, cost: 120}

instance_groups:
  - {name: prod, instances: [prod]}
  - {name: network, instances: [network]}
  - {name: shared, instances: [shared]}

projects:
  - {name: playbooks, scm_update_on_launch: true, scm_update_cache_timeout: 1h, duration: 10s}

inventories:
  - {name: servers, hosts: 400, instance_groups: [prod, shared]}
  - {name: switches, hosts: 120, instance_groups: [network]}
  - {name: lab, hosts: 60, instance_groups: [shared]}

job_templates:
  - &playbook
    name: deploy
    project: playbooks
    inventory: servers
    forks: 20
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 5m, p95: 20m}
  - {<<: *playbook, name: restart, forks: 5, duration: {distribution: exponential, mean: 2m}}
  - {<<: *playbook, name: backup, inventory: switches, forks: 10}
  - {<<: *playbook, name: test, inventory: lab, forks: 10}

arrivals:
  - template: deploy
    rate: 600/d
    hours: &office [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 2, 2, 2, 2, 2, 2, 2, 2,
                    0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5]
  - {template: restart, rate: 400/d, hours: *office}
  - {template: backup, rate: 500/d}
  - {template: test, rate: 500/d, hours: *office}

plan:
  vary:
    - instances.prod.count=1..64
    - instances.network.count=1..64
    - instances.shared.count=1..64
  goals: ["wait.p95 <= 60s"]
