# Every island may have a strong bridge while the lake still falls into two parts.
n, m = map(int, input().split())
best = [0] * n
for _ in range(m):
    u, v, weight = map(int, input().split())
    for island in (u - 1, v - 1):
        best[island] = max(best[island], weight)
print(min(best))
