def lay(line, box):
    if not box:
        return line
    for at, domino in enumerate(box):
        for left, right in (domino, domino[::-1]):
            if not line or line[-1][1] == left:
                if found := lay(line + [(left, right)], box[:at] + box[at + 1:]):
                    return found


line = lay([], [input().split() for _ in range(int(input()))])
print("\n".join(map(" ".join, line)) if line else "impossible")
