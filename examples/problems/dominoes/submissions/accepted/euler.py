# The numbers are vertices and the dominoes are edges, so a line is an Euler trail.
n = int(input())
others = [[] for _ in range(10)]
for _ in range(n):
    a, b = map(int, input().split())
    others[a].append(b)
    others[b].append(a)
odd = [number for number in range(10) if len(others[number]) % 2]
path, trail = [odd[0] if odd else a], []
while path:
    here = path[-1]
    if others[here]:
        path.append(others[here].pop())
        others[path[-1]].remove(here)
    else:
        trail.append(path.pop())
if len(odd) > 2 or len(trail) <= n:
    print("impossible")
else:
    for left, right in zip(trail, trail[1:]):
        print(left, right)
