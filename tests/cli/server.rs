//! Runs `upsolve serve` on a free loopback port, and talks to it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

pub const TOKEN: &str = "a-token-for-the-tests";

/// It is killed outright when dropped.
pub struct Server {
    /// Such as `127.0.0.1:40123`.
    pub address: String,
    pub process: Child,
    agent: ureq::Agent,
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

    /// Returns once the server answers.
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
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
            _folder: None,
        };
        assert!(!server.address.is_empty(), "the server did not start");
        server
    }

    /// Redirects are not followed.
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let uri = format!("http://{}{path}", self.address);
        let mut request = Request::builder().method(method).uri(uri);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let response = match body {
            "" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.read_to_string().unwrap(),
        }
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
        let is_json = body.starts_with(['[', '{']);
        let kind = if is_json { "application/json" } else { "text/csv" };
        let token = format!("Bearer {TOKEN}");
        let headers = [("Authorization", token.as_str()), ("Content-Type", kind)];
        self.request(method, path, &headers, body)
    }

    /// Posts a batch that must be taken, and returns its results.
    #[track_caller]
    pub fn submit(&self, batch: &[Value]) -> Value {
        let reply = self.write("POST", "/api/v1/submissions", &json!(batch).to_string());
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.json()["results"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
