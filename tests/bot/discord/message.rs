//! A message as a Discord client stores it.

use serde_json::Value;

use super::check::{as_slice, flatten_components};

#[derive(Debug, Clone, Default)]
pub struct Message {
    pub id: u64,
    pub channel: u64,
    /// The text of its `content` and its text displays.
    pub content: String,
    /// Serialized, which saves memory in load tests.
    pub components: String,
    /// Whether it has the `IS_COMPONENTS_V2` flag, which cannot be removed.
    pub layout: bool,
    pub private: bool,
    /// The user whose interaction created it, as a response or a follow-up.
    pub user_id: Option<u64>,
    /// The users who were notified when it was posted.
    pub pings: Vec<u64>,
    /// The users whose mentions are highlighted now.
    pub mentions: Vec<u64>,
    pub files: Vec<Vec<u8>>,
}

impl Message {
    pub fn contains_text(&self, text: &str) -> bool {
        self.content.contains(text)
    }

    pub fn parse_components(&self) -> Value {
        serde_json::from_str(&self.components).unwrap_or_default()
    }

    pub fn list_rows(&self) -> Vec<Vec<Value>> {
        let tree = self.parse_components();
        let rows = flatten_components(&tree).into_iter().filter(|component| component["type"] == 1);
        rows.map(|row| as_slice(&row["components"]).to_vec()).collect()
    }

    pub fn list_controls(&self) -> Vec<Value> {
        self.list_rows().into_iter().flatten().collect()
    }

    /// Returns the `custom_id` of the first button or menu.
    pub fn get_first_custom_id(&self) -> String {
        self.list_controls()[0]["custom_id"].as_str().unwrap().to_owned()
    }

    /// Returns the first position in the text.
    pub fn parse_position(&self) -> Vec<u64> {
        let heaps = self.content.split("`(").nth(1).and_then(|rest| rest.split(")`").next());
        let heaps = heaps.unwrap_or_else(|| panic!("no position in: {}", self.content));
        heaps.split(", ").map(|size| size.parse().unwrap()).collect()
    }

    /// Returns the id of the user whose turn it is.
    pub fn parse_mover(&self) -> Option<u64> {
        self.content.split("▶ <@").nth(1)?.split('>').next()?.parse().ok()
    }

    /// Returns the time of the last relative timestamp.
    pub fn parse_deadline(&self) -> Option<i64> {
        self.content.rsplit_once(":R>")?.0.rsplit_once("<t:")?.1.parse().ok()
    }

    /// Returns the match id in the heading.
    pub fn parse_match_id(&self) -> u64 {
        let suffix = self.content.split(" · #").nth(1).unwrap();
        suffix.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    }
}

/// Writes the text, then a line for each action row.
impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let format_control = |control: &Value| match control["options"].as_array() {
            Some(options) => format!(
                "[{} ▾ {}, … {} in all]",
                text(&control["placeholder"]),
                text(&options[0]["label"]),
                options.len()
            ),
            None if control["disabled"] == true => format!("({})", text(&control["label"])),
            None => format!("[{}]", text(&control["label"])),
        };
        let accent =
            self.parse_components()[0]["accent_color"].as_u64().map(|rgb| format!(" #{rgb:06x}"));
        let visibility = if self.private { "private" } else { "public" };
        writeln!(f, "───── {visibility}{}", accent.unwrap_or_default())?;
        writeln!(f, "{}", self.content)?;
        self.files.iter().try_for_each(|_| writeln!(f, "📎"))?;
        self.list_rows().iter().try_for_each(|row| {
            writeln!(f, "{}", row.iter().map(format_control).collect::<Vec<_>>().join(" "))
        })
    }
}
