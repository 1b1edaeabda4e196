import sys


def end(code, message=""):
    with open(f"{sys.argv[3]}/judgemessage.txt", "w") as file:
        print(message, file=file)
    sys.exit(code)


def dominoes(halves):
    return sorted(sorted(halves[at:at + 2]) for at in range(0, len(halves), 2))


box, answer = (open(path, "rb").read().split() for path in sys.argv[1:3])
line = sys.stdin.buffer.read().lower().split()
if line == [b"impossible"]:
    end(42) if line == answer else end(43, "the dominoes can be laid in a line")
if dominoes(line) != dominoes(box[1:]):
    end(43, "these are not the dominoes in the box")
for at in range(2, len(line), 2):
    if line[at - 1] != line[at]:
        end(43, f"dominoes {at // 2} and {at // 2 + 1} do not match")
end(42)
