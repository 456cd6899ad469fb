//! Validates payloads against Discord's limits, with `twilight-validate` where it has a check.

use std::collections::HashSet;

use serde_json::{Value, json};
use twilight_model::application::command::Command;
use twilight_model::channel::message::Component;

use super::Message;
use super::rest::Payload;

/// The project's limit on the UTF-8 bytes of a message's strings.
const MAX_STRING_BYTES: usize = 8000;

/// The size at which Discord is reported to answer 500, and what each text display adds to it.
const SERVER_ERROR_BYTES: usize = 10_170;
const TEXT_DISPLAY_OVERHEAD: usize = 12;

/// The error describes the violation.
pub type Validation = Result<(), String>;

fn require(condition: bool, violation: &str) -> Validation {
    if condition { Ok(()) } else { Err(violation.into()) }
}

pub fn as_slice(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn count_chars(value: &Value) -> usize {
    value.as_str().unwrap_or_default().chars().count()
}

fn are_distinct<'a>(mut values: impl Iterator<Item = &'a Value>) -> bool {
    let mut seen = HashSet::new();
    values.all(|value| seen.insert(value.to_string()))
}

/// Returns every component in the tree, in preorder.
pub fn flatten_components(components: &Value) -> Vec<&Value> {
    as_slice(components)
        .iter()
        .flat_map(|parent| [vec![parent], flatten_components(&parent["components"])].concat())
        .collect()
}

fn list_non_text_components(component: &Component) -> Vec<&Component> {
    match component {
        Component::Container(container) => {
            container.components.iter().flat_map(list_non_text_components).collect()
        }
        Component::TextDisplay(_) => Vec::new(),
        other => vec![other],
    }
}

fn validate_components(tree: &Value, layout: bool) -> Validation {
    let parsed: Vec<Component> =
        serde_json::from_value(json!(as_slice(tree))).map_err(|e| e.to_string())?;
    // twilight limits a text display to 2,000 bytes, but Discord's OpenAPI file allows 4,000 characters.
    for part in parsed.iter().flat_map(list_non_text_components) {
        twilight_validate::message::components(std::slice::from_ref(part), layout)
            .map_err(|error| format!("{error:?}"))?;
    }
    let all = flatten_components(tree);
    let of_type = |kind: u8| all.iter().filter(move |component| component["type"] == kind);
    require(
        if layout { all.len() <= 40 } else { as_slice(tree).len() <= 5 },
        "too many components",
    )?;
    require(
        of_type(10).map(|text| count_chars(&text["content"])).sum::<usize>() <= 4000,
        "too much text",
    )?;
    require(of_type(10).all(|text| count_chars(&text["content"]) > 0), "an empty text display")?;
    require(
        of_type(17).all(|container| !as_slice(&container["components"]).is_empty()),
        "an empty container",
    )?;
    require(
        are_distinct(all.iter().filter_map(|control| control.get("custom_id"))),
        "a repeated custom_id",
    )?;
    for row in of_type(1).map(|row| as_slice(&row["components"])) {
        require(
            row.len() == 1 || row.iter().all(|control| control["type"] == 2),
            "a menu shares its row",
        )?;
        require((1..=5).contains(&row.len()), "an empty or overfull row")?;
    }
    for options in of_type(3).map(|menu| as_slice(&menu["options"])) {
        require(!options.is_empty(), "an empty menu")?;
        require(are_distinct(options.iter().map(|option| &option["value"])), "a repeated value")?;
    }
    Ok(())
}

fn count_string_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(count_string_bytes).sum(),
        Value::Object(fields) => fields.values().map(count_string_bytes).sum(),
        _ => 0,
    }
}

/// Returns whether Discord would answer 500 to the message `data`. The cost of a menu is not known,
/// so its strings count like text.
pub fn exceeds_server_limit(data: &Value) -> bool {
    let components = flatten_components(&data["components"]);
    let display_count = components.iter().filter(|component| component["type"] == 10).count();
    let size = count_string_bytes(&data["components"]) + display_count * TEXT_DISPLAY_OVERHEAD;
    has_layout(data) && size > SERVER_ERROR_BYTES
}

pub fn has_layout(data: &Value) -> bool {
    data["flags"].as_u64().is_some_and(|flags| flags & 1 << 15 != 0)
}

/// `before` is the message that the payload edits, or an empty one.
pub fn validate_message(Payload { data, files }: &Payload, before: &Message) -> Validation {
    let (layout, attachments) = (has_layout(data), as_slice(&data["attachments"]));
    require(layout || !before.layout, "the layout flag cannot be removed")?;
    if layout {
        let is_cleared =
            data.get("content").map_or(before.layout || before.content.is_empty(), Value::is_null);
        require(is_cleared, "content beside layout components")?;
        require(!as_slice(&data["components"]).is_empty(), "an empty message")?;
        let is_displayed = |file: &Value| {
            let url = format!("attachment://{}", file["filename"].as_str().unwrap_or_default());
            data["components"].to_string().contains(&url)
        };
        require(attachments.iter().all(is_displayed), "an attachment that no component shows")?;
    } else {
        require(count_chars(&data["content"]) <= 2000, "content is too long")?;
        require(count_chars(&data["content"]) + files.len() > 0, "an empty message")?;
    }
    require(attachments.len() == files.len(), "attachments do not match the files")?;
    let is_uploaded = |attachment: &Value| {
        let field_name = format!("files[{}]", attachment["id"].to_string().trim_matches('"'));
        files.iter().any(|file| file.field_name == field_name)
    };
    require(attachments.iter().all(is_uploaded), "an attachment without its files[n] part")?;
    require(files.len() <= 10, "more than 10 files")?;
    require(
        attachments.iter().all(|file| count_chars(&file["description"]) <= 1024),
        "a long description",
    )?;
    require(count_chars(&data["nonce"]) <= 25, "a long nonce")?;
    let mentions = &data["allowed_mentions"];
    require(as_slice(&mentions["users"]).len() <= 100, "more than 100 allowed mentions")?;
    // These are the project's own rules, not Discord's.
    let is_new = before.content.is_empty();
    require(!(layout && is_new) || before.pings.is_empty(), "a ping whose notification is blank")?;
    let byte_count = count_string_bytes(&data["content"]) + count_string_bytes(&data["components"]);
    require(byte_count <= MAX_STRING_BYTES, &format!("{byte_count} bytes of strings"))?;
    require(mentions["parse"] == json!([]), "the message could ping anyone")?;
    require(!data.to_string().contains('⟦'), "a missing translation")?;
    validate_components(&data["components"], layout)
}

pub fn validate_modal(data: &Value) -> Validation {
    require((1..=45).contains(&count_chars(&data["title"])), "a modal's title")?;
    require((1..=100).contains(&count_chars(&data["custom_id"])), "a modal's id")?;
    let labels = as_slice(&data["components"]);
    require((1..=5).contains(&labels.len()), "a modal's component count")?;
    for label in labels {
        let input = &label["component"];
        require(label["type"] == 18, "a modal's input outside a Label, which is deprecated")?;
        require((1..=45).contains(&count_chars(&label["label"])), "a Label's text")?;
        require(input["type"] == 4 && input["label"].is_null(), "a Label's input")?;
    }
    Ok(())
}

pub fn validate_choices(data: &Value) -> Validation {
    require(as_slice(&data["choices"]).len() <= 25, "more than 25 choices")?;
    require(
        as_slice(&data["choices"])
            .iter()
            .all(|choice| (1..=100).contains(&count_chars(&choice["name"]))),
        "a choice",
    )
}

/// Validates `entry`, and returns how many characters it counts toward a command's 8,000.
fn measure_command(entry: &Value) -> Result<usize, String> {
    let (name, description) =
        (&entry["name_localizations"]["ja"], &entry["description_localizations"]["ja"]);
    twilight_validate::command::option_name(name.as_str().ok_or("no Japanese name")?)
        .map_err(|e| format!("{name}: {e}"))?;
    require(
        [description, &entry["description"]]
            .iter()
            .all(|text| (1..=100).contains(&count_chars(text))),
        "a description",
    )?;
    let options = as_slice(&entry["options"]);
    require(
        are_distinct(options.iter().map(|option| &option["name_localizations"]["ja"])),
        "a repeated name",
    )?;
    require(
        options.is_sorted_by_key(|option| option["required"] != true),
        "required options come first",
    )?;
    require(
        entry["autocomplete"] != true || entry["type"] == 3,
        "Android refuses an autocompleted number",
    )?;
    let choice_length: usize = as_slice(&entry["choices"])
        .iter()
        .map(|choice| count_chars(&choice["name"]) + count_chars(&choice["value"]))
        .sum();
    let own_length = count_chars(name).max(count_chars(&entry["name"]))
        + count_chars(description).max(count_chars(&entry["description"]));
    Ok(own_length
        + choice_length
        + options.iter().map(measure_command).sum::<Result<usize, _>>()?)
}

pub fn validate_commands(commands: &Value, allows_user_install: bool) -> Validation {
    require(!commands.to_string().contains('⟦'), "a missing translation")?;
    for command in as_slice(commands) {
        require(
            allows_user_install || !as_slice(&command["integration_types"]).contains(&json!(1)),
            "an installation context that the application does not support",
        )?;
        if command["type"] == 2 {
            let names = [&command["name"], &command["name_localizations"]["ja"]];
            require(
                names.iter().all(|name| (1..=32).contains(&count_chars(name))),
                "a menu entry's name",
            )?;
            require(count_chars(&command["description"]) == 0, "a menu entry has no description")?;
            continue;
        }
        require(measure_command(command)? <= 8000, "a command is too large")?;
        let mut stored = command.clone();
        (stored["version"], stored["type"]) = (json!("1"), json!(1));
        let parsed: Command = serde_json::from_value(stored).map_err(|error| error.to_string())?;
        twilight_validate::command::options(&parsed.options).map_err(|error| error.to_string())?;
    }
    Ok(())
}

#[test]
fn plain_messages_over_a_limit_are_rejected() {
    let button = |id: &str| json!({"type": 2, "style": 1, "label": "x", "custom_id": id});
    let row = |controls: Vec<Value>| json!({"type": 1, "components": controls});
    let menu = |count| {
        let options: Vec<_> =
            (0..count).map(|n: u8| json!({"label": "x", "value": n.to_string()})).collect();
        json!({"type": 3, "custom_id": "menu", "options": options})
    };
    let rows = |count| (0..count).map(|n: u8| row(vec![button(&n.to_string())])).collect();
    let is_valid = |content: &str, rows: Vec<Value>| {
        let data =
            json!({"content": content, "components": rows, "allowed_mentions": {"parse": []}});
        validate_message(&Payload { data, files: Vec::new() }, &Message::default()).is_ok()
    };
    assert!(is_valid(&"x".repeat(2000), rows(5)) && is_valid("x", vec![row(vec![menu(25)])]));
    assert!(
        !is_valid(&"x".repeat(2001), vec![]) && !is_valid("", vec![]) && !is_valid("x", rows(6))
    );
    for invalid_row in [
        vec![menu(26)],
        vec![menu(1), button("a")],
        vec![button("a"); 2],
        vec![button(&"x".repeat(101))],
    ] {
        assert!(!is_valid("x", vec![row(invalid_row)]));
    }
}

#[test]
fn layout_messages_over_a_limit_are_rejected() {
    let texts = |count, size| vec![json!({"type": 10, "content": "x".repeat(size)}); count];
    let layout =
        |texts| json!({"flags": 1 << 15, "components": texts, "allowed_mentions": {"parse": []}});
    let is_valid = |data: Value, before: &Message| {
        validate_message(&Payload { data, files: Vec::new() }, before).is_ok()
    };
    let new = &Message::default();
    assert!(is_valid(layout(texts(40, 100)), new));
    assert!(!is_valid(layout(texts(41, 1)), new) && !is_valid(layout(texts(3, 1334)), new));

    let old = &Message { content: "x".into(), ..Message::default() };
    let mut cleared = layout(texts(1, 1));
    assert!(!is_valid(cleared.clone(), old));
    cleared["content"] = Value::Null;
    assert!(is_valid(cleared, old));
    let plain = json!({"content": "x", "allowed_mentions": {"parse": []}});
    assert!(!is_valid(plain, &Message { layout: true, ..Message::default() }));
}

#[test]
fn the_size_of_a_layout_message_is_counted_in_bytes() {
    let build_data = |byte_count: usize| {
        let text = "山".repeat(byte_count / 3) + &"x".repeat(byte_count % 3);
        json!({"flags": 1 << 15, "components": [{"type": 10, "content": text}], "allowed_mentions": {"parse": []}})
    };
    let validate =
        |data| validate_message(&Payload { data, files: Vec::new() }, &Message::default());
    assert_eq!(validate(build_data(8000)), Ok(()));
    assert_eq!(validate(build_data(8001)), Err("8001 bytes of strings".into()));
    assert!(
        !exceeds_server_limit(&build_data(10_158)) && exceeds_server_limit(&build_data(10_159))
    );
}
