//! The HTTP routes: static assets, one JSON endpoint, and attachments.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::Playground;
use super::renderer::{STYLESHEET, TIMESTAMP_SCRIPT};
use super::session::{Action, Session};

/// Each asset's path, media type and content.
const ASSETS: [(&str, &str, &str); 7] = [
    ("/", "text/html", include_str!("../page/index.html")),
    ("/page.css", "text/css", include_str!("../page/page.css")),
    ("/messages.css", "text/css", STYLESHEET),
    ("/page.js", "text/javascript", include_str!("../page/page.js")),
    ("/composer.js", "text/javascript", include_str!("../page/composer.js")),
    ("/common.js", "text/javascript", include_str!("../page/common.js")),
    ("/timestamps.js", "text/javascript", TIMESTAMP_SCRIPT),
];

const RESPONSE_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; \
         frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Serves `playground` on `listener`, which is bound to `port`.
pub async fn serve(listener: TcpListener, port: u16, playground: Arc<Playground>) {
    let mut router = Router::new()
        .route("/api", post(handle_api_request))
        .route("/files/{member}/{message}/{index}", get(handle_file_request));
    for (path, media_type, content) in ASSETS {
        let headers = [(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))];
        router = router.route(path, get((headers, content)));
    }
    let router = router.layer(middleware::from_fn_with_state(port, require_same_origin));
    axum::serve(listener, router.with_state(playground)).await.expect("`serve` retries on errors");
}

/// Rejects requests from other sites, including those that use DNS rebinding.
async fn require_same_origin(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_same_origin(request.headers(), port) {
        let reason = format!("Host and Origin must be 127.0.0.1:{port} or localhost:{port}");
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    (RESPONSE_HEADERS, next.run(request).await).into_response()
}

fn is_same_origin(headers: &HeaderMap, port: u16) -> bool {
    // Browsers omit the default port.
    let suffix = if port == 80 { String::new() } else { format!(":{port}") };
    ["127.0.0.1", "localhost"].iter().any(|name| {
        let (host, origin) = (format!("{name}{suffix}"), format!("http://{name}{suffix}"));
        headers.get(header::HOST).is_some_and(|value| *value == host)
            && headers.get(header::ORIGIN).is_none_or(|value| *value == origin)
    })
}

#[derive(Deserialize)]
struct ApiRequest {
    member_index: usize,
    channel_id: String,
    action: Action,
}

async fn handle_api_request(State(playground): State<Arc<Playground>>, body: Bytes) -> Response {
    let ApiRequest { member_index, channel_id, action } = match serde_json::from_slice(&body) {
        Ok(request) => request,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    let Some(session) = Session::new(&playground, member_index, channel_id.parse().ok()) else {
        return (StatusCode::BAD_REQUEST, "member_index is out of range").into_response();
    };
    let result = session.run_action(action).await.unwrap_or_else(|error| json!({"error": error}));
    ([(header::CONTENT_TYPE, "application/json")], result.to_string()).into_response()
}

async fn handle_file_request(
    State(playground): State<Arc<Playground>>,
    Path((member_index, message_id, file_index)): Path<(usize, u64, usize)>,
) -> Response {
    let session = Session::new(&playground, member_index, None);
    let message = session.and_then(|session| session.find_message(message_id));
    let Some(bytes) = message.and_then(|message| message.files.into_iter().nth(file_index)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let is_image = bytes.starts_with(b"\x89PNG");
    let media_type = if is_image { "image/png" } else { "application/octet-stream" };
    ([(header::CONTENT_TYPE, media_type)], bytes).into_response()
}
