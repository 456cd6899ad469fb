//! The parts of the gateway's frames that the relay reads or changes.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::discord::interaction::InteractionPayload;
use crate::discord::snowflake::IdPayload;
use crate::discord::{ApplicationId, Interaction};

const INTERACTION_CREATE: &str = "INTERACTION_CREATE";

mod opcode {
    pub const HEARTBEAT: u8 = 1;
    pub const IDENTIFY: u8 = 2;
    pub const RESUME: u8 = 6;
    pub const HEARTBEAT_ACK: u8 = 11;
}

#[derive(Deserialize)]
struct Envelope<'a, Data = &'a RawValue> {
    op: u8,
    #[serde(rename = "s")]
    sequence: Option<u64>,
    #[serde(rename = "t")]
    event_name: Option<&'a str>,
    #[serde(rename = "d")]
    data: Option<Data>,
}

impl Envelope<'_> {
    fn parse_data<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.data?.get()).ok()
    }
}

#[derive(Deserialize)]
pub(super) struct ReadyPayload {
    pub session_id: String,
    pub resume_gateway_url: String,
    /// The shard's index, and the number of shards.
    pub shard: Option<(u32, u32)>,
    pub application: IdPayload<ApplicationId>,
}

/// A frame from Discord.
pub(super) enum ServerFrame {
    /// `None` if the interaction cannot be parsed.
    Interaction(Option<Box<Interaction>>),
    Ready(ReadyPayload),
    Resumed,
    HeartbeatAck,
    Other,
}

impl ServerFrame {
    /// Returns the frame in `text`, and its sequence number if it has one.
    pub fn parse(text: &str) -> (Self, Option<u64>) {
        // Almost every frame is an interaction, which this reads in one pass.
        if let Ok(Envelope { event_name: Some(INTERACTION_CREATE), data, sequence, .. }) =
            serde_json::from_str(text)
        {
            let interaction = data.and_then(InteractionPayload::into_interaction);
            return (Self::Interaction(interaction.map(Box::new)), sequence);
        }
        let Ok(envelope) = serde_json::from_str::<Envelope>(text) else {
            return (Self::Other, None);
        };
        let frame = match envelope.event_name {
            Some(INTERACTION_CREATE) => Self::Interaction(None),
            Some("READY") => envelope.parse_data().map_or(Self::Other, Self::Ready),
            Some("RESUMED") => Self::Resumed,
            _ if envelope.op == opcode::HEARTBEAT_ACK => Self::HeartbeatAck,
            _ => Self::Other,
        };
        (frame, envelope.sequence)
    }
}

/// A frame for Discord. Not `Debug`, because it may contain the token.
pub(super) struct ClientFrame(Value);

impl ClientFrame {
    pub fn new_heartbeat() -> Self {
        Self(json!({"op": opcode::HEARTBEAT}))
    }

    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    /// Returns the session that this frame resumes, if it is a resume.
    pub fn get_session_id(&self) -> Option<&str> {
        self.0["d"]["session_id"].as_str()
    }

    /// Returns the frame's JSON, with `sequence` as the last sequence number received.
    ///
    /// serenity's own number misses the interactions, so a resume would replay them. Compression is
    /// turned off, because the relay reads only text.
    pub fn encode(self, sequence: Option<u64>) -> String {
        let Self(mut frame) = self;
        match frame["op"].as_u64().and_then(|op| op.try_into().ok()) {
            Some(opcode::HEARTBEAT) => frame["d"] = sequence.into(),
            Some(opcode::RESUME) => frame["d"]["seq"] = sequence.into(),
            Some(opcode::IDENTIFY) => frame["d"]["compress"] = false.into(),
            _ => (),
        }
        frame.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_interaction_is_recognized_and_keeps_its_sequence_number() {
        for data in ["null", "[]", r#"{"id": 1}"#] {
            let text = format!(r#"{{"d": {data}, "op": 0, "s": 7, "t": "INTERACTION_CREATE"}}"#);
            let frame = ServerFrame::parse(&text);
            assert!(matches!(frame, (ServerFrame::Interaction(None), Some(7))), "{data}");
        }
    }
}
