n, m = map(int, input().split())
bridges = sorted((tuple(map(int, input().split())) for _ in range(m)), key=lambda it: -it[2])
part = list(range(n + 1))
for u, v, weight in bridges:
    kept, joined = part[u], part[v]
    if kept != joined:
        part = [kept if it == joined else it for it in part]
        weakest = weight
print(weakest)
