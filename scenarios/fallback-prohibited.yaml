# fallback-allowed.yaml, with the scans kept out of the shared pool.
#
# What it costs: scans queue for `batch` while `shared` has room.
# What it protects: self-service jobs no longer wait behind them.
extends: fallback-allowed.yaml

job_templates:
  - {name: compliance-scan, prevent_instance_group_fallback: true}
