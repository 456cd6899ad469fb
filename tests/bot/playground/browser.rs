//! Drives headless Chromium over the DevTools protocol, with real mouse and keyboard events.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio_tungstenite::WebSocketStream;

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The viewport of a typical phone, in CSS pixels.
pub const VIEWPORT_WIDTH: u32 = 390;
const VIEWPORT_HEIGHT: u32 = 760;

const CHROMIUM_FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
];

pub struct Browser {
    socket: WebSocketStream<TcpStream>,
    session_id: Option<String>,
    last_request_id: u64,
    /// Uncaught exceptions, and errors that the browser logged, such as CSP violations.
    errors: Vec<Value>,
    process: Child,
    profile_directory: TempDir,
}

/// Returns the program in `DNIM_CHROMIUM`, or else the first Chromium on `PATH`.
fn find_chromium() -> PathBuf {
    let search_path = || {
        let names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
        let directories: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
        let mut paths = names.iter().flat_map(|name| directories.iter().map(move |d| d.join(name)));
        paths.find(|path| path.is_file())
    };
    let path = std::env::var_os("DNIM_CHROMIUM").map(PathBuf::from).or_else(search_path);
    path.expect("Chromium is not on PATH; install it, or set DNIM_CHROMIUM to its path")
}

/// Returns whether this process runs as root, given a `directory` that it created.
fn is_root(directory: &Path) -> bool {
    let metadata = directory.metadata();
    cfg_select! {
        unix => metadata.is_ok_and(|m| std::os::unix::fs::MetadataExt::uid(&m) == 0),
        _ => metadata.is_ok_and(|_| false),
    }
}

/// Calls `poll` until it returns a value. Returns `None` after [`TIMEOUT`].
async fn poll_until<T>(mut poll: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        if let Some(value) = poll().await {
            return Some(value);
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    None
}

/// Returns a script for the last visible element that matches `selector` and contains `text`.
fn format_query(selector: &str, text: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].findLast(e => e.checkVisibility() && e.innerText.includes({}))",
        json!(selector),
        json!(text)
    )
}

impl Browser {
    /// Starts Chromium with a new profile, and opens `url`.
    pub async fn open(url: &str) -> Self {
        let profile_directory = tempfile::tempdir().unwrap();
        let (profile_path, program) = (profile_directory.path(), find_chromium());
        let process = Command::new(&program)
            .args(CHROMIUM_FLAGS)
            // Chromium does not start as root with its sandbox.
            .args(is_root(profile_path).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile_path.display()))
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {}: {error}", program.display()));
        let read_endpoint = async || {
            let text = std::fs::read_to_string(profile_path.join("DevToolsActivePort")).ok()?;
            let (port, path) = text.split_once('\n')?;
            Some((format!("127.0.0.1:{}", port.trim()), path.trim().to_owned()))
        };
        let (address, path) = poll_until(read_endpoint).await.expect("Chromium did not start");
        let stream = TcpStream::connect(&address).await.unwrap();
        let (socket, _) =
            tokio_tungstenite::client_async(format!("ws://{address}{path}"), stream).await.unwrap();
        let downloads =
            json!({"behavior": "allow", "downloadPath": profile_path.join("downloads")});
        let (session_id, errors) = (None, Vec::new());
        let mut browser =
            Self { socket, session_id, last_request_id: 0, errors, process, profile_directory };

        browser.call_method("Browser.setDownloadBehavior", downloads).await;
        let target =
            browser.call_method("Target.createTarget", json!({"url": "about:blank"})).await;
        let attachment = json!({"targetId": target["targetId"], "flatten": true});
        let session = browser.call_method("Target.attachToTarget", attachment).await;
        browser.session_id = session["sessionId"].as_str().map(Into::into);
        let viewport = json!({
            "width": VIEWPORT_WIDTH, "height": VIEWPORT_HEIGHT, "deviceScaleFactor": 1, "mobile": true,
        });
        for (method, parameters) in [
            ("Runtime.enable", json!({})),
            ("Log.enable", json!({})),
            ("Emulation.setDeviceMetricsOverride", viewport),
            ("Emulation.setFocusEmulationEnabled", json!({"enabled": true})),
            ("Page.navigate", json!({"url": url})),
        ] {
            browser.call_method(method, parameters).await;
        }
        browser
    }

    /// Closes the browser. Panics if the page had an error.
    pub async fn close(mut self) {
        assert!(self.errors.is_empty(), "{:#?}", self.errors);
        let request = json!({"id": 0, "method": "Browser.close"});
        self.socket.send(request.to_string().into()).await.unwrap();
        self.process.wait().await.unwrap();
    }

    async fn call_method(&mut self, method: &str, parameters: Value) -> Value {
        self.last_request_id += 1;
        let mut request =
            json!({"id": self.last_request_id, "method": method, "params": parameters});
        if let Some(session_id) = &self.session_id {
            request["sessionId"] = json!(session_id);
        }
        self.socket.send(request.to_string().into()).await.unwrap();
        loop {
            let frame = tokio::time::timeout(TIMEOUT, self.socket.next()).await.expect(method);
            let mut message: Value =
                serde_json::from_slice(&frame.unwrap().unwrap().into_data()).unwrap();
            if message["id"] == self.last_request_id {
                assert!(message["error"].is_null(), "{request} failed: {message}");
                return message["result"].take();
            }
            let is_exception = message["method"] == "Runtime.exceptionThrown";
            if is_exception || message["params"]["entry"]["level"] == "error" {
                self.errors.push(message);
            }
        }
    }

    /// Returns the value of the JavaScript `expression`, or null if it throws.
    pub async fn evaluate_script(&mut self, expression: &str) -> Value {
        let parameters =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        self.call_method("Runtime.evaluate", parameters).await["result"]["value"].take()
    }

    /// Waits until the JavaScript `condition` is truthy.
    pub async fn wait_until(&mut self, condition: &str) {
        let script = format!("Boolean({condition})");
        if poll_until(async || (self.evaluate_script(&script).await == true).then_some(()))
            .await
            .is_none()
        {
            let text = self.evaluate_script("document.body.innerText").await;
            panic!(
                "timed out on {condition}\n{}\n{:#?}",
                text.as_str().unwrap_or_default(),
                self.errors
            );
        }
    }

    /// Waits for a visible element that matches `selector` and contains `text`.
    pub async fn wait_for_element(&mut self, selector: &str, text: &str) {
        self.wait_until(&format_query(selector, text)).await;
    }

    pub async fn has_element(&mut self, selector: &str, text: &str) -> bool {
        self.evaluate_script(&format!("Boolean({})", format_query(selector, text))).await == true
    }

    /// Waits for the last element that matches `selector` and contains `text`, and clicks its centre.
    pub async fn click_element(&mut self, selector: &str, text: &str) {
        self.wait_for_element(selector, text).await;
        let script = format!(
            "(e => (e.scrollIntoView({{block: 'center'}}), e.getClientRects()[0].toJSON()))({})",
            format_query(selector, text)
        );
        let bounds = self.evaluate_script(&script).await;
        let [x, y] = [("x", "width"), ("y", "height")].map(|(start, size)| {
            bounds[start].as_f64().unwrap() + bounds[size].as_f64().unwrap() / 2.0
        });
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call_method("Input.dispatchMouseEvent", event).await;
        }
    }

    /// Inserts `text` into the focused input.
    pub async fn type_text(&mut self, text: &str) {
        self.call_method("Input.insertText", json!({"text": text})).await;
    }

    pub async fn press_key(&mut self, key: Key) {
        let (name, code) = (format!("{key:?}"), key as u8);
        let text = if matches!(key, Key::Enter) { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": name, "windowsVirtualKeyCode": code, "text": text});
            self.call_method("Input.dispatchKeyEvent", event).await;
        }
    }

    /// Waits until the file `name` has been downloaded, and returns its content.
    pub async fn read_download(&self, name: &str) -> String {
        let path = self.profile_directory.path().join("downloads").join(name);
        let read_file =
            async || std::fs::read_to_string(&path).ok().filter(|text| !text.is_empty());
        poll_until(read_file).await.expect(name)
    }

    /// Writes `playground/{name}.png` in `CARGO_TARGET_TMPDIR`, for visual review.
    pub async fn save_screenshot(&mut self, name: &str) {
        let screenshot = self.call_method("Page.captureScreenshot", json!({})).await;
        // The page decodes the Base64, so that the tests need no crate for it.
        let script = format!("Array.from(atob({}), c => c.charCodeAt(0))", screenshot["data"]);
        let bytes: Vec<u8> = serde_json::from_value(self.evaluate_script(&script).await).unwrap();
        let output_directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("playground");
        std::fs::create_dir_all(&output_directory).unwrap();
        std::fs::write(output_directory.join(format!("{name}.png")), bytes).unwrap();
    }
}

/// Each variant is named as in `KeyboardEvent.key`, and its value is its virtual key code.
#[derive(Debug, Clone, Copy)]
pub enum Key {
    Tab = 9,
    Enter = 13,
    Escape = 27,
    ArrowDown = 40,
}
