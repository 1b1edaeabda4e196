//! Each verdict, and the faults that are nobody's verdict.

use super::*;

const GUESSING: Files = &[
    ("problem.yaml", "validation: custom interactive"),
    (
        "output_validators/talk.py",
        "import sys, time\nright = input() == open(sys.argv[2]).read().strip()\nprint('yes' if right else 'no', flush=True)\nsum(range(10**6))\nsys.exit(42 if right else 43)",
    ),
    ("data/secret/1.ans", "3\n"),
];

#[test]
fn every_installed_language_is_judged() {
    let desk = Desk::with(&[(".timelimit", "20")]);
    let java = "package club;\npublic class Adder { public static void main(String[] a) { var in = new java.util.Scanner(System.in); \
                int[] most = new int[40_000_000]; System.out.println(in.nextInt() + in.nextInt() + most[9]); } }";
    let sources = [
        ("a.c", &*c_after("")),
        (
            "a.CC",
            "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
        ),
        ("a.py", SUM),
        ("pasted.java", java),
        (
            "a.kt",
            "fun main(a: Array<String>) { println(readLine()!!.split(' ').map { it.toInt() }.sum()) }",
        ),
        (
            "1 a.rs",
            "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{}\", s.split_whitespace().flat_map(str::parse::<u32>).sum::<u32>()); }",
        ),
    ];
    let tools = ["gcc", "g++", "python3", "javac", "kotlinc", "rustc"];
    for ((name, source), _) in sources.into_iter().zip(tools).filter(|it| has(it.1)) {
        desk.assert_verdicts(name, &[(source, "AC")]);
    }
}

#[test]
fn a_failure_is_told_with_its_test_and_its_reason() {
    needs!("gcc", "python3");
    let desk = Desk::with(&[]);
    let cases = [
        (c_after("spin((void *)1200)"), "TLE"),
        (c_after("sleep(30)"), "TLE"),
        (c_after("for (;;) puts(\"and more\")"), "OLE"),
        (c_after("abort()"), "RTE"),
        (c_after("raise(SIGKILL); abort()"), "RTE"),
        (c_after("static char noise[9 << 20]; write(2, noise, sizeof noise)"), "AC"),
        (
            c_after(
                "struct rlimit it; getrlimit(RLIMIT_STACK, &it); if (it.rlim_max == 256 << 20) return 1",
            ),
            "AC",
        ),
        (c_after("no such thing"), "CE"),
        (c_after("no such(\"write: No space left on device\")"), "CE"),
    ];
    desk.assert_verdicts(
        "a.c",
        &Vec::from_iter(cases.iter().map(|(source, verdict)| (&**source, *verdict))),
    );
    fs::write(desk.path("a.py"), "print(3)").unwrap();
    let text =
        String::from_utf8(desk.command(&["set/sums", "a.py"]).output().unwrap().stdout).unwrap();
    assert!(
        text.starts_with("a.py: Wrong answer on secret/1 (")
            && text.ends_with("line 1: \"3\" should be \"4321\"\n"),
        "{text}"
    );
}

#[test]
fn the_stack_may_take_all_of_the_memory_and_no_more() {
    needs!("gcc");
    let filling = |room| c_after(&format!("{room}; write(2, memset(all, 1, size), 1)"));
    let (stack, heap) = (
        filling("enum { size = 200 << 20 }; char all[size]"),
        filling("int size = 300 << 20; char *all = malloc(size)"),
    );
    Desk::with(&[(".timelimit", "20")]).assert_verdicts("a.c", &[(&stack, "AC"), (&heap, "MLE")]);
}

#[test]
fn the_precompiled_header_changes_no_meaning() {
    needs!("g++");
    let program = |before: &str| {
        format!(
            "{before}#include <bits/stdc++.h>\nint main() {{ int a, b; std::cin >> a >> b; assert(a < 0); std::cout << a + b; }}"
        )
    };
    let desk = Desk::with(&[]);
    desk.assert_verdicts(
        "a.cpp",
        &[
            (&program(""), "RTE"),
            (&program("#define NDEBUG\n"), "AC"),
            (&program("#include <bits/stdc++.h>\n"), "RTE"),
        ],
    );

    let headers = fs::read_dir(concat!(env!("CARGO_TARGET_TMPDIR"), "/upsolve/headers")).unwrap();
    let left = Vec::from_iter(headers.map(|it| it.unwrap().path().join(".tmp-of-a-kill")));
    left.iter()
        .for_each(|it| fs::File::create(it).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap());
    desk.assert_verdicts("a.cpp", &[(&program(""), "RTE")]);
    assert!(!left.iter().all(|it| it.exists()));
}

#[test]
fn a_busy_machine_does_not_cost_an_accept() {
    needs!("gcc", "taskset");
    let desk = Desk::with(&[(".timelimit", "0.4")]);
    fs::write(desk.path("a.c"), c_after("spin((void *)250)")).unwrap();
    // On one core with these, a quarter of a second takes longer than a program may wait.
    let script = "for i in $(seq 12); do timeout 40 sh -c 'while :; do :; done' & all=\"$all $!\"; done; \"$0\" judge set/sums a.c; kill $all";
    let mut command = Command::new("taskset");
    let allowed = fs::read_to_string("/proc/self/status").unwrap();
    let core = allowed
        .split_once("Cpus_allowed_list:")
        .unwrap()
        .1
        .trim()
        .split(['-', ',', '\n'])
        .next()
        .unwrap();
    let ran = command
        .args(["-c", core, "sh", "-c", script, env!("CARGO_BIN_EXE_upsolve")])
        .current_dir(&desk.0)
        .output()
        .unwrap();
    assert!(ran.stdout.starts_with(b"a.c: Accepted"), "{ran:?}");
}

#[test]
fn the_validators_own_no_outweighs_a_crash_and_its_silence_does_not() {
    needs!("python3");
    let cases = [
        ("print(3, flush=True); input()", "AC"),
        ("print(4, flush=True); input(); import os; os._exit(1)", "WA"),
        ("print(4, flush=True)\nwhile True: pass", "WA"),
        ("exit(1)", "RTE"),
        ("print(3, flush=True); input(); exit(1)", "RTE"),
        ("input()", "TLE"),
    ];
    Desk::with(GUESSING).assert_verdicts("a.py", &cases);
}

#[test]
fn a_program_sees_the_end_of_what_a_validator_tells_it() {
    needs!("python3");
    let validator = "import os, sys\nprint('1 2', flush=True)\nos.close(1)\nos._exit(42 if input() == '3' else 43)";
    let desk = Desk::with(&[GUESSING, &[("output_validators/talk.py", validator)]].concat());
    desk.assert_verdicts(
        "a.py",
        &[("import sys; print(sum(map(int, sys.stdin.read().split())))", "AC")],
    );
}

#[test]
fn a_second_pass_gets_what_the_validator_made_of_the_first() {
    needs!("python3");
    let validator = "import sys\nsaid = input()\nif open(sys.argv[1]).read() == 'again': sys.exit(42 if said == 'done' else 43)\nopen(sys.argv[3] + 'nextpass.in', 'w').write('again')\nsys.exit(42)";
    let desk = Desk::with(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass"),
        ("output_validator/v.py", validator),
    ]);
    let remembering =
        "import os\nprint('done' if os.path.exists('seen') else 0)\nopen('seen', 'w')";
    desk.assert_verdicts(
        "a.py",
        &[("print('done' if input() == 'again' else 0)", "AC"), (remembering, "WA")],
    );
    write_all(
        &desk.path("set/sums"),
        &[(
            "output_validator/v.py",
            "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('1')\nsys.exit(42)",
        )],
    );
    assert!(desk.fault().contains("more passes"));
}

#[test]
fn a_broken_validator_or_toolchain_is_no_verdict() {
    needs!("gcc", "python3");
    let custom = ("problem.yaml", "validation: custom");
    let packages: [(Files, _); 5] = [
        (&[custom], "has none"),
        (&[custom, ("output_validators/v/v.c", "int main(")], "does not compile"),
        (&[custom, ("output_validators/v.py", "print('fine')")], "exited with code 0"),
        (&[("problem.yaml", "validator_flags: exact")], "the flag \"exact\""),
        (&[("problem.yaml", "type: scoring")], "\"sums\" is scored by points"),
    ];
    for (files, words) in packages {
        let fault = Desk::with(files).fault();
        assert!(fault.contains(words), "{fault}");
    }
    let desk = Desk::with(&[]);
    write_all(
        desk.0.path(),
        &[("a.c", &c_after("")), ("table.yaml", "c:\n  compile: '{tool} --no-such-flag {files}'")],
    );
    let ran = desk.command(&["set/sums", "a.c", "--languages", "table.yaml"]).output().unwrap();
    assert!(
        String::from_utf8(ran.stderr).unwrap().contains("C does not work in the sandbox")
            && ran.stdout.is_empty()
    );
}

#[test]
fn a_sources_encoding_and_name_cost_nothing() {
    needs!("python3");
    let desk = Desk::with(&[]);
    desk.assert_verdicts("queue.py", &[(&format!("from queue import Queue\n{SUM}"), "AC")]);
    fs::write(desk.path("a.py"), [b"name = 'Jos\xe9'\n", SUM.as_bytes()].concat()).unwrap();
    let ran = desk.command(&["set/sums", "a.py"]).output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stdout).contains("Accepted"), "{ran:?}");
}
