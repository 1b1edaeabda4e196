//! Keeps slow work off the threads that serve requests.

pub async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The server is stopping, and drops this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
