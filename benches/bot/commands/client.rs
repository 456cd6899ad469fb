//! A member who records the latency of each interaction.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::discord::{Member, Message, Reply};

/// Texts that mark a response as a failure, which must not be timed as a success.
const FAILURE_TEXTS: [&str; 5] =
    ["Sorry", "out of date", "too busy", "Try again", "asked for a lot"];

pub struct Timing {
    pub label: String,
    pub latencies: Vec<Duration>,
    pub last_response: String,
}

pub type Timings = Rc<RefCell<Vec<Timing>>>;

#[derive(Clone)]
pub struct TimedClient {
    /// Interactions that are sent through this field are not timed.
    pub untimed: Member,
    /// The prefix of each label.
    section: String,
    timings: Timings,
}

impl TimedClient {
    pub fn new(member: Member, timings: Timings) -> Self {
        Self { untimed: member, section: String::new(), timings }
    }

    pub fn in_section(&self, section: &str) -> Self {
        Self { section: section.into(), ..self.clone() }
    }

    pub fn clone_with(&self, change: impl FnOnce(&mut Member)) -> Self {
        Self { untimed: self.untimed.clone_with(change), ..self.clone() }
    }

    /// Records the latency of `request` under `name`. After a deferral, that is the time until the
    /// final message, to within the mock's polling interval.
    async fn time_request(&self, name: &str, request: impl Future<Output = Reply>) -> Message {
        let (label, start) = (format!("{}: {name}", self.section), Instant::now());
        let Reply { kind, latency, message, .. } = request.await;
        let latency = if matches!(kind, 5 | 6) { start.elapsed() } else { latency };
        assert!(
            !FAILURE_TEXTS.iter().any(|text| message.contains_text(text)),
            "{label}: {message}"
        );
        let (mut timings, last_response) = (self.timings.borrow_mut(), message.content.clone());
        match timings.iter_mut().find(|timing| timing.label == label) {
            Some(timing) => {
                timing.latencies.push(latency);
                timing.last_response = last_response;
            }
            None => timings.push(Timing { label, latencies: vec![latency], last_response }),
        }
        message
    }

    pub async fn run_command(&self, path: &str, options: Value) -> Message {
        self.time_request(&format!("/{path}"), self.untimed.invoke_command(path, options)).await
    }

    pub async fn request_autocomplete(&self, path: &str, option: &str) {
        let request = self.untimed.request_autocomplete(path, option, "");
        self.time_request(&format!("autocomplete {option}"), request).await;
    }

    pub async fn press_button(&self, message: &Message, label: &str) -> Message {
        self.time_request(label, self.untimed.press_button_for_reply(message, label)).await
    }

    /// Presses a button with `custom_id`, which `message` need not have, and records it as `name`.
    pub async fn press_custom_id(&self, name: &str, message: &Message, custom_id: &str) -> Message {
        self.time_request(name, self.untimed.send_component(message, custom_id, None)).await
    }

    /// Picks the first option of `menu` in `message`, and records it as `name`.
    async fn pick_first_option(&self, name: &str, message: &Message, menu: &Value) -> Message {
        let (custom_id, value) = (menu["custom_id"].as_str(), menu["options"][0]["value"].as_str());
        let request = self.untimed.send_component(message, custom_id.unwrap(), value);
        let result = self.time_request(name, request).await;
        let is_unchanged =
            result.content == message.content && result.components == message.components;
        assert!(!is_unchanged, "{}: {name} was rejected in\n{message}", self.section);
        result
    }

    /// Opens the first page of moves on `board`, whose last menu must list pages.
    pub async fn open_first_page(&self, board: &Message) -> Message {
        let menu = board.list_controls().into_iter().rfind(|control| control["options"].is_array());
        let menu = menu.unwrap_or_else(|| panic!("no menu in\n{board}"));
        self.pick_first_option("a page of moves", board, &menu).await
    }

    /// Picks the first move on `board`. If it lists only pages, opens the first page before that.
    pub async fn pick_first_move(&self, board: &Message) -> Message {
        let board = match find_move_menu(board) {
            Some(_) => board,
            None => &self.open_first_page(board).await,
        };
        let menu = find_move_menu(board).unwrap_or_else(|| panic!("no moves in\n{board}"));
        self.pick_first_option("a move", board, &menu).await
    }
}

/// Returns the first menu of moves. Each of its labels has an arrow, and the move's result.
fn find_move_menu(board: &Message) -> Option<Value> {
    let has_moves =
        |menu: &Value| menu["options"][0]["label"].as_str().is_some_and(|l| l.contains('→'));
    board.list_controls().into_iter().find(has_moves)
}
