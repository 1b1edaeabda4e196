# Each call halves the 10,000 pairs of a floor and a speed that are still possible.
possible = [(floor, speed) for floor in range(1, 101) for speed in range(1, 101)]
while True:
    called = sorted(possible)[len(possible) // 2][0]
    print(called, flush=True)
    reply = input()
    if reply == "caught":
        break
    possible = [
        (floor + speed, speed)
        for floor, speed in possible
        if (floor > called if reply == "above" else floor < called)
    ]
