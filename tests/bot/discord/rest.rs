//! The HTTP layer of the REST API: parses a request, injects faults, and encodes the response.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{self, ConnectInfo};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::routes::{CHANNEL_RATE_LIMIT, INVALID_FORM_BODY, get_channel_bucket};
use super::{Fault, MockDiscord, State, TOKEN};

const JSON_TYPE: [(&str, &str); 1] = [("content-type", "application/json")];

/// An HTTP status, and Discord's JSON error code.
pub type ApiError = (u16, u32);

pub type ApiResult<T = Value> = Result<T, ApiError>;

#[derive(Default)]
pub struct Payload {
    pub data: Value,
    pub files: Vec<UploadedFile>,
}

pub struct UploadedFile {
    /// The name of its multipart field.
    pub field_name: String,
    pub bytes: Vec<u8>,
}

fn split_once<'a>(bytes: &'a [u8], delimiter: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let index = memchr::memmem::find(bytes, delimiter)?;
    Some((&bytes[..index], &bytes[index + delimiter.len()..]))
}

/// Parses a JSON or multipart `body`.
fn parse_payload(headers: &HeaderMap, mut body: &[u8]) -> Payload {
    let content_type = headers.get("content-type").and_then(|value| value.to_str().ok());
    let Some((_, boundary)) = content_type.and_then(|value| value.split_once("boundary=")) else {
        return Payload {
            data: serde_json::from_slice(body).unwrap_or_default(),
            files: Vec::new(),
        };
    };
    let mut payload = Payload::default();
    while let Some((part, remainder)) = split_once(body, format!("\r\n--{boundary}").as_bytes()) {
        let (part_headers, content) = split_once(part, b"\r\n\r\n").unwrap();
        let part_headers = String::from_utf8_lossy(part_headers);
        match part_headers.split('"').nth(1).unwrap() {
            "payload_json" => payload.data = serde_json::from_slice(content).unwrap(),
            name => {
                payload.files.push(UploadedFile { field_name: name.into(), bytes: content.into() })
            }
        }
        body = remainder;
    }
    payload
}

/// Returns the response of Cloudflare to a banned IP address.
fn build_ban_response(remaining: Duration) -> Response {
    let headers = [("retry-after", remaining.as_secs_f64().ceil().to_string())];
    (StatusCode::TOO_MANY_REQUESTS, headers, "<html>Error 1015</html>").into_response()
}

fn build_error_response((status, code): ApiError) -> Response {
    let mut body = json!({"code": code, "message": "refused", "retry_after": 0.2, "global": false});
    if status == 400 {
        body["errors"] = json!({"components": {"_errors": [{"code": "THE_REAL_CAUSE"}]}});
    }
    (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response()
}

impl State {
    /// Returns the fault for a request, and consumes it unless it is persistent.
    fn take_fault(&mut self, request_line: &str, body: &[u8]) -> Option<Fault> {
        if let Some(index) = self.faults.iter().position(|(text, _)| request_line.contains(text)) {
            return Some(self.faults.remove(index).1);
        }
        let is_match =
            |text: &str| request_line.contains(text) || split_once(body, text.as_bytes()).is_some();
        self.persistent_faults.iter().find(|(text, _)| is_match(text)).map(|&(_, fault)| fault)
    }

    /// Returns the response to every request during an outage or a ban.
    fn check_availability(&mut self) -> Option<Response> {
        if self.is_down {
            return Some(StatusCode::SERVICE_UNAVAILABLE.into_response());
        }
        let remaining = self.banned_until?.checked_duration_since(Instant::now())?;
        self.banned_request_count += 1;
        Some(build_ban_response(remaining))
    }

    /// Returns the `X-RateLimit-Remaining` of a request for `path`.
    fn count_remaining_requests(&self, path: &[&str], is_read: bool) -> u32 {
        let channel_id = if let ["channels", id, ..] = path { id.parse().ok() } else { None };
        let used_count = channel_id
            .and_then(|id| self.rate_limit_windows.get(&get_channel_bucket(id, is_read)))
            .map_or(1, |window| window.1);
        CHANNEL_RATE_LIMIT.saturating_sub(used_count)
    }
}

pub async fn handle_request(
    extract::State(discord): extract::State<MockDiscord>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let request_line = format!("{method} {}", uri.path());
    let path: Vec<_> = uri.path().trim_start_matches("/api/v10/").split('/').collect();
    let (fault, latency) = {
        let mut state = discord.lock_state();
        state.peers.insert(peer);
        state.request_count += usize::from(!matches!(path[..], ["gateway"] | ["users", "@me"]));
        if let Some(response) = state.check_availability() {
            return response;
        }
        (state.take_fault(&request_line, &body), state.latency)
    };
    if let Some(Fault::Late(delay)) = fault {
        sleep(delay).await;
    }
    let is_authorized = matches!(path[..], ["gateway"] | ["interactions" | "webhooks", ..])
        || headers.get("authorization").is_some_and(|value| *value == format!("Bot {TOKEN}"));
    let (result, remaining_count) = {
        let mut state = discord.lock_state();
        let result = match fault {
            Some(Fault::Status(400)) => Err(INVALID_FORM_BODY),
            Some(Fault::Status(status)) => Err((status, 0)),
            Some(Fault::GlobalLimit(wait)) => {
                state.limited_until = Some(Instant::now() + wait);
                let body = json!({"message": "limited", "retry_after": wait.as_secs_f64(), "global": true});
                return (StatusCode::TOO_MANY_REQUESTS, body.to_string()).into_response();
            }
            Some(Fault::Ban(duration)) => {
                state.banned_until = Some(Instant::now() + duration);
                return build_ban_response(duration);
            }
            Some(Fault::LoseUpdate) => state.acknowledge_without_update(path[2]).and(Err((500, 0))),
            _ if !is_authorized => Err((401, 0)),
            _ => state.route_request(method.as_str(), &path, parse_payload(&headers, &body)),
        };
        (result, state.count_remaining_requests(&path, method == Method::GET))
    };
    if let Some(Fault::Slow(delay)) = fault {
        sleep(delay).await;
    }
    if let Some(Fault::Held) = fault {
        let release_signal = discord.lock_state().release_signal.clone();
        release_signal.notified().await;
    }
    if !latency.is_zero() {
        sleep(latency).await;
    }
    let response_headers = [
        ("x-ratelimit-remaining", remaining_count.to_string()),
        ("x-ratelimit-reset-after", "1.0".into()),
    ];
    let omits_body = request_line.ends_with("/callback")
        && !uri.query().is_some_and(|query| query.contains("with_response=true"));
    match result {
        _ if matches!(fault, Some(Fault::LoseReply)) => StatusCode::BAD_GATEWAY.into_response(),
        Ok(body) if omits_body || body.is_null() => {
            (StatusCode::NO_CONTENT, response_headers).into_response()
        }
        Ok(body) => (response_headers, JSON_TYPE, body.to_string()).into_response(),
        Err(error) => (response_headers, JSON_TYPE, build_error_response(error)).into_response(),
    }
}
