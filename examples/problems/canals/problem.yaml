name: Canals
source: Lakeside Open 2026
validator_flags: float_tolerance 1e-6
limits:
  memory: 512
