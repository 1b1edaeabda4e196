n, volume = map(int, input().split())
canals = [tuple(map(int, input().split())) for _ in range(n)]
low, high = 0, 2e9
for _ in range(80):
    level = (low + high) / 2
    if sum(area * max(0, level - height) for area, height in canals) < volume:
        low = level
    else:
        high = level
print(level)
