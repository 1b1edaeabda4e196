c:
  name: C
  extensions: [c]
  find: command -v "$(gcc -v 2>&1 | sed -n 's/^COLLECT_GCC=//p')"
  version: "{tool} --version"
  compile: "{tool} -x c -O2 -std=gnu17 -DONLINE_JUDGE -pipe -o main {files} -lm"
  run: "{folder}/main"
  sample: "int main(void) { return 0; }"
cpp:
  name: C++
  extensions: [cpp, cc, cxx, c++, C]
  find: command -v "$(g++ -v 2>&1 | sed -n 's/^COLLECT_GCC=//p')"
  version: "{tool} --version"
  compile: "{tool} -x c++ -O2 -std=gnu++20 -DONLINE_JUDGE -pipe -o main {files}"
  run: "{folder}/main"
  sample: "#include <vector>\nint main() {}"
java:
  name: Java
  extensions: [java]
  find: command -v javac
  version: "{tool} -version"
  compile: "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -encoding UTF-8 -d . {files}"
  run: "java -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData -Xss64m -Xmx{memory}m -cp {folder} {class}"
  spare_memory: 256
  sample: "class Main { public static void main(String[] arguments) {} }"
kotlin:
  name: Kotlin
  extensions: [kt]
  # conda and Homebrew put a wrapper on the path.
  find: k=$(realpath "$(command -v kotlinc)") && for it in libexec/kotlin libexec .; do realpath -e "${k%/*}/../$it/bin/kotlinc" && break; done
  needs: java
  version: "{tool} -version"
  compile: "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir=. -d . {files}"
  run: "java -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData -Xss64m -Xmx{memory}m -cp {folder}:{home}/lib/kotlin-stdlib.jar {class}"
  spare_memory: 256
  sample: "fun main(arguments: Array<String>) {}"
python3:
  name: Python 3
  extensions: [py, py3]
  find: for it in pypy3 python3; do $it -c 'import sys; print(sys.executable)' && break; done
  version: "{tool} -V"
  compile: "{tool} -I -m py_compile {files}"
  run: "{tool} {folder}/{main}"
  sample: import sys
rust:
  name: Rust
  extensions: [rs]
  find: it=$(rustc --print sysroot) && echo "$it/bin/rustc"
  version: "{tool} --version"
  compile: "{tool} -C opt-level=3 --edition 2021 --crate-name main -o main {main}"
  run: "{folder}/main"
  sample: "fn main() {}"
