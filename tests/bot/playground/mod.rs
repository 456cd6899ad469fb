//! The playground example: its HTTP API here, and its page in [`page`].

mod browser;
mod page;
#[path = "../../../examples/playground/server/mod.rs"]
mod server;

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use self::server::Server;
use crate::gallery::renderer::{self, Renderer, list_elements};

/// The indices of the sample members.
const ADA: usize = 0;
const BOB: usize = 1;
const SAKURA: usize = 2;

const DM_OF_ADA: &str = "400";

/// Sends `request_line` with `headers` and `body` to `server`. Returns the status and the body.
async fn send_request(
    server: &Server,
    request_line: &str,
    headers: &str,
    body: &str,
) -> (u16, String) {
    let address = server.url.trim_start_matches("http://").to_owned();
    let request = format!(
        "{request_line} HTTP/1.1\r\n{}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        headers.replace("PORT", address.split_once(':').unwrap().1),
        body.len()
    );
    let exchange = move || {
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into_owned()
    };
    let response = tokio::task::spawn_blocking(exchange).await.unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
}

async fn send_action(
    server: &Server,
    member_index: usize,
    channel_id: &str,
    action: Value,
) -> Value {
    let body = json!({"member_index": member_index, "channel_id": channel_id, "action": action});
    let (_, body) =
        send_request(server, "POST /api", "Host: 127.0.0.1:PORT", &body.to_string()).await;
    serde_json::from_str(&body).expect(&body)
}

async fn run_command(server: &Server, member_index: usize, channel_id: &str, text: &str) -> Value {
    send_action(server, member_index, channel_id, json!({"type": "run_command", "text": text}))
        .await
}

async fn list_messages(server: &Server, member_index: usize, channel_id: &str) -> Vec<Value> {
    let view = send_action(server, member_index, channel_id, json!({"type": "get_view"})).await;
    list_elements(&view["messages"]).to_vec()
}

#[tokio::test]
async fn requests_from_other_hosts_and_origins_are_rejected() {
    let server = Server::start(0).await.unwrap();
    for (headers, expected_status) in [
        ("Host: 127.0.0.1:PORT", 200),
        ("Host: localhost:PORT\r\nOrigin: http://localhost:PORT", 200),
        ("Host: example.invalid:PORT", 403),
        ("Host: localhost.example.invalid:PORT", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://example.invalid", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:1", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null", 403),
    ] {
        let body = r#"{"member_index": 0, "channel_id": "", "action": {"type": "get_view"}}"#;
        for (request_line, body) in [("GET /", ""), ("POST /api", body)] {
            let (status, _) = send_request(&server, request_line, headers, body).await;
            assert_eq!(status, expected_status, "{request_line} {headers}");
        }
    }
    server.stop().await.unwrap();
}

#[tokio::test]
async fn private_messages_and_direct_messages_are_visible_only_to_their_member() {
    let server = Server::start(0).await.unwrap();
    run_command(&server, ADA, "", "/nim rules").await;
    run_command(&server, ADA, DM_OF_ADA, "/nim play").await;
    for channel_id in ["", DM_OF_ADA] {
        let messages = list_messages(&server, ADA, channel_id).await;
        assert!(!messages.is_empty());
        assert_eq!(list_messages(&server, BOB, channel_id).await, [Value::Null; 0]);
        let action =
            json!({"type": "use_component", "message_id": messages[0]["id"], "custom_id": ""});
        let result = send_action(&server, BOB, channel_id, action).await;
        assert_eq!(result["error"], "That message no longer exists.");
    }
    server.stop().await.unwrap();
}

#[tokio::test]
async fn commands_are_validated_as_in_discords_client() {
    let server = Server::start(0).await.unwrap();
    for (member_index, text, expected_error) in [
        (ADA, "/nim-admin settings", None),
        (ADA, "/NIM analyze 1 2 4", None),
        (SAKURA, "／ｎｉｍ　対局　レベル：２　局面：３　５　９", None),
        (BOB, "/nim play opponent:@nim misere:true", None),
        (BOB, "/nim-admin settings", Some("No such command")),
        (BOB, "hello", Some("No such command")),
        (BOB, "/nim analyze", Some("“position” is required")),
        (BOB, "/nim play 5", Some("“5” is not an option")),
        (BOB, "/nim play level:6", Some("from 1 to 5")),
        (BOB, "/nim play level:1 level:2", Some("more than once")),
        (BOB, "/nim play opponent:Zed", Some("Ada / Bob")),
        (SAKURA, "/nim play level:x", Some("1〜5の整数")),
    ] {
        let result = run_command(&server, member_index, "", text).await;
        match (result["error"].as_str(), expected_error) {
            (None, None) => (),
            (Some(error), Some(expected)) if error.contains(expected) => (),
            _ => panic!("{text} gave {result}, expected {expected_error:?}"),
        }
    }
    server.stop().await.unwrap();
}

#[tokio::test]
async fn commands_options_and_values_are_completed() {
    let server = Server::start(0).await.unwrap();
    for (member_index, text, expected) in [
        (ADA, "/analy", "/nim analyze position:"),
        (SAKURA, "/rules", "/nim ルール "),
        (ADA, "/nim play opp", "/nim play opponent:"),
        (ADA, "/nim play opponent:b", "/nim play opponent:Bob "),
        (ADA, "/nim play position:3 5 9 lev", "/nim play position:3 5 9 level:"),
        (ADA, "/nim-admin timezone zone:toky", "/nim-admin timezone zone:Asia/Tokyo "),
    ] {
        let action = json!({"type": "suggest", "text": text});
        let completion = send_action(&server, member_index, "", action).await;
        assert_eq!(completion["suggestions"][0]["text"], expected, "{completion}");
    }
    server.stop().await.unwrap();
}

#[test]
fn text_is_escaped_in_every_kind_of_markup() {
    let renderer = Renderer { users: &[(1, "<b>".into())], channels: &[] };
    for (markdown, expected) in [
        ("<script>a</script>", "&lt;script>a&lt;/script>"),
        (r"**a\*\*\<\@1\>**", "<b>a**&lt;@1></b>"),
        ("`<i>`", "<code>&lt;i></code>"),
        ("<@1>", "<mark>@&lt;b></mark>"),
        ("[a](javascript:b)", "[a](javascript:b)"),
        (r#"</a"b:1>"#, r#"<a href=# data-command="/a&quot;b"><mark>/a&quot;b</mark></a>"#),
        ("<t:1 a=b:R> <あ> [a](", "&lt;t:1 a=b:R> &lt;あ> [a]("),
    ] {
        assert_eq!(renderer.render_markdown(markdown), format!("<div>{expected}</div>"));
    }
}
