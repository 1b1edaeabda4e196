use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::fetch::request::DEFAULT_TIMEOUT;

const PATIENCE: Duration = Duration::from_secs(30);
const SETUP: &str = r#"{"type":"teams","id":"x","data":{"name":"Ants"}}
{"type":"problems","id":"a","data":{"label":"A"}}
"#;

fn submission(id: u32) -> String {
    let data = r#"{"team_id":"x","problem_id":"a","contest_time":"0:10:00"}"#;
    format!("{{\"type\":\"submissions\",\"id\":\"{id}\",\"token\":\"s&{id}\",\"data\":{data}}}\n")
}

fn judgement(id: u32, verdict: &str) -> String {
    let data = format!(r#"{{"submission_id":"{id}","judgement_type_id":"{verdict}"}}"#);
    format!("{{\"type\":\"judgements\",\"id\":\"{id}\",\"token\":\"j{id}\",\"data\":{data}}}\n")
}

/// A follower at work on a thread.
struct Following {
    updates: Receiver<String>,
    notes: Receiver<String>,
}

impl Following {
    fn new(origin: Origin) -> Self {
        let ((update_sender, updates), (note_sender, notes)) = (mpsc::channel(), mpsc::channel());
        let notices = Notices::new(move |note| drop(note_sender.send(note.to_owned())));
        let sink = move |batch: Vec<LiveUpdate>| {
            batch.into_iter().try_for_each(|update| {
                let text = match update {
                    LiveUpdate::Run { id, verdict, .. } => format!("{id} {}", verdict.code()),
                    LiveUpdate::Removed { id } => format!("{id} removed"),
                    LiveUpdate::Start(start) => format!("start {start:?}"),
                };
                update_sender.send(text)
            })
        };
        thread::spawn(move || Follower::open(origin, notices).unwrap().run(sink));
        Self { updates, notes }
    }

    #[track_caller]
    fn expect(&self, update: &str) {
        assert_eq!(self.updates.recv_timeout(PATIENCE).unwrap(), update);
    }

    #[track_caller]
    fn expect_note(&self, part: &str) {
        let note = self.notes.recv_timeout(PATIENCE).unwrap();
        assert!(note.contains(part), "{note}");
    }
}

struct Judge(TcpListener);

impl Judge {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn url(&self) -> String {
        format!("http://coach:hunter2@{}/feed?key=k3y", self.0.local_addr().unwrap())
    }

    /// Takes the next request, which must be for `target`, and leaves the answer open.
    #[track_caller]
    fn answer(&self, target: &str, status: u16) -> TcpStream {
        self.answer_after(Duration::ZERO, target, status)
    }

    #[track_caller]
    fn answer_after(&self, delay: Duration, target: &str, status: u16) -> TcpStream {
        let mut stream = self.0.accept().unwrap().0;
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        assert_eq!(head[0], format!("GET {target} HTTP/1.1"));
        assert!(head.iter().any(|line| line.ends_with("Basic Y29hY2g6aHVudGVyMg==")));
        thread::sleep(delay);
        write!(stream, "HTTP/1.1 {status} X\r\nTransfer-Encoding: chunked\r\n\r\n").unwrap();
        stream
    }
}

fn send(mut stream: &TcpStream, text: &str) {
    stream.write_all(format!("{:x}\r\n{text}\r\n", text.len()).as_bytes()).unwrap();
}

fn origin(argument: impl AsRef<Path>) -> Origin {
    Origin::new(Some(argument.as_ref())).unwrap()
}

fn refusal(argument: impl AsRef<Path>) -> String {
    let message =
        Follower::new(Some(argument.as_ref()), drop).err().expect("it was accepted").to_string();
    assert!(!message.contains("hunter2") && !message.contains("k3y"), "{message}");
    message
}

#[test]
fn a_dropped_feed_resumes_at_its_token_or_else_from_the_start() {
    let judge = Judge::new();
    let following = Following::new(origin(judge.url()));
    judge.answer("/feed?key=k3y", 503);
    judge.answer("/feed?key=k3y", 503);
    let stream = judge.answer("/feed?key=k3y", 200);
    send(&stream, &format!("{SETUP}\n{}{}", submission(1), &judgement(1, "WA")[..30]));
    following.expect("1 ?");
    drop(stream);

    let stream = judge.answer("/feed?key=k3y&since_token=s%261", 200);
    send(&stream, &judgement(1, "WA"));
    following.expect("1 WA");
    drop(stream);

    judge.answer("/feed?key=k3y&since_token=j1", 400);
    let stream = judge.answer("/feed?key=k3y", 200);
    for piece in [SETUP, &submission(1), &judgement(1, "WA"), &judgement(1, "AC")] {
        send(&stream, piece);
        thread::sleep(Duration::from_millis(30));
    }
    following.expect("1 AC");
    for note in ["status 503", "coming in", "broke off", "coming in"] {
        following.expect_note(note);
    }
    assert_eq!(following.notes.try_recv().ok(), None, "the second drop is no news");
}

#[test]
fn by_default_a_feed_may_be_silent_for_longer_than_clics_allows() {
    assert!(origin::longest_silence(DEFAULT_TIMEOUT) > Duration::from_secs(125));
}

#[test]
fn a_slow_history_gives_only_its_last_start_though_keep_alives_follow() {
    let judge = Judge::new();
    let following = Following::new(origin(judge.url()));
    let stream = judge.answer("/feed?key=k3y", 200);
    for hour in 10..13 {
        let data = format!(r#"{{"id":"c","start_time":"2026-01-01T{hour}:00:00Z"}}"#);
        send(&stream, &format!("{{\"type\":\"contest\",\"data\":{data}}}\n"));
        thread::sleep(QUIET / 8);
    }
    let keep_alive = || {
        send(&stream, "\n");
        following.updates.recv_timeout(QUIET / 8).ok()
    };
    let first = std::iter::repeat_with(keep_alive).take(80).flatten().next();
    assert_eq!(first.unwrap(), "start Some(2026-01-01T12:00:00Z)");
}

#[test]
fn a_silent_or_closed_feed_is_asked_for_again() {
    let judge = Judge::new();
    let Origin::Url { address, .. } = origin(judge.url()) else { panic!("no URL") };
    let timeout = Duration::from_millis(500);
    let following = Following::new(Origin::Url { address, timeout });
    let silent = judge.answer("/feed?key=k3y", 200);
    send(&silent, SETUP);
    send(&silent, &judgement(9, "AC"));
    // With the default time-out, this would be a minute.
    thread::sleep(timeout * 4);
    send(&silent, &submission(1));
    following.expect("1 ?");
    let closing = judge.answer_after(timeout * 2, "/feed?key=k3y&since_token=s%261", 200);
    send(&closing, &judgement(1, "AC"));
    send(&closing, "");
    following.expect("1 AC");
    judge.answer("/feed?key=k3y&since_token=j1", 200);
    following.expect_note("silent");
    following.expect_note("closed");
}

#[test]
fn a_file_is_followed_as_it_appears_grows_shrinks_and_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("feed"), folder.path().join("other"));
    let following = Following::new(origin(&path));
    following.expect_note("no such file yet");

    let mut file = fs::File::create(&path).unwrap();
    let verdict = judgement(1, "WA");
    file.write_all(format!("{SETUP}{}{}", submission(1), &verdict[..30]).as_bytes()).unwrap();
    following.expect("1 ?");
    file.write_all(format!("{}nonsense\n{}", &verdict[30..], submission(2)).as_bytes()).unwrap();
    following.expect("1 WA");
    following.expect("2 ?");

    fs::write(&path, format!("{SETUP}{}{verdict}", submission(1))).unwrap();
    following.expect("2 removed");
    fs::write(&path, format!("{SETUP}{}{}", submission(1), judgement(1, "AC"))).unwrap();
    following.expect("1 AC");
    fs::write(&other, fs::read_to_string(&path).unwrap() + &submission(3)).unwrap();
    fs::rename(&other, &path).unwrap();
    following.expect("3 ?");
    for note in ["coming in", "skipped line 5", "cut or replaced"] {
        following.expect_note(note);
    }
    assert_eq!(following.notes.try_recv().ok(), None);
}

#[test]
fn a_judge_that_will_never_serve_the_feed_is_refused() {
    let page = "<!doctype html><title>Log in</title>";
    for (status, cause) in [(401, "refused access"), (404, "status 404"), (200, "not a CLICS")] {
        let judge = Judge::new();
        let url = judge.url();
        let server = thread::spawn(move || {
            let stream = judge.answer("/feed?key=k3y", status);
            if status == 200 {
                send(&stream, page);
            }
            stream
        });
        assert!(refusal(url).contains(cause), "{status}");
        server.join().unwrap();
    }
}

#[test]
fn a_refusal_that_comes_later_keeps_its_remedy() {
    let judge = Judge::new();
    let following = Following::new(origin(judge.url()));
    judge.answer("/feed?key=k3y", 503);
    judge.answer("/feed?key=k3y", 401);
    following.expect_note("status 503");
    following.expect_note("(status 401); write the URL as");
}

#[test]
fn a_malformed_url_is_refused_before_any_request() {
    for (url, cause) in [
        ("http://coach:hunter2@/feed", "malformed"),
        ("http://coach:hunter2/feed", "malformed"),
        ("http://judge.invalid:99999/feed", "malformed"),
        ("ftp://coach:hunter2@judge.invalid/feed", "not read"),
        ("coach:hunter2@judge.invalid/feed", "http://"),
    ] {
        let message = Origin::new(Some(Path::new(url))).err().expect(url).to_string();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_folder_or_a_file_that_is_no_feed_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(refusal(folder.path()).contains("a folder"));
    let path = folder.path().join("feed");
    for content in ["Team,A\nAnts,1/5\n", r#"{"type":"general","rows":[]}"#, "{\n \"rows\": []\n}"]
    {
        fs::write(&path, content).unwrap();
        assert!(refusal(&path).contains("not a CLICS event feed"), "{content}");
    }
    for content in ["", "\n", &SETUP[..20]] {
        fs::write(&path, content).unwrap();
        assert!(Follower::new(Some(&path), drop).is_ok(), "{content}");
    }
}
