//! The gateway: hello, identify, resume and heartbeats, and the ways in which they fail.

use std::io::Write;
use std::time::Instant;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::handshake::server::Request;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Message, Result};

use super::{APPLICATION, MockDiscord, TOKEN};

/// An instruction to a gateway connection.
#[derive(Debug, Clone)]
pub enum GatewayCommand {
    /// Dispatches an interaction, given as JSON.
    Event(String),
    Close(u16),
    /// Ends the TCP connection without a close frame.
    Drop,
    /// Keeps the connection open, but stops reading and writing.
    Silence,
    /// Invalidates the session, and reports it at the next heartbeat: with this close code, or
    /// with opcode 9 if there is none.
    Expire(Option<u16>),
    /// Asks the bot to reconnect and resume.
    Reconnect,
}

/// Accepts connections that must start with `opcode`: identify or resume.
pub async fn accept_connections(listener: TcpListener, opcode: u64, discord: MockDiscord) {
    while let Ok((stream, _)) = listener.accept().await {
        discord.lock_state().connection_times.push(Instant::now());
        tokio::spawn(run_connection(stream, opcode, discord.clone()));
    }
}

fn build_close_frame(code: u16) -> Message {
    Message::Close(Some(CloseFrame { code: code.into(), reason: "".into() }))
}

async fn run_connection(stream: TcpStream, opcode: u64, discord: MockDiscord) -> Result<()> {
    stream.set_nodelay(true)?;
    let check_url = |request: &Request, response| {
        if !request.uri().to_string().starts_with("/?v=10") {
            discord.lock_state().violations.push(format!("the gateway URL {}", request.uri()));
        }
        Ok(response)
    };
    let mut socket = tokio_tungstenite::accept_hdr_async(stream, check_url).await?;
    socket.send(json!({"op": 10, "d": {"heartbeat_interval": 41_250}}).to_string().into()).await?;
    let (sender, mut signals) = mpsc::unbounded_channel();
    let mut connection = Connection {
        discord,
        opcode,
        expired: None,
        sender,
        sequence: 0,
        is_compressed: false,
        frame_times: Vec::new(),
    };
    loop {
        let reply = tokio::select! {
            Some(signal) = signals.recv() => match signal {
                GatewayCommand::Event(_) if connection.expired.is_some() => continue,
                GatewayCommand::Event(event) => connection.build_dispatch("INTERACTION_CREATE", &event),
                GatewayCommand::Close(code) => build_close_frame(code),
                GatewayCommand::Drop => return Ok(()),
                GatewayCommand::Reconnect => json!({"op": 7, "d": null}).to_string().into(),
                GatewayCommand::Expire(close_code) => {
                    connection.expired = Some(close_code);
                    continue;
                }
                GatewayCommand::Silence => std::future::pending().await,
            },
            frame = socket.next() => match frame {
                Some(Ok(Message::Text(text))) => connection.handle_frame(&serde_json::from_str(&text).unwrap()),
                Some(Ok(Message::Close(frame))) => {
                    let code = frame.map(|frame| u16::from(frame.code));
                    connection.discord.lock_state().close_codes.extend(code);
                    return socket.flush().await;
                }
                _ => return Ok(()),
            },
        };
        let is_closing = reply.is_close();
        socket.send(reply).await?;
        if is_closing {
            return Ok(());
        }
    }
}

struct Connection {
    discord: MockDiscord,
    sender: mpsc::UnboundedSender<GatewayCommand>,
    opcode: u64,
    /// Set by [`GatewayCommand::Expire`].
    expired: Option<Option<u16>>,
    sequence: u64,
    /// The identify asked for compressed dispatches.
    is_compressed: bool,
    frame_times: Vec<Instant>,
}

impl Connection {
    fn build_dispatch(&mut self, kind: &str, data: &str) -> Message {
        self.sequence += 1;
        let text = format!(r#"{{"op":0,"s":{},"t":"{kind}","d":{data}}}"#, self.sequence);
        if !self.is_compressed {
            return text.into();
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap().into()
    }

    fn handle_frame(&mut self, frame: &Value) -> Message {
        let (discord, data) = (self.discord.clone(), &frame["d"]);
        let mut state = discord.lock_state();
        self.frame_times.retain(|sent| sent.elapsed().as_secs() < 60);
        self.frame_times.push(Instant::now());
        // A heartbeat may come before a resume, with the number from the last connection.
        let is_sequence_ahead =
            frame["op"] == 1 && self.sequence > 0 && data.as_u64() > Some(self.sequence);
        if self.frame_times.len() > 120 || is_sequence_ahead {
            state
                .violations
                .push(format!("too many frames, or an unsent sequence number: {frame}"));
        }
        if frame["op"] == 1 {
            state.heartbeat_count += 1;
            return match self.expired {
                None => json!({"op": 11}).to_string().into(),
                Some(None) => json!({"op": 9, "d": false}).to_string().into(),
                Some(Some(code)) => build_close_frame(code),
            };
        }
        if frame["op"] != self.opcode {
            state.violations.push(format!("op {} at the wrong URL", frame["op"]));
        }
        state.identify_count += usize::from(frame["op"] == 2);
        let token = data["token"].as_str().unwrap_or_default().trim_start_matches("Bot ");
        match (frame["op"].as_u64(), state.rejection_close_code) {
            _ if token != TOKEN => build_close_frame(4004),
            (_, Some(code)) => build_close_frame(code),
            (Some(2), _) if data["intents"] != 0 => build_close_frame(4014),
            (Some(2), _) if data["shard"][1] != state.shard_count => build_close_frame(4011),
            (Some(2), _) => {
                let shard = data["shard"][0].as_u64().unwrap();
                state.sockets.insert(shard, self.sender.clone());
                self.is_compressed = data["compress"] == true && !state.is_load_test;
                let ready = json!({
                    "v": 10, "user": {"id": APPLICATION.to_string(), "username": "nim", "bot": true},
                    "guilds": [], "session_id": shard.to_string(), "resume_gateway_url": state.resume_url,
                    "shard": data["shard"], "application": {"id": APPLICATION.to_string(), "flags": 0},
                });
                self.build_dispatch("READY", &ready.to_string())
            }
            (Some(6), _) if state.rejects_resume => json!({"op": 9, "d": false}).to_string().into(),
            (Some(6), _) => {
                let shard = data["session_id"].as_str().unwrap().parse().unwrap();
                state.sockets.insert(shard, self.sender.clone());
                self.sequence = data["seq"].as_u64().unwrap();
                state.resumed_sequences.push(self.sequence);
                self.build_dispatch("RESUMED", "{}")
            }
            _ => build_close_frame(4001),
        }
    }
}
