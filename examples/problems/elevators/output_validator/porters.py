import sys


def end(code, message=""):
    with open(f"{sys.argv[3]}/judgemessage.txt", "w") as file:
        print(message, file=file)
    sys.exit(code)


start, speed = map(int, open(sys.argv[1]).read().split())
words = (word for line in sys.stdin.buffer for word in line.split())
for second in range(14):
    word, floor = next(words, b""), start + speed * second
    if not (word.isdigit() and len(word) < 6 and 1 <= int(word) <= 10_000):
        end(43, f"call {second + 1} names no floor")
    try:
        print("caught" if floor == int(word) else "above" if floor > int(word) else "below", flush=True)
    except BrokenPipeError:
        sys.stdout = None
    if floor == int(word):
        end(43, "the calls go on after the catch") if next(words, None) else end(42)
end(43, "the porters have gone to lunch")
