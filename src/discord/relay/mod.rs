//! Relays serenity's gateway connections to Discord, and reads the interactions on the way.
//!
//! serenity identifies, sends heartbeats, resumes and reconnects. But it discards the fields that it
//! does not know, such as a modal's Label, and has no access to a raw frame. So it connects to a
//! loopback port, and receives every frame except the interactions.

mod frame;
mod listener;

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};
use tracing::{debug, warn};

use self::frame::{ClientFrame, ServerFrame};
use self::listener::LocalSocket;
pub(super) use self::listener::RelayListener;
use super::{ApplicationId, GatewayObserver, Interaction};

/// serenity retries a failed resume without a delay.
const RECONNECT_DELAY: Duration = Duration::from_millis(500);

/// tungstenite clears its whole buffer before each read, and the default is 128 KB.
const READ_BUFFER_SIZE: usize = 16 * 1024;

pub enum GatewayEvent {
    Ready(ApplicationId),
    Interaction { interaction: Box<Interaction>, received_at: Instant },
}

type DiscordSocket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Asks a connection to send a heartbeat. It replies at the next acknowledgement.
type HeartbeatRequest = oneshot::Sender<()>;

/// A shard that has identified. It outlives its connections.
struct Shard {
    session_id: String,
    resume_url: String,
    sequence: Option<u64>,
    /// Reaches the latest connection that became ready or resumed.
    heartbeat_requests: mpsc::Sender<HeartbeatRequest>,
}

#[derive(Default)]
struct RelayState {
    shards: HashMap<u32, Shard>,
    identify_count: u32,
}

pub(super) struct Relay<O> {
    gateway_url: String,
    observer: Arc<O>,
    events: mpsc::Sender<GatewayEvent>,
    state: Mutex<RelayState>,
}

/// Opens a connection to the gateway at `url`.
pub(super) async fn connect_gateway(url: &str) -> tungstenite::Result<DiscordSocket> {
    let url = format!("{}/?v=10&encoding=json", url.trim_end_matches('/'));
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_SIZE);
    Ok(tokio_tungstenite::connect_async_with_config(url, Some(config), true).await?.0)
}

impl<O: GatewayObserver> Relay<O> {
    pub fn new(gateway_url: String, observer: Arc<O>, events: mpsc::Sender<GatewayEvent>) -> Self {
        Self { gateway_url, observer, events, state: Mutex::default() }
    }

    fn lock_state(&self) -> MutexGuard<'_, RelayState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the number of identifies since the last call.
    pub fn take_identify_count(&self) -> u32 {
        std::mem::take(&mut self.lock_state().identify_count)
    }

    /// Sends a heartbeat on each of `shard_count` shards, and waits for the acknowledgements. Returns
    /// `None` if a shard is not connected.
    pub async fn exchange_heartbeats(&self, shard_count: u32) -> Option<()> {
        let reserve_request = |index| {
            let requests = self.lock_state().shards.get(&index)?.heartbeat_requests.clone();
            requests.try_reserve_owned().ok()
        };
        // No heartbeat is sent unless all can be, so that retries stay within Discord's frame limit.
        let permits: Vec<_> = (0..shard_count).map(reserve_request).collect::<Option<_>>()?;
        let acknowledgements = permits.into_iter().map(|permit| {
            let (request, acknowledgement) = oneshot::channel();
            permit.send(request);
            acknowledgement
        });
        try_join_all(acknowledgements).await.ok().map(drop)
    }

    /// Relays each connection to `listener`. Dropping the future ends them all.
    pub async fn serve_connections(self: Arc<Self>, listener: RelayListener) -> Infallible {
        let mut connections = JoinSet::new();
        loop {
            while connections.try_join_next().is_some() {}
            match listener.accept_connection().await {
                Ok(local) => {
                    let relay = self.clone();
                    connections.spawn(async move {
                        if let Err(error) = relay.relay_connection(local).await {
                            warn!(%error, "a gateway connection failed");
                        }
                    });
                }
                Err(error) => {
                    debug!(%error, "the relay rejected a connection");
                    sleep(RECONNECT_DELAY).await;
                }
            }
        }
    }

    /// Connects to the main URL or, if serenity resumes a shard, to that shard's resume URL. Returns
    /// the socket and the index of any resumed shard.
    async fn open_upstream(&self, local: &mut LocalSocket) -> Result<(DiscordSocket, Option<u32>)> {
        if self.lock_state().shards.is_empty() {
            return Ok((connect_gateway(&self.gateway_url).await?, None));
        }
        // serenity sends a resume at once, but an identify only after Discord's hello.
        let (first_message, ()) =
            tokio::join!(timeout(RECONNECT_DELAY, local.next()), sleep(RECONNECT_DELAY));
        let Ok(Some(message)) = first_message else {
            return Ok((connect_gateway(&self.gateway_url).await?, None));
        };
        let frame = ClientFrame::parse(message?.to_text()?)?;
        let (index, url, sequence) = (self.lock_state().shards.iter())
            .find(|(_, shard)| frame.get_session_id() == Some(&shard.session_id))
            .map(|(index, shard)| (*index, shard.resume_url.clone(), shard.sequence))
            .ok_or_else(|| anyhow::anyhow!("the first frame resumes no known session"))?;
        let mut upstream = connect_gateway(&url).await?;
        upstream.send(frame.encode(sequence).into()).await?;
        Ok((upstream, Some(index)))
    }

    async fn relay_connection(&self, mut local: LocalSocket) -> Result<()> {
        let (mut upstream, shard_index) = self.open_upstream(&mut local).await?;
        let (heartbeat_requests, mut requested_heartbeats) = mpsc::channel(1);
        let mut connection =
            Connection { relay: self, shard_index, heartbeat_requests, pending_request: None };
        loop {
            tokio::select! {
                message = upstream.next() => match message.transpose()? {
                    Some(Message::Text(text)) if connection.handle_frame(&text).await => {
                        local.send(Message::Text(text)).await?;
                    }
                    Some(Message::Close(frame)) => {
                        let code = frame.as_ref().map(|frame| u16::from(frame.code));
                        warn!(code, "Discord closed a gateway connection");
                        return Ok(local.close(frame).await?);
                    }
                    Some(_) => (),
                    None => return Ok(()),
                },
                message = local.next() => match message {
                    Some(Ok(Message::Text(text))) => {
                        upstream.send(connection.encode_frame(ClientFrame::parse(&text)?)).await?;
                    }
                    Some(Ok(Message::Close(frame))) => return Ok(upstream.close(frame).await?),
                    // serenity drops a connection that it replaces, and the session stays resumable.
                    _ => return Ok(()),
                },
                Some(request) = requested_heartbeats.recv() => {
                    connection.pending_request = Some(request);
                    upstream.send(connection.encode_frame(ClientFrame::new_heartbeat())).await?;
                }
            }
        }
    }

    /// Queues `interaction`. Drops it if it could not be parsed, or if the queue is full.
    fn forward_interaction(&self, interaction: Option<Box<Interaction>>) {
        let received_at = Instant::now();
        let event =
            interaction.map(|interaction| GatewayEvent::Interaction { interaction, received_at });
        match event.map(|event| self.events.try_send(event)) {
            Some(Ok(()) | Err(TrySendError::Closed(_))) => return,
            Some(Err(TrySendError::Full(_))) => {
                debug!("the event queue is full; dropping an interaction")
            }
            None => warn!("cannot parse an interaction; upgrade dnim"),
        }
        self.observer.report_interruption();
    }
}

/// The state of one relayed connection.
struct Connection<'a, O> {
    relay: &'a Relay<O>,
    /// `None` until a new shard is ready.
    shard_index: Option<u32>,
    heartbeat_requests: mpsc::Sender<HeartbeatRequest>,
    pending_request: Option<HeartbeatRequest>,
}

impl<O: GatewayObserver> Connection<'_, O> {
    fn with_shard<T>(&self, access: impl FnOnce(&mut Shard) -> T) -> Option<T> {
        self.relay.lock_state().shards.get_mut(&self.shard_index?).map(access)
    }

    fn encode_frame(&self, frame: ClientFrame) -> Message {
        frame.encode(self.with_shard(|shard| shard.sequence).flatten()).into()
    }

    /// Handles the frame in `text` from Discord, and returns whether serenity should receive it.
    async fn handle_frame(&mut self, text: &str) -> bool {
        let (frame, sequence) = ServerFrame::parse(text);
        self.with_shard(|shard| shard.sequence = sequence.or(shard.sequence));
        match frame {
            ServerFrame::Interaction(interaction) => {
                self.relay.forward_interaction(interaction);
                return false;
            }
            ServerFrame::Ready(ready) => {
                self.relay.observer.report_interruption();
                let shard = Shard {
                    session_id: ready.session_id,
                    resume_url: ready.resume_gateway_url,
                    sequence,
                    heartbeat_requests: self.heartbeat_requests.clone(),
                };
                let index = *self.shard_index.insert(ready.shard.map_or(0, |(index, _)| index));
                self.relay.lock_state().shards.insert(index, shard);
                self.relay.lock_state().identify_count += 1;
                let _ = self.relay.events.send(GatewayEvent::Ready(ready.application.id.0)).await;
            }
            ServerFrame::Resumed => {
                self.relay.observer.report_interruption();
                self.with_shard(|shard| shard.heartbeat_requests = self.heartbeat_requests.clone());
            }
            ServerFrame::HeartbeatAck => {
                let _ = self.pending_request.take().map(|request| request.send(()));
            }
            ServerFrame::Other => (),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use serde_json::json;
    use tokio::net::TcpListener;

    use super::*;
    use crate::domain::Timestamp;

    /// Counts interruptions.
    impl GatewayObserver for AtomicUsize {
        type HealthCheck = ();

        fn report_interruption(&self) {
            self.fetch_add(1, Ordering::SeqCst);
        }

        fn begin_health_check(&self, _: Timestamp) {}

        fn complete_health_check(&self, (): ()) {}

        fn take_health_check_request(&self) -> bool {
            false
        }
    }

    #[test]
    fn an_interaction_that_overflows_the_queue_is_dropped_and_reported() {
        let frame = json!({"op": 0, "s": 2, "t": "INTERACTION_CREATE", "d": {
            "id": "1", "application_id": "2", "token": "t", "type": 3, "data": {"custom_id": "x"},
            "channel_id": "3", "user": {"id": "4"},
        }});
        let (sender, receiver) = mpsc::channel(2);
        let relay = Relay::new(String::new(), Arc::new(AtomicUsize::new(0)), sender);
        for _ in 0..3 {
            let (ServerFrame::Interaction(interaction), _) = ServerFrame::parse(&frame.to_string())
            else {
                panic!("expected an interaction");
            };
            relay.forward_interaction(interaction);
        }
        assert_eq!((receiver.len(), relay.observer.load(Ordering::SeqCst)), (2, 1));
    }

    /// rustls panics here unless the build enables exactly one cryptography provider.
    #[tokio::test]
    async fn a_secure_url_starts_a_tls_handshake() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("wss://{}", listener.local_addr().unwrap());
        let read_first_byte = async {
            tokio::io::AsyncReadExt::read_u8(&mut listener.accept().await.unwrap().0).await
        };
        let (connection, first_byte) = tokio::join!(connect_gateway(&url), read_first_byte);
        const TLS_HANDSHAKE_RECORD: u8 = 22;
        assert_matches!((connection, first_byte), (Err(_), Ok(TLS_HANDSHAKE_RECORD)));
    }
}
