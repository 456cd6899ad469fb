//! Writes messages as a static page of phone-width columns, for visual review.

pub mod renderer;

use std::fmt::Write;
use std::path::Path;

use self::renderer::{Renderer, STYLESHEET, TIMESTAMP_SCRIPT};
use crate::discord::{CHANNEL, Message};

const LAYOUT_STYLESHEET: &str = "body { background: #1e1f22; columns: 390px; column-gap: 8px }
.message { width: 390px; margin-bottom: 8px; background: #313338; break-inside: avoid }";

pub struct Gallery<'a> {
    pub is_japanese: bool,
    /// The Unix time to which timestamps are relative.
    pub now: i64,
    /// User ids, with their display names.
    pub user_names: &'a [(u64, String)],
}

impl Gallery<'_> {
    /// Writes `messages` to `gallery/{name}.html` in `CARGO_TARGET_TMPDIR`, with their attachments.
    pub fn write_page(&self, name: &str, messages: &[Message]) {
        let output_directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery");
        std::fs::create_dir_all(&output_directory).unwrap();
        let language = if self.is_japanese { "ja" } else { "en" };
        let mut page = format!(
            "<!doctype html><html lang={language}><meta charset=utf-8>\
             <style>{STYLESHEET}{LAYOUT_STYLESHEET}</style><script type=module>{TIMESTAMP_SCRIPT}\
             updateTimestamps(document, {})</script>",
            self.now
        );
        let renderer = Renderer { users: self.user_names, channels: &[(CHANNEL, "club".into())] };
        for (index, message) in messages.iter().enumerate() {
            let get_file_name = |file_index: usize| format!("{name}-{index}-{file_index}");
            for (file_index, bytes) in message.files.iter().enumerate() {
                std::fs::write(output_directory.join(get_file_name(file_index)), bytes).unwrap();
            }
            // One message can appear in several states, and element ids must be unique.
            let message = Message { id: index as u64, ..message.clone() };
            let body = renderer.render_message(&message, &get_file_name);
            let visibility = if message.private { "Only you can see this" } else { "" };
            writeln!(
                page,
                "<article class=message><header>Nim <small>{visibility}</small></header>\
                 {body}</article>"
            )
            .unwrap();
        }
        std::fs::write(output_directory.join(format!("{name}.html")), page).unwrap();
    }
}
