//! The loopback port to which serenity connects.

use std::time::Duration;

use anyhow::Result;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
use tokio_tungstenite::tungstenite::http::StatusCode;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(2);

pub type LocalSocket = WebSocketStream<TcpStream>;

/// Its URL has a random path, so that no other local process can connect.
pub struct RelayListener {
    listener: TcpListener,
    path: String,
    pub url: String,
}

impl RelayListener {
    pub async fn bind() -> std::io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let path = format!("/{:032x}", rand::random::<u128>());
        Ok(Self { url: format!("ws://{}{path}", listener.local_addr()?), listener, path })
    }

    pub async fn accept_connection(&self) -> Result<LocalSocket> {
        let (stream, _) = self.listener.accept().await?;
        stream.set_nodelay(true)?;
        let check_path = |request: &Request, response| {
            if request.uri().path() == self.path {
                return Ok(response);
            }
            let mut rejection = ErrorResponse::new(None);
            *rejection.status_mut() = StatusCode::NOT_FOUND;
            Err(rejection)
        };
        let handshake = tokio_tungstenite::accept_hdr_async(stream, check_path);
        Ok(timeout(HANDSHAKE_TIMEOUT, handshake).await??)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_listener_accepts_only_its_own_url() {
        let listener = RelayListener::bind().await.unwrap();
        let other_url = listener.url.replace(&listener.path, "/other");
        for (url, expected) in [(&other_url, false), (&listener.url, true)] {
            let (accepted, connected) =
                tokio::join!(listener.accept_connection(), tokio_tungstenite::connect_async(url));
            assert_eq!([accepted.is_ok(), connected.is_ok()], [expected; 2], "{url}");
        }
    }
}
