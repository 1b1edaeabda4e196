//! Accepts connections, within limits, until the process is asked to stop.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;

use super::{App, Feed, demo, router};
use crate::judge::demo::Demo;
use crate::limits::request::{CONNECTIONS, HEAD_BYTES, PATIENCE};

/// How long a stop waits for replies that are under way. A write is finished in any case.
const GRACE: Duration = Duration::from_secs(3);

/// Calls `ready` once it answers requests and signals, and returns after SIGTERM or Ctrl-C.
pub fn serve(
    listener: std::net::TcpListener,
    app: App,
    demo: Option<Demo>,
    ready: impl FnOnce(),
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let stop = stop_signal()?;
        if let Some(demo) = demo {
            tokio::spawn(demo::keep_submitting(app.clone(), demo));
        }
        let places = Arc::new(Semaphore::new(CONNECTIONS as usize));
        ready();
        tokio::select! {
            () = accept(listener, &app, &places) => {}
            () = stop => {}
        }
        app.feed().close();
        let _ = timeout(GRACE, places.acquire_many(CONNECTIONS)).await;
        Ok(())
    })
}

async fn accept(mut listener: TcpListener, app: &App, places: &Arc<Semaphore>) {
    let router = router(app.clone());
    while let Ok(place) = places.clone().acquire_owned().await {
        // This one waits out errors, such as running out of file handles.
        let (stream, _) = Listener::accept(&mut listener).await;
        let (router, feed) = (router.clone(), app.feed().clone());
        tokio::spawn(async move {
            converse(stream, router, &feed, PATIENCE).await;
            drop(place);
        });
    }
}

/// An error here is the client's, and only ends its connection.
async fn converse(stream: TcpStream, router: Router, feed: &Feed, patience: Duration) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(patience));
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .max_buf_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router))
    );
    tokio::select! {
        _ = connection.as_mut() => return,
        () = feed.closed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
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
    use crate::judge::site::Site;

    #[tokio::test]
    async fn a_reader_that_stalls_is_dropped() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut stalled = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        stalled.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let endless =
            async || Body::from_stream(stream::repeat_with(|| io::Result::Ok(vec![0u8; 1 << 16])));
        let (router, feed) = (Router::new().route("/", get(endless)), Feed::new(&Site::default()));
        let conversation =
            converse(listener.accept().await.unwrap().0, router, &feed, Duration::from_millis(200));
        assert!(timeout(Duration::from_secs(60), conversation).await.is_ok());
    }
}
