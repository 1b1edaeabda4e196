problem_format_version: 2025-09
name: Bridges
uuid: 666de44a-c196-439e-9d97-08aded66aaa0
source: Lakeside Open 2026
limits:
  time_limit: 1
  memory: 512
