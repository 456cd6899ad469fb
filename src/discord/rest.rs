//! The HTTP client for Discord's REST API. `routes` defines the requests.
//!
//! serenity's client is not used. With its rate limiter on, it ignores `DISCORD_API_URL`, retries
//! without a deadline and leaks a bucket for every interaction. With the limiter off, it discards
//! the rate limit headers.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep, timeout};

use super::encoder::Encoder;
use super::{ApplicationId, CommandLink, FatalError, File, RestError};
use crate::config::Config;

/// How long Discord waits for the response to an interaction.
pub const INTERACTION_TIMEOUT: Duration = Duration::from_secs(3);

const DEFAULT_API_URL: &str = "https://discord.com";
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

/// Enough for 1,000 responses a second that take 250 ms each.
const MAX_IDLE_CONNECTIONS: usize = 256;

const MAX_ATTEMPTS: u32 = 3;

/// Multiplied by the number of failed attempts.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// The delay after a 429 that states none, and the longest stated delay that is obeyed.
const DEFAULT_RETRY_AFTER: Duration = Duration::from_secs(1);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);

/// Not `Debug`, because `path` may contain an interaction token.
pub(super) struct Request<'a> {
    pub method: Method,
    /// Relative to `/api/v10/`, with any query string.
    pub path: String,
    pub json: Option<String>,
    pub files: &'a [File],
    /// Whether executing the request twice is harmless.
    pub is_repeatable: bool,
    /// Requests that use an interaction token are exempt from the global rate limit.
    pub is_globally_limited: bool,
}

impl<'a> Request<'a> {
    pub fn new(method: Method, path: impl Into<String>) -> Self {
        Self {
            method,
            path: path.into(),
            json: None,
            files: &[],
            is_repeatable: true,
            is_globally_limited: true,
        }
    }

    /// Creates a request whose `path` contains an interaction token.
    pub fn for_interaction(method: Method, path: String) -> Self {
        Self { is_globally_limited: false, ..Self::new(method, path) }
    }

    pub fn with_body(self, json: String, files: &'a [File]) -> Self {
        Self { json: Some(json), files, ..self }
    }
}

/// The response to a request that succeeded.
pub struct RestResponse {
    body: Vec<u8>,
    /// The time until the route's rate limit resets if it is exhausted, and otherwise zero.
    pub(super) cooldown: Duration,
}

impl RestResponse {
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, RestError> {
        serde_json::from_slice(&self.body)
            .map_err(|error| RestError::Unreachable(error.to_string()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiErrorBody {
    code: u32,
    message: String,
    retry_after: Option<f64>,
    global: bool,
    /// The invalid fields of the request, in an arbitrary tree.
    errors: Option<serde_json::Value>,
}

#[derive(Default)]
struct ApiState {
    /// When the latest successful request was sent. Its response may have been slow to arrive.
    last_success: Option<Instant>,
    /// The end of a global rate limit or a Cloudflare ban.
    global_retry_at: Option<Instant>,
    /// The end of a rate limit on the health probe's route.
    probe_retry_at: Option<Instant>,
}

pub struct RestClient {
    client: reqwest::Client,
    authorization: HeaderValue,
    base_url: String,
    command_links: OnceLock<Vec<CommandLink>>,
    pub(super) application_id: OnceCell<ApplicationId>,
    state: Mutex<ApiState>,
}

impl RestClient {
    pub fn new(config: &Config) -> Result<Self, FatalError> {
        let client = reqwest::Client::builder()
            .use_rustls_tls()
            .user_agent(serenity::constants::USER_AGENT)
            .timeout(REQUEST_TIMEOUT)
            .pool_max_idle_per_host(MAX_IDLE_CONNECTIONS)
            .build()
            .map_err(|error| FatalError::Setup(error.to_string()))?;
        let api_url = config.api_url.as_deref().unwrap_or(DEFAULT_API_URL);
        let base_url = format!("{}/api/v10/", api_url.trim_end_matches('/'));
        Url::parse(&base_url)
            .map_err(|error| FatalError::Setup(format!("invalid DISCORD_API_URL: {error}")))?;
        let mut authorization =
            HeaderValue::try_from(format!("Bot {}", config.token)).or(Err(FatalError::Token))?;
        authorization.set_sensitive(true);
        Ok(Self {
            client,
            authorization,
            base_url,
            command_links: OnceLock::new(),
            application_id: OnceCell::new(),
            state: Mutex::default(),
        })
    }

    /// Applies `links` to the text of every later message.
    pub fn set_command_links(&self, links: Vec<CommandLink>) {
        let _ = self.command_links.set(links);
    }

    pub(super) fn get_encoder(&self) -> Encoder<'_> {
        Encoder { links: self.command_links.get().map_or(&[], Vec::as_slice) }
    }

    fn lock_state(&self) -> MutexGuard<'_, ApiState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks that a request sent after `since` has succeeded, and sends a probe if none has.
    ///
    /// The probe is authenticated and belongs to no channel, so neither a cache nor one failing
    /// channel can decide the result. It also keeps a connection open during idle periods.
    pub async fn check_health(&self, since: Instant) -> Result<(), RestError> {
        let has_succeeded = || self.lock_state().last_success > Some(since);
        if has_succeeded() {
            return Ok(());
        }
        self.send_probe().await.or_else(|error| if has_succeeded() { Ok(()) } else { Err(error) })
    }

    async fn send_probe(&self) -> Result<(), RestError> {
        check_retry_time(self.lock_state().probe_retry_at, false)?;
        let probe = Request::new(Method::GET, "users/@me");
        let result =
            timeout(INTERACTION_TIMEOUT, self.send_request_once(&probe)).await.map_err(|_| {
                RestError::Unreachable(format!("timed out after {INTERACTION_TIMEOUT:?}"))
            })?;
        if let Err(RestError::RateLimited { wait, .. }) = result {
            self.lock_state().probe_retry_at = Some(Instant::now() + wait);
        }
        result.map(drop)
    }

    fn build_request(&self, request: &Request<'_>) -> Result<RequestBuilder, RestError> {
        let url = [self.base_url.as_str(), &request.path].concat();
        let builder = self.client.request(request.method.clone(), url);
        let builder = builder.header(AUTHORIZATION, self.authorization.clone());
        let Some(json) = request.json.clone() else { return Ok(builder) };
        if request.files.is_empty() {
            return Ok(builder.header(CONTENT_TYPE, "application/json").body(json));
        }
        let mut form = Form::new().text("payload_json", json);
        for (index, file) in request.files.iter().enumerate() {
            let media_type = if file.is_image() { "image/png" } else { "application/octet-stream" };
            let part = Part::bytes(file.bytes.clone()).file_name(file.name.clone());
            form = form.part(format!("files[{index}]"), part.mime_str(media_type)?);
        }
        Ok(builder.multipart(form))
    }

    /// Sends `request`, unless a global rate limit that applies to it is known to be in force.
    pub(super) async fn send_request_once(
        &self,
        request: &Request<'_>,
    ) -> Result<RestResponse, RestError> {
        if request.is_globally_limited {
            check_retry_time(self.lock_state().global_retry_at, true)?;
        }
        let sent_at = Instant::now();
        let response = self.build_request(request)?.send().await?;
        let parse_header = |name| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
        let is_exhausted = parse_header("x-ratelimit-remaining") == Some(0.0);
        let reset_after = parse_header("x-ratelimit-reset-after").filter(|_| is_exhausted);
        let cooldown = reset_after.and_then(to_retry_delay).unwrap_or_default();
        let (status, retry_after) = (response.status(), parse_header("retry-after"));
        let body = Vec::from(response.bytes().await?);
        if status.is_success() {
            let last_success = &mut self.lock_state().last_success;
            *last_success = Some(sent_at).max(*last_success);
            return Ok(RestResponse { body, cooldown });
        }
        // The body of a Cloudflare ban is HTML, and the ban covers every route.
        let body = serde_json::from_slice(&body)
            .unwrap_or_else(|_| ApiErrorBody { global: true, ..ApiErrorBody::default() });
        if status != StatusCode::TOO_MANY_REQUESTS {
            // A failed request counts against its route's rate limit too.
            if request.is_globally_limited {
                sleep(cooldown).await;
            }
            let details = body.errors.map(|errors| format!(" {errors}")).unwrap_or_default();
            let message = body.message + &details;
            return Err(RestError::Status { status, code: body.code, message });
        }
        let wait = body.retry_after.or(retry_after).and_then(to_retry_delay);
        let wait = wait.unwrap_or(DEFAULT_RETRY_AFTER);
        if body.global {
            let retry_at = &mut self.lock_state().global_retry_at;
            *retry_at = Some(Instant::now() + wait).max(*retry_at);
        }
        Err(RestError::RateLimited { wait, global: body.global })
    }

    /// Sends `request`, and retries transient errors while a retry can start before `deadline`.
    pub(super) async fn send_with_deadline(
        &self,
        request: &Request<'_>,
        deadline: Instant,
    ) -> Result<RestResponse, RestError> {
        let mut attempt_count = 1;
        loop {
            let error = match self.send_request_once(request).await {
                Err(error) if error.is_transient() && attempt_count < MAX_ATTEMPTS => error,
                result => return result,
            };
            let delay = match error {
                RestError::RateLimited { wait, .. } => wait,
                _ if error.may_have_arrived() && !request.is_repeatable => return Err(error),
                _ => RETRY_DELAY * attempt_count,
            };
            if Instant::now() + delay > deadline {
                return Err(error);
            }
            sleep(delay).await;
            attempt_count += 1;
        }
    }

    pub(super) async fn send_with_retry(
        &self,
        request: &Request<'_>,
    ) -> Result<RestResponse, RestError> {
        self.send_with_deadline(request, Instant::now() + REQUEST_TIMEOUT).await
    }
}

fn to_retry_delay(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.min(MAX_RETRY_AFTER.as_secs_f64())).ok()
}

/// Returns a rate limit error if `retry_at` is in the future.
fn check_retry_time(retry_at: Option<Instant>, global: bool) -> Result<(), RestError> {
    let wait = retry_at.and_then(|retry_at| retry_at.checked_duration_since(Instant::now()));
    wait.map_or(Ok(()), |wait| Err(RestError::RateLimited { wait, global }))
}
