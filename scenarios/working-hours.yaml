# A week of a mid-sized site: three teams at work by day, schedules by night, syncs on launch, a
# sliced job, and a release workflow with an approval.
#
#   forkcast run scenarios/working-hours.yaml
#   forkcast explain scenarios/working-hours.yaml --template release
policy: awx
time_zone: America/New_York
duration: 7d

instances:
  - {hostname: control, node_type: control, cpu: 4, memory: 16Gi, count: 2}
  - {hostname: general, cpu: 4, memory: 8Gi, count: 3}
  - {hostname: dmz, cpu: 2, memory: 8Gi}
  - {hostname: netops, cpu: 4, memory: 8Gi, count: 2}

instance_groups:
  - {name: default, instances: [general]}
  - {name: dmz, instances: [dmz]}
  # The cap spares the devices' authentication server.
  - {name: network, instances: [netops], max_concurrent_jobs: 2}

organizations:
  - {name: Applications}
  - {name: Platform}
  - {name: Network, instance_groups: [network]}

projects:
  - {name: app-playbooks, organization: Applications, scm_update_on_launch: true, duration: 25s}
  - name: platform-playbooks
    organization: Platform
    scm_update_on_launch: true
    scm_update_cache_timeout: 1h
    duration: 15s
  - {name: network-playbooks, organization: Network}

inventories:
  - {name: app-servers, organization: Applications, hosts: 60}
  - {name: linux, organization: Platform, hosts: 1200}
  - {name: switches, organization: Network, hosts: 300}
  # Only the nodes in the DMZ can reach these hosts.
  - name: web-servers
    organization: Applications
    hosts: 24
    instance_groups: [dmz]
    prevent_instance_group_fallback: true

inventory_sources:
  - {name: cmdb, inventory: linux, duration: {distribution: uniform, min: 1m, max: 2m}}

job_templates:
  - &application
    name: deploy-app
    project: app-playbooks
    inventory: app-servers
    forks: 10
    allow_simultaneous: true
    failure_rate: 0.05
    duration: {distribution: lognormal, median: 3m, p95: 9m}
  - {<<: *application, name: deploy-web, inventory: web-servers}
  - {<<: *application, name: roll-back, duration: 2m, failure_rate: 0}
  - {<<: *application, name: smoke-test, forks: 5, duration: {distribution: exponential, mean: 1m}}

  - name: provision-vm
    project: platform-playbooks
    hosts: 1
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 6m, p95: 15m}

  # Four jobs of 300 hosts, each in six batches of 50.
  - name: patch-linux
    project: platform-playbooks
    inventory: linux
    forks: 50
    job_slice_count: 4
    duration: 1m
    duration_per_batch: {distribution: uniform, min: 3m, max: 5m}

  - &network
    name: change-vlan
    project: network-playbooks
    inventory: switches
    allow_simultaneous: true
    duration: {distribution: lognormal, median: 4m, p95: 10m}
  - {<<: *network, name: back-up-configs, forks: 25, duration: 15m}

workflow_job_templates:
  - name: release
    allow_simultaneous: true
    nodes:
      - {identifier: app, template: deploy-app, success_nodes: [test], failure_nodes: [undo]}
      - {identifier: test, template: smoke-test, success_nodes: [sign-off], failure_nodes: [undo]}
      - identifier: sign-off
        approval: {duration: {distribution: exponential, mean: 20m}}
        success_nodes: [web]
      - {identifier: web, template: deploy-web}
      - {identifier: undo, template: roll-back}

ad_hoc_commands:
  - {name: ping, inventory: app-servers, duration: 15s}

system_job_templates:
  - {name: clean-up-jobs, duration: 5m}

arrivals:
  - {template: deploy-app, rate: 20/h, hours: [8-18], weekdays: [mon-fri]}
  - {template: release, rate: 3/h, hours: [9-16], weekdays: [mon-thu]}
  - {template: provision-vm, rate: 4/h, burst: 5, hours: [8-18], weekdays: [mon-fri]}
  - {template: change-vlan, rate: 16/h, hours: [8-18], weekdays: [mon-fri]}
  - {template: ping, rate: 2/h, hours: [8-18], weekdays: [mon-fri]}

schedules:
  - name: hourly-cmdb
    template: cmdb
    rrule: DTSTART;TZID=America/New_York:20250101T003000 RRULE:FREQ=HOURLY;INTERVAL=1
  - name: nightly-backup
    template: back-up-configs
    rrule: DTSTART;TZID=America/New_York:20250101T010000 RRULE:FREQ=DAILY;INTERVAL=1
  - name: patch-nights
    template: patch-linux
    rrule: DTSTART;TZID=America/New_York:20250101T220000 RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=TU,SA
  - name: weekly-clean-up
    template: clean-up-jobs
    rrule: DTSTART;TZID=America/New_York:20250101T040000 RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=SU
