# Searches as if the elevator did not move.
low, high, reply = 1, 10_000, ""
while reply != "caught":
    called = (low + high) // 2
    print(called, flush=True)
    reply = input()
    low, high = (called + 1, high) if reply == "above" else (low, called - 1)
