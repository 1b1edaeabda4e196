//! The sandbox's promises. Each guard is tried on a file, a port or a process that the test has made.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;

const NOBODY: u32 = 65534;

/// The processes whose command line holds a word.
fn running(word: &str) -> usize {
    let lines =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|it| fs::read(it.path().join("cmdline")));
    lines.filter(|line| String::from_utf8_lossy(line).contains(word)).count()
}

#[test]
fn a_program_reaches_nothing_of_ours_whoever_runs_it() {
    needs!("gcc");
    let desk = Desk::with(&[]);
    let (private, listener) = (desk.path("private"), TcpListener::bind("127.0.0.1:0").unwrap());
    fs::write(&private, "ours").unwrap();
    let owner = private.metadata().unwrap().uid();
    for user in [owner].into_iter().chain((owner == 0).then_some(NOBODY)) {
        // A checkout may be closed to other users.
        fs::copy(env!("CARGO_BIN_EXE_upsolve"), desk.path("upsolve")).unwrap();
        fs::set_permissions(desk.0.path(), fs::Permissions::from_mode(0o755)).unwrap();
        std::os::unix::fs::chown(&private, Some(user), None).unwrap();
        let before = private.metadata().unwrap();
        let mut other = Command::new("sleep").arg("60").uid(user).spawn().unwrap();
        let (pid, port) = (other.id(), listener.local_addr().unwrap().port());
        let refused = [
            format!("open({private:?}, O_RDONLY)"),
            format!("open({private:?}, O_WRONLY | O_APPEND)"),
            format!("truncate({private:?}, 0)"),
            format!("unlink({private:?})"),
            format!("link({private:?}, \"copy\")"),
            format!("mkdir({:?}, 0777)", desk.path("new")),
            format!("open({:?}, O_RDONLY)", desk.path("set/sums/data/secret/1.ans")),
            format!("open({:?}, O_RDONLY)", desk.path("set")),
            format!("open(\"/proc/{pid}/cmdline\", O_RDONLY)"),
            format!("kill({pid}, SIGTERM)"),
            format!("fcntl(0, F_SETOWN, {pid})"),
            format!("ptrace(PTRACE_ATTACH, {pid}, 0, 0)"),
            format!("setpriority(PRIO_PROCESS, {pid}, 5)"),
            format!(
                "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16)"
            ),
            "write(0, \"x\", 1)".to_owned(),
            "(long)mmap(0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0)".to_owned(),
            "(getenv(\"CLUB_SECRET\") ? 0 : -1)".to_owned(),
        ];
        let tries = String::from_iter(
            (10..).zip(&refused).map(|(code, call)| format!("if ({call} != -1) return {code};\n")),
        );
        let allowed = "if (open(\"mine\", O_CREAT | O_WRONLY, 0600) < 0 || open(\"/dev/stdin\", O_RDONLY) < 0) return 9";
        let source = format!(
            "#include <netinet/in.h>\n#include <sys/mman.h>\n{}",
            c_after(&format!("{tries}chmod({private:?}, 0777); {allowed}"))
        );
        fs::write(desk.path("a.c"), source).unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", "./upsolve judge set/sums a.c"])
            .current_dir(&desk.0)
            .uid(user)
            .env("CLUB_SECRET", "1");
        let ran = command.output().unwrap();
        assert!(ran.stdout.starts_with(b"a.c: Accepted"), "user {user}: {ran:?}");
        assert!(
            other.try_wait().unwrap().is_none()
                && private.metadata().unwrap().mode() == before.mode()
        );
        other.kill().and_then(|()| other.wait()).unwrap();
    }
}

#[test]
fn limits_hold_over_all_threads_and_processes() {
    needs!("gcc");
    let cases = [
        (
            c_after(
                "pthread_t t[4]; for (int i = 0; i < 4; i++) pthread_create(t + i, 0, spin, (void *)500); for (int i = 0; i < 4; i++) pthread_join(t[i], 0)",
            ),
            "TLE",
        ),
        (
            c_after(
                "for (int i = 0; i < 4; i++) if (!fork()) spin((void *)500), _exit(0); while (wait(0) > 0)",
            ),
            "TLE",
        ),
        (c_after("for (int i = 0; i < 100; i++) if (!fork()) pause()"), "RTE"),
        (
            c_after(
                "static char all[1 << 20]; for (char name[] = \"A\"; *name <= 'Z'; ++*name) write(open(name, O_CREAT | O_WRONLY, 0600), all, sizeof all)",
            ),
            "OLE",
        ),
    ];
    Desk::with(&[]).assert_verdicts(
        "a.c",
        &Vec::from_iter(cases.iter().map(|(source, verdict)| (&**source, *verdict))),
    );
    let hungry = "for (int i = 0; i < 4; i++) if (!fork()) write(2, memset(malloc(99 << 20), 1, 99 << 20), 1), pause(); pause()";
    Desk::with(&[(".timelimit", "20")]).assert_verdicts("a.c", &[(&c_after(hungry), "MLE")]);
}

#[test]
fn a_compiler_has_limits_and_reads_nothing_of_ours() {
    needs!("gcc");
    let desk = Desk::with(&[("problem.yaml", "limits:\n  compilation_memory: 200")]);
    let answer = desk.path("set/sums/data/secret/1.ans");
    let report = desk.report("a.c", &format!("#include {answer:?}\n"));
    assert!(report["compiler"].as_str().unwrap().contains("Permission denied"), "{report}");
    let macros = String::from_iter(
        (1..9).map(|it| format!("#define M{it} {}\n", format!("M{} ", it - 1).repeat(9))),
    );
    let report = desk.report("a.c", &format!("#define M0 1,\n{macros}int all[] = {{ M8 }};"));
    assert!(report["compiler"].as_str().unwrap().contains("used too much memory"), "{report}");
}

#[test]
fn nothing_outlives_its_run_or_a_kill_and_no_folder_is_left() {
    needs!("gcc");
    let desk = Desk::with(&[(".timelimit", "30")]);
    let mark = format!("50.{}", std::process::id());
    let child =
        format!("if (!fork()) setsid(), execl(\"/bin/sleep\", \"sleep\", \"{mark}\", NULL)");
    let judge = |source: String| {
        fs::write(desk.path("a.c"), source)
            .and_then(|()| fs::create_dir_all(desk.path("tmp")))
            .unwrap();
        desk.command(&["set/sums", "a.c"])
            .env("TMPDIR", desk.path("tmp"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let wait_for = |is_there: bool| {
        let deadline = Instant::now() + Duration::from_secs(40);
        while (running(&mark) > 0) != is_there {
            assert!(Instant::now() < deadline, "{is_there}");
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let mut killed = judge(c_after(&format!("{child}; sleep(50)")));
    wait_for(true);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    wait_for(false);
    // A kill can also come before a folder has its lock.
    let unlocked = desk.path("tmp/upsolve-judging-unlocked");
    fs::create_dir(&unlocked).unwrap();
    fs::File::open(unlocked).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(
        judge(c_after(&format!(
            "{child}; usleep(50000); mkdir(\"closed\", 0300); if (creat(\"closed/file\", 0) < 0) return 1"
        )))
        .wait_with_output().unwrap().stdout.starts_with(b"a.c: Accepted")
    );
    assert_eq!((running(&mark), fs::read_dir(desk.path("tmp")).unwrap().count()), (0, 0));
}

/// Makes a command's kernel look like one that has no Landlock.
pub fn without_landlock(command: &mut Command) -> &mut Command {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let (calls, missing) = (
        [(libc::SYS_landlock_create_ruleset, Vec::new())],
        SeccompAction::Errno(libc::ENOSYS as u32),
    );
    let filter = SeccompFilter::new(
        calls.into(),
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    // SAFETY: it only makes system calls.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        })
    }
}

#[test]
fn without_a_sandbox_nothing_is_run() {
    let desk = Desk::with(&[]);
    fs::write(desk.path("a.py"), format!("open({:?}, 'w')", desk.path("ran"))).unwrap();
    let ran = without_landlock(&mut desk.command(&["set/sums", "a.py"])).output().unwrap();
    assert!(
        String::from_utf8(ran.stderr).unwrap().contains("the kernel has no Landlock")
            && !desk.path("ran").exists()
    );
}
