//! Runs work in another process of this program, where it cannot exhaust or stall the server.
//!
//! The child reads its input, writes its output and ends. It also ends with the server, whose end
//! closes its standard input.

use std::io::{self, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::ApiError;
use super::background::in_background;
use crate::base::InputError;
use crate::base::limits::upload::{AT_ONCE, MEMORY_GIB, SECONDS};

/// The output of this program, given one argument and `input`.
pub async fn run(argument: &str, input: Vec<Bytes>) -> Result<Vec<u8>, ApiError> {
    static PLACES: Semaphore = Semaphore::const_new(AT_ONCE);
    let _place = PLACES.acquire().await;
    // Linux's link leads to this very version, even after an upgrade has replaced its file.
    let program = match cfg!(target_os = "linux") {
        true => "/proc/self/exe".into(),
        false => std::env::current_exe().map_err(cannot_start)?,
    };
    output(Command::new(program).arg(argument), input, Duration::from_secs(SECONDS)).await
}

async fn output(
    command: &mut Command,
    input: Vec<Bytes>,
    deadline: Duration,
) -> Result<Vec<u8>, ApiError> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = Running(child.map_err(cannot_start)?);
    let pipes = child.0.stdin.take().zip(child.0.stdout.take());
    let (mut stdin, mut stdout) = pipes.expect("both are piped");
    let exchange = in_background(move || {
        input.into_iter().try_for_each(|it| stdin.write_all(&it))?;
        let mut output = Vec::new();
        stdout.read_to_end(&mut output).map(|_| (output, stdin))
    });
    let cause = match timeout(deadline, exchange).await {
        Ok(Ok((output, _still_open))) if child.0.wait().is_ok_and(|it| it.success()) => {
            return Ok(output);
        }
        Ok(_) => format!("reading this takes over {MEMORY_GIB} GiB of memory, or it is damaged"),
        Err(_) => format!("reading this takes over {SECONDS} seconds"),
    };
    let remedy = "check that this is one contest's results, and save just its scoreboard as CSV";
    Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, InputError::new(cause, remedy)))
}

fn cannot_start(error: io::Error) -> ApiError {
    let cause = format_args!("the server cannot start a process to read this: {error}");
    let remedy = "try again, or ask its operator to allow it more processes and memory";
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, InputError::new(cause, remedy))
}

/// It is killed when dropped: at the deadline, when the client leaves, or when the server stops.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The child's side. `take` reads all of the input.
pub fn enter<T>(take: impl FnOnce(&mut io::StdinLock<'_>) -> io::Result<T>) -> io::Result<T> {
    #[cfg(target_os = "linux")]
    {
        let most = rlimit::Resource::DATA.get_soft()?.min(MEMORY_GIB << 30);
        rlimit::Resource::DATA.set(most, most)?;
        rlimit::Resource::CORE.set(0, 0)?;
        // On a machine with less memory than that, the kernel is to end this and not the server.
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    }
    let input = take(&mut io::stdin().lock())?;
    thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        process::exit(1)
    });
    Ok(input)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    async fn failure(script: &str, deadline: Duration) -> String {
        // More than a pipe holds.
        let input = vec![vec![0; 1 << 20].into()];
        let error = output(Command::new("sh").args(["-c", script]), input, deadline).await;
        let error = error.unwrap_err();
        assert_eq!(error.status(), StatusCode::UNPROCESSABLE_ENTITY);
        error.to_string()
    }

    /// The runtime ends only once the child's pipes are closed, so this also shows that it is killed.
    #[tokio::test]
    async fn a_child_that_hangs_is_ended() {
        assert!(failure("exec sleep 9999", Duration::ZERO).await.contains("seconds"));
    }

    #[tokio::test]
    async fn a_child_that_dies_is_the_files_fault() {
        for script in ["kill -9 $$", "head -c 1048576 >/dev/null; echo half; kill -9 $$"] {
            assert!(failure(script, Duration::from_secs(9999)).await.contains("memory"));
        }
    }
}
