//! Accepts connections, within limits, until the process is asked to stop.

use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::log::{self, Exchange, Recurring};
use super::routes::router;
use super::{ApiError, App, demo};
use crate::base::InputError;
use crate::base::limits::request::{CONNECTIONS, HEAD_BYTES, PATIENCE};
use crate::service::Feed;
use crate::site::demo::Demo;

/// How long a stop waits for replies that are under way. A write is finished in any case.
const GRACE: Duration = Duration::from_secs(3);
/// For the database, the runtime and a followed feed.
const OTHER_OPEN_FILES: u64 = 100;

/// Calls `ready` once it answers requests and signals, and returns after SIGTERM or Ctrl-C.
pub fn serve(
    listener: std::net::TcpListener,
    app: App,
    demo: Option<Demo>,
    ready: impl FnOnce(),
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // The usual soft limit is 1,024. If it cannot be raised, the log tells when it is reached.
    let _ = rlimit::increase_nofile_limit(u64::from(CONNECTIONS) + OTHER_OPEN_FILES);
    let runtime = tokio::runtime::Runtime::new()?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let stop = stop_signal()?;
        if let Some(demo) = demo {
            tokio::spawn(demo::keep_submitting(app.clone(), demo));
        }
        tokio::spawn(app.clone().keep_up());
        tokio::spawn(app.clone().drop_idle());
        let places = Arc::new(Semaphore::new(CONNECTIONS as usize));
        log::info(format_args!("listening on {}", listener.local_addr()?));
        ready();
        tokio::select! {
            () = accept(listener, &app, &places) => {}
            () = stop => {}
        }
        app.feed.close();
        let _ = timeout(GRACE, places.acquire_many(CONNECTIONS)).await;
        io::Result::Ok(())
    })?;
    // Its tasks share the app, whose last owner closes the database.
    drop(runtime);
    drop(app);
    log::info("stopped");
    Ok(())
}

async fn accept(listener: TcpListener, app: &App, places: &Arc<Semaphore>) {
    let router = router(app.clone());
    while let Ok(place) = places.clone().acquire_owned().await {
        let (stream, client) = next_connection(&listener).await;
        if places.available_permits() == 0 {
            static FULL: Recurring = Recurring::new();
            FULL.warning(format_args!("{CONNECTIONS} connections are open; later ones wait"));
        }
        let (router, feed) = (router.clone(), app.feed.clone());
        tokio::spawn(async move {
            converse(stream, client, router, &feed, PATIENCE).await;
            drop(place);
        });
    }
}

/// Waits out errors, such as running out of file handles.
async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    static FAILED: Recurring = Recurring::new();
    loop {
        match listener.accept().await {
            Ok(connection) => return connection,
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {}
            Err(error) => {
                FAILED.error(InputError::new(
                    format_args!("new connections wait: {error}"),
                    "if files ran out, raise the hard limit: `ulimit -Hn`, or LimitNOFILE in systemd",
                ));
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// An error here is the client's, and only ends its connection.
async fn converse(
    stream: TcpStream,
    client: SocketAddr,
    router: Router,
    feed: &Feed,
    patience: Duration,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(patience));
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        let exchange = Exchange::begin(client, &request);
        let reply = router.call(request);
        async {
            let response = unless_it_panics(reply).await;
            response.inspect(|response| exchange.end(response))
        }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .max_buf_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
    );
    tokio::select! {
        _ = connection.as_mut() => return,
        () = feed.closed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

/// A handler's panic costs only its own request. Handlers change the site through the writer alone.
async fn unless_it_panics<E>(
    reply: impl Future<Output = Result<Response, E>>,
) -> Result<Response, E> {
    let mut reply = pin!(reply);
    poll_fn(|context| {
        panic::catch_unwind(AssertUnwindSafe(|| reply.as_mut().poll(context))).unwrap_or_else(
            |_| {
                let error =
                    InputError::new("upsolve has a bug here", "report it with the server's log");
                Poll::Ready(Ok(
                    ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error).into_response()
                ))
            },
        )
    })
    .await
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use axum::body::Body;
    use axum::routing::get;
    use futures_util::stream;

    use super::*;
    use crate::site::Site;

    /// Sends `requests` and reads nothing until the conversation has ended.
    async fn converse_with(
        router: Router,
        requests: &str,
        patience: Duration,
    ) -> std::net::TcpStream {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(requests.as_bytes()).unwrap();
        let ((stream, address), feed) =
            (listener.accept().await.unwrap(), Feed::new(&Site::default()));
        let conversation = converse(stream, address, router, &feed, patience);
        assert!(timeout(Duration::from_secs(60), conversation).await.is_ok());
        client
    }

    #[tokio::test]
    async fn a_reader_that_stalls_is_dropped() {
        let endless =
            async || Body::from_stream(stream::repeat_with(|| io::Result::Ok(vec![0u8; 1 << 16])));
        let router = Router::new().route("/", get(endless));
        converse_with(router, "GET / HTTP/1.1\r\n\r\n", Duration::from_millis(200)).await;
    }

    #[tokio::test]
    async fn a_panic_is_answered_and_the_connection_goes_on() {
        async fn faulty() {
            panic!("on purpose");
        }
        let router = Router::new().route("/bug", get(faulty)).route("/", get("sound"));
        let requests = "GET /bug HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\nConnection: close\r\n\r\n";
        let replies = io::read_to_string(converse_with(router, requests, PATIENCE).await).unwrap();
        assert!(replies.starts_with("HTTP/1.1 500") && replies.ends_with("sound"), "{replies}");
    }
}
