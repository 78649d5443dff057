# Red Hat's worked sizing example: 10 concurrent jobs of 5 forks need 10 x (5 + 1) = 60 units of
# execution capacity. The guide gives no durations or arrival times. Here jobs take about ten
# minutes and arrive at random, nine running on average, so that the 60 units keep up.
duration: 14d
warmup: auto

instances:
  - {hostname: control, node_type: control, cpu: 4, memory: 16Gi, cost: 0}
  - {hostname: exec, capacity: 60}

inventories:
  - {name: servers, hosts: 300}

job_templates:
  - name: configure
    inventory: servers
    forks: 5
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 9m, p95: 19m}

arrivals:
  - {template: configure, rate: 54/h}

plan:
  vary: ["instances.exec.capacity=60..180:6"]
  goals: ["wait.p95 <= 60s"]
