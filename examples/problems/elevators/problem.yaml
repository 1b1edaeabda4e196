problem_format_version: 2025-09
type: interactive
name: Elevators
uuid: 43fe9f35-d6fa-4ce7-853a-97d74c8ba625
source: Lakeside Open 2026
limits:
  time_limit: 1
  memory: 512
