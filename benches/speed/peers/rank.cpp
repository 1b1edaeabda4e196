// `upsolve rank FILE` as a contestant would tune it: block I/O, one flat hash table of bests, and
// a Fenwick tree over the times of each problem. It checks nothing, and takes only a count line,
// numbers as names, and times under 10 s with three decimals.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int TIMES = 10000, TIME_BITS = 14, BLOCK = 1 << 16, LONGEST_LINE = 64;

struct Problem {
  std::vector<int> tree;
  int fastest = TIMES;

  void add(int time, int change) {
    for (int at = time + 1; at <= TIMES; at += at & -at) tree[at] += change;
  }

  int no_slower(int time) const {
    int count = 0;
    for (int at = time + 1; at > 0; at &= at - 1) count += tree[at];
    return count;
  }
};

static char input[BLOCK + 1], output[BLOCK + LONGEST_LINE];
static char *in = input, *in_end = input, *out = output;

// Leaves a whole line at `in`.
static void refill(FILE* file) {
  size_t left = in_end - in;
  if (left >= LONGEST_LINE) return;
  memmove(input, in, left);
  in = input;
  in_end = input + left + fread(input + left, 1, BLOCK - left, file);
}

// Also passes the byte after the digits.
static uint32_t read_number() {
  uint32_t value = 0;
  for (; *in >= '0'; in++) value = value * 10 + (*in - '0');
  in++;
  return value;
}

static void write_number(uint32_t value, char after) {
  char* first = out;
  do *out++ = '0' + value % 10;
  while (value /= 10);
  std::reverse(first, out);
  *out++ = after;
}

static void write_time(int time) {
  const char text[] = {char('0' + time / 1000),    '.', char('0' + time / 100 % 10),
                       char('0' + time / 10 % 10), char('0' + time % 10), ' '};
  out = std::copy_n(text, sizeof text, out);
}

int main(int, char** argv) {
  FILE* file = fopen(argv[1], "rb");
  refill(file);
  uint32_t lines = read_number();
  int bits = 4;
  while ((1ull << bits) < 1.4 * lines) bits++;
  // A slot holds the problem, the user and the best time; 0 is vacant.
  std::vector<uint64_t> bests(1ull << bits);
  std::vector<Problem> problems(1 << 12);

  while (lines--) {
    refill(file);
    const char* line = in;
    uint64_t code = read_number(), user = read_number();
    int time = 1000 * read_number();
    time += read_number();

    uint64_t key = (code + 1) << 32 | user;
    size_t at = key * 0x9e3779b97f4a7c15 >> (64 - bits);
    while (bests[at] && bests[at] >> TIME_BITS != key) at = (at + 1) & (bests.size() - 1);
    int held = bests[at] ? bests[at] & ((1 << TIME_BITS) - 1) : TIMES;
    if (held <= time) {
      out = std::copy_n("submission ignored\n", 19, out);
    } else {
      Problem& problem = problems[code];
      if (problem.tree.empty()) problem.tree.resize(TIMES + 1);
      bests[at] = key << TIME_BITS | time;
      problem.add(held, -1);
      problem.add(time, 1);
      problem.fastest = std::min(problem.fastest, time);
      out = std::copy(line, static_cast<const char*>(in), out);
      out[-1] = ' ';
      write_time(problem.fastest);
      write_number(problem.no_slower(time), '\n');
    }
    if (out - output >= BLOCK || lines == 0) {
      fwrite(output, 1, out - output, stdout);
      out = output;
    }
  }
}
