# Forgets that a trip goes only to a neighbour.
n = int(input())
baskets = list(map(int, input().split()))
share, rest = divmod(sum(baskets), n)
print("impossible" if rest else sum(max(0, apples - share) for apples in baskets))
