problem_format_version: 2025-09
name: Dominoes
uuid: 5e0ea404-eb2e-42a3-8181-117fa896f2bd
source: Lakeside Open 2026
limits:
  time_limit: 1
  memory: 512
