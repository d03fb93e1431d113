//! Serves the page and its runs on loopback. It reads no file, and no request changes anything.

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{HOST, HeaderName, HeaderValue, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{runtime, task};

use super::LOOK_EVERY;
use super::board::Board;
use crate::failure::Failure;
use crate::replay::page;

/// The same port each time lets an open page find a restarted server.
const USUAL_PORT: u16 = 7350;
/// Views that are played at once, on request.
const MOST_PLAYING: usize = 2;

type Answer = Response<Full<Bytes>>;

pub fn start(port: Option<u16>, board: Arc<Board>) -> Result<SocketAddr, Failure> {
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let wanted = port.unwrap_or(USUAL_PORT);
    let listener = match bind(wanted) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => bind(0),
        bound => bound,
    };
    (listener.and_then(|listener| serve(listener, board)))
        .map_err(|error| Failure::input(format!("cannot serve on port {wanted}: {error}")))
}

fn serve(listener: TcpListener, board: Arc<Board>) -> io::Result<SocketAddr> {
    let runtime = runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MOST_PLAYING).build()?;
    let address = listener.local_addr()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let accept = async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of file handles for a while.
                tokio::time::sleep(LOOK_EVERY).await;
                continue;
            };
            let board = board.clone();
            let service = service_fn(move |request| {
                let board = board.clone();
                async move { Ok::<_, Infallible>(answer(request, board).await) }
            });
            let connection =
                http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service);
            task::spawn(connection);
        }
    };
    thread::Builder::new().spawn(move || runtime.block_on(accept))?;
    Ok(address)
}

async fn answer(request: Request<Incoming>, board: Arc<Board>) -> Answer {
    let text = |status: StatusCode, text: &str| respond(status, "text/plain; charset=utf-8", format!("{text}\n"));
    let json = |json: String| respond(StatusCode::OK, "application/json", json);
    if !is_own(&request) {
        return text(StatusCode::FORBIDDEN, "camswarm answers only its own page, at 127.0.0.1 or localhost");
    }
    if request.method() != Method::GET {
        return text(StatusCode::METHOD_NOT_ALLOWED, "camswarm answers only GET");
    }
    let path = request.uri().path();
    let view = path.strip_prefix("/run/").and_then(|number| number.parse().ok());
    match path {
        "/" => {
            let mut html = Vec::new();
            // Writing to a vector cannot fail.
            let _ = page::write(None, &mut html);
            respond(StatusCode::OK, "text/html; charset=utf-8", html)
        }
        "/status" => json(board.status()),
        _ if path == "/run" || view.is_some() => match runs(board, view).await {
            Ok(Ok(runs)) => json(runs),
            Ok(Err(failure)) => text(StatusCode::INTERNAL_SERVER_ERROR, &failure.to_string()),
            Err(_) => text(StatusCode::INTERNAL_SERVER_ERROR, "error: this is a fault in camswarm"),
        },
        _ => text(StatusCode::NOT_FOUND, "camswarm serves only its page and the run"),
    }
}

/// A posted run does not wait behind views that are being played.
async fn runs(board: Arc<Board>, view: Option<u32>) -> Result<Result<String, Failure>, task::JoinError> {
    let Some(view) = view else { return Ok(board.runs(None)) };
    task::spawn_blocking(move || board.runs(Some(view as usize))).await
}

/// Any site that the user has open can send requests here, even under a name of its own that it points at loopback.
fn is_own(request: &Request<Incoming>) -> bool {
    let header = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = header(HOST) else { return false };
    // The port is not compared, since a tunnel from another machine may have its own.
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let site = header(HeaderName::from_static("sec-fetch-site"));
    // A link from elsewhere may open the page, which holds nothing of the run.
    let is_from_page = request.uri().path() == "/" || site.is_none_or(|site| matches!(site, "same-origin" | "none"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && is_from_page
}

fn respond(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Answer {
    let headers = [
        ("content-type", kind),
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("content-security-policy", "frame-ancestors 'none'"),
    ];
    let mut answer = Response::new(Full::new(body.into()));
    *answer.status_mut() = status;
    answer
        .headers_mut()
        .extend(headers.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))));
    answer
}
