//! Runs `upsolve serve` on a free loopback port, and talks to it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

use crate::support::eventually;

pub const TOKEN: &str = "a-token-for-the-tests";

/// It is killed outright when dropped.
pub struct Server {
    /// Such as `127.0.0.1:40123`.
    pub address: String,
    pub process: Child,
    agent: ureq::Agent,
    log: Option<JoinHandle<io::Result<String>>>,
    _folder: Option<TempDir>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }

    /// The message of an API error, which must have this status.
    #[track_caller]
    pub fn error(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.body);
        self.json()["error"].as_str().unwrap().to_owned()
    }
}

/// Its time follows from its id.
pub fn submission(id: u64, user: &str, problem: &str, verdict: &str, runtime_ms: u32) -> Value {
    json!({"id": id, "time": 1_700_000_000 + id, "user": user, "problem": problem,
           "verdict": verdict, "runtime_ms": runtime_ms})
}

/// The binary with the token, and with its standard error piped.
pub fn upsolve_in(folder: &Path) -> Command {
    prepared(Command::new(env!("CARGO_BIN_EXE_upsolve")), folder)
}

/// The same under the options of a `ulimit`. Past a file size, a write fails as on a full disk.
#[cfg(unix)]
pub fn limited_upsolve_in(folder: &Path, limit: &str) -> Command {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_upsolve")]);
    prepared(command, folder)
}

pub fn prepared(mut command: Command, folder: &Path) -> Command {
    command.current_dir(folder).env("UPSOLVE_TOKEN", TOKEN).env("TMPDIR", folder);
    command.stderr(Stdio::piped());
    command
}

/// The standard output of a command that must succeed there.
#[track_caller]
pub fn output_in(folder: &Path, args: &[&str]) -> String {
    let ran = upsolve_in(folder).args(args).output().unwrap();
    assert!(ran.status.success(), "{args:?}: {}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

/// Each element of an array as its values under some keys, with spaces between.
pub fn columns(array: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |row: &Value| Vec::from_iter(keys.iter().map(|&key| text(&row[key]))).join(" ");
    array.as_array().unwrap().iter().map(row).collect()
}

impl Server {
    /// On a new database of its own.
    pub fn empty() -> Self {
        Self::with(&[])
    }

    /// With some arguments, in a new folder of its own.
    pub fn with(args: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Self::start(Self::command().args(args).current_dir(&folder));
        server._folder = Some(folder);
        server
    }

    pub fn on(database: &Path) -> Self {
        Self::start(Self::command().arg("--db").arg(database))
    }

    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve"));
        command.args(["serve", "--listen", "127.0.0.1:0"]);
        command.env("UPSOLVE_TOKEN", TOKEN).stderr(Stdio::null());
        command
    }

    /// `serve` or `practice` with its arguments, keeping the log for [`Self::stop`].
    pub fn in_folder(folder: &Path, args: &[&str]) -> Self {
        Self::start(upsolve_in(folder).args(args).args(["--listen", "127.0.0.1:0"]))
    }

    /// Returns once the server answers.
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let log = process.stderr.take().map(|log| thread::spawn(|| io::read_to_string(log)));
        let mut line = String::new();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        stdout.read_line(&mut line).unwrap();
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(120)));
        let server = Self {
            address: line.split('/').nth(2).unwrap_or_default().to_owned(),
            process,
            agent: config.build().into(),
            log,
            _folder: None,
        };
        assert!(!server.address.is_empty(), "the server did not start");
        server
    }

    /// Sends a signal, such as `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Stops it as an operator would, and returns its log if that was piped.
    #[cfg(unix)]
    #[track_caller]
    pub fn stop(mut self) -> String {
        self.signal("TERM");
        let status = self.process.wait().unwrap();
        let log = self.log.take().map(|log| log.join().unwrap().unwrap()).unwrap_or_default();
        assert!(status.success(), "{status}: {log}");
        log
    }

    /// A connection on which `text` has been sent, which need not be a whole request.
    pub fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// Redirects are not followed.
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        self.try_request(method, path, headers, body).unwrap()
    }

    fn try_request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Result<Reply, ureq::Error> {
        let uri = format!("http://{}{path}", self.address);
        let mut request = Request::builder().method(method).uri(uri);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let response = match body {
            "" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response?.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.read_to_string()?,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], "")
    }

    /// The body of a reply that does not end.
    pub fn stream(&self, path: &str) -> ureq::BodyReader<'static> {
        let reply = self.agent.get(format!("http://{}{path}", self.address)).call().unwrap();
        reply.into_body().into_reader()
    }

    /// The JSON of a request that must succeed.
    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        let reply = self.get(path);
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        reply.json()
    }

    /// With the token. The body is called JSON if it looks so, and otherwise CSV.
    pub fn write(&self, method: &str, path: &str, body: &str) -> Reply {
        self.try_write(method, path, body).unwrap()
    }

    /// For a server that may be gone.
    pub fn try_write(&self, method: &str, path: &str, body: &str) -> Result<Reply, ureq::Error> {
        let is_json = body.starts_with(['[', '{']);
        let kind = if is_json { "application/json" } else { "text/csv" };
        let token = format!("Bearer {TOKEN}");
        let headers = [("Authorization", token.as_str()), ("Content-Type", kind)];
        self.try_request(method, path, &headers, body)
    }

    /// The JSON of a write that must be taken.
    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Value {
        let reply = self.write("POST", path, &body.to_string());
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        reply.json()
    }

    /// With a key, or with none if that is empty. A body makes it a POST.
    pub fn ask(&self, key: &str, path: &str, body: Option<Value>) -> Reply {
        self.try_ask(key, path, body).unwrap()
    }

    pub fn try_ask(
        &self,
        key: &str,
        path: &str,
        body: Option<Value>,
    ) -> Result<Reply, ureq::Error> {
        let bearer = format!("Bearer {key}");
        let headers = Vec::from_iter((!key.is_empty()).then_some(("Authorization", &*bearer)));
        let method = if body.is_some() { "POST" } else { "GET" };
        self.try_request(method, path, &headers, &body.map(|it| it.to_string()).unwrap_or_default())
    }

    /// What the coach's page shows of a contest.
    pub fn desk(&self, id: u32) -> Value {
        self.write("GET", &format!("/api/v1/contests/{id}/desk"), "").json()
    }

    /// The keys of a contest's teams, in their order.
    pub fn team_keys(&self, id: u32) -> Vec<String> {
        columns(&self.ask(TOKEN, &format!("/api/v1/contests/{id}/teams"), None).json(), &["key"])
    }

    /// The submissions of the first contest, once none is queued.
    pub fn judged(&self) -> Value {
        eventually(|| {
            let all = self.ask(TOKEN, "/api/v1/contests/1/submissions", None).json();
            (!columns(&all, &["state"]).contains(&"queued".into())).then_some(all)
        })
    }

    /// Posts a batch that must be taken, and returns its results.
    #[track_caller]
    pub fn submit(&self, batch: &[Value]) -> Value {
        self.post("/api/v1/submissions", &json!(batch))["results"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
