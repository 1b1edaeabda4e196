n, volume = map(int, input().split())
canals = sorted((tuple(map(int, input().split())) for _ in range(n)), key=lambda it: it[1])
surface, level = 0, float("inf")
for area, height in canals:
    if height < level:
        surface += area
        volume += area * height
        level = volume / surface
print(f"{level:.9f}")
