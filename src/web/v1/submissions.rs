//! Takes a batch of submissions. The writer stores its first pieces while the rest is parsed.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::task::block_in_place;

use crate::base::error::InputError;
use crate::base::limits::request::RECORDS;
use crate::base::text::quoted;
use crate::logs::Submission;
use crate::logs::{self, BodyFormat};
use crate::store::{self, Receipt, Transaction};
use crate::web::body::RequestBody;
use crate::web::json::Json;
use crate::web::token::Authorized;
use crate::web::{ApiError, App};

const PIECE: usize = 500;

struct Piece {
    submissions: Vec<Submission<'static>>,
    is_last: bool,
}

pub async fn post(
    _: Authorized,
    State(app): State<App>,
    body: RequestBody,
) -> Result<Response, ApiError> {
    let format = match body.media_type.as_str() {
        "application/json" | "application/x-ndjson" => BodyFormat::Json,
        "text/csv" | "text/tab-separated-values" => BodyFormat::Csv,
        other => {
            let error = InputError::new(
                format_args!("submissions cannot be sent as {}", quoted(other)),
                "set Content-Type to application/json or text/csv",
            );
            return Err(ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, error));
        }
    };
    let (deliver, pieces) = mpsc::channel();
    let receipt = app.write(move |transaction| store_pieces(transaction, &pieces));
    block_in_place(|| parse(&body.bytes, format, deliver))?;
    let json = [(header::CONTENT_TYPE, "application/json")];
    Ok((json, reply(&receipt.await?)).into_response())
}

fn reply(Receipt { counts, outcomes }: &Receipt) -> Vec<u8> {
    let mut out = Json::new();
    out.raw(r#"{"new":"#).number(counts.new);
    out.raw(r#","unchanged":"#).number(counts.unchanged);
    out.raw(r#","rejudged":"#).number(counts.rejudged);
    out.raw(r#","results":"#).array(outcomes, |out, outcome| {
        out.raw(r#"{"id":"#).number(outcome.id.0);
        out.raw(r#","improved":"#).raw(if outcome.improved { "true" } else { "false" });
        out.raw(r#","best_ms":"#).optional(outcome.fastest.map(|time| time.0));
        out.raw(r#","rank":"#).optional(outcome.rank).raw("}");
    });
    out.raw("}");
    out.into_bytes()
}

/// Delivers the last piece only if the whole body is sound.
fn parse(body: &[u8], format: BodyFormat, deliver: Sender<Piece>) -> Result<(), InputError> {
    // A writer that has stopped listening has an error of its own to tell.
    let deliver = |submissions, is_last| _ = deliver.send(Piece { submissions, is_last });
    let mut piece = Vec::new();
    logs::read_batch(body, format, RECORDS, |submission| {
        piece.push(submission.into_owned());
        if piece.len() == PIECE {
            deliver(mem::replace(&mut piece, Vec::with_capacity(PIECE)), false);
        }
    })?;
    deliver(piece, true);
    Ok(())
}

fn store_pieces(transaction: &mut Transaction, pieces: &Receiver<Piece>) -> store::Result<()> {
    for piece in pieces {
        transaction.submit_all(&piece.submissions)?;
        if piece.is_last {
            return Ok(());
        }
    }
    let unfinished = InputError::new("the batch was not read to its end", "mend it");
    Err(store::Error::BadInput(unfinished))
}
