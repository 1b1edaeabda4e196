name: Apples
source: Lakeside Open 2026
limits:
  memory: 512
