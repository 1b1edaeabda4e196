# Whatever the baskets before a gap have too much or too little must cross that gap.
n = int(input())
baskets = list(map(int, input().split()))
share, rest = divmod(sum(baskets), n)
surplus = trips = 0
for apples in baskets:
    surplus += apples - share
    trips += abs(surplus)
print("impossible" if rest else trips)
