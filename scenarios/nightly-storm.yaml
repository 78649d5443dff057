# Every team chose 02:00 for its nightly job. The nodes idle all day, yet those jobs queue.
#
#   forkcast run scenarios/nightly-storm.yaml
#   forkcast explain scenarios/nightly-storm.yaml --job 5
policy: awx
time_zone: Europe/Berlin
duration: 7d

instances:
  - {hostname: control, node_type: control, cpu: 4, memory: 16Gi}
  - {hostname: exec, capacity: 62, count: 2}

projects:
  # With the default cache timeout of 0, a launch syncs the project unless a sync is under way.
  - {name: playbooks, scm_update_on_launch: true, duration: 15s}

inventories:
  - {name: servers, hosts: 800}

job_templates:
  # `&nightly` names the first entry, and `<<: *nightly` copies its keys.
  - &nightly
    name: backup
    project: playbooks
    inventory: servers
    forks: 30
    duration: {distribution: lognormal, median: 20m, p95: 30m}
  - {<<: *nightly, name: patch}
  - {<<: *nightly, name: gather-facts}
  - {<<: *nightly, name: rotate-logs}
  - {<<: *nightly, name: renew-certificates}
  - {<<: *nightly, name: audit-accounts}
  - {<<: *nightly, name: scan-packages}
  - {<<: *nightly, name: check-drift}

schedules:
  - &at-two
    name: backup
    template: backup
    rrule: DTSTART;TZID=Europe/Berlin:20250101T020000 RRULE:FREQ=DAILY;INTERVAL=1
  - {<<: *at-two, name: patch, template: patch}
  - {<<: *at-two, name: gather-facts, template: gather-facts}
  - {<<: *at-two, name: rotate-logs, template: rotate-logs}
  - {<<: *at-two, name: renew-certificates, template: renew-certificates}
  - {<<: *at-two, name: audit-accounts, template: audit-accounts}
  - {<<: *at-two, name: scan-packages, template: scan-packages}
  - {<<: *at-two, name: check-drift, template: check-drift}
