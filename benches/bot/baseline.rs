//! Two baselines: a serenity bot that answers each component with one word and stores nothing,
//! and the same bot with the one disk sync that a durable move needs.

use std::fs::File;
use std::os::unix::fs::FileExt;

use serenity::all::*;

/// The arguments that make the benchmark's executable run as each baseline bot.
pub const STATELESS: &str = "stateless-baseline";
pub const SYNCING: &str = "syncing-baseline";

struct Handler {
    sync_file: Option<File>,
}

#[async_trait]
impl EventHandler for Handler {
    async fn interaction_create(&self, context: Context, interaction: Interaction) {
        let Interaction::Component(ComponentInteraction { id, token, .. }) = interaction else {
            return;
        };
        if let Some(file) = &self.sync_file {
            file.write_all_at(&[id.get() as u8; 4096], 0).unwrap();
            file.sync_data().unwrap();
        }
        let message = CreateInteractionResponseMessage::new().content("ok");
        let response = CreateInteractionResponse::UpdateMessage(message);
        context.http.create_interaction_response(id, &token, &response, vec![]).await.unwrap();
    }
}

/// Runs the bot. If `should_sync`, it writes and syncs one page before each response.
#[tokio::main]
pub async fn run_bot(should_sync: bool) {
    let handler = Handler { sync_file: should_sync.then(|| File::create("page").unwrap()) };
    let get_variable = |name| std::env::var(name).unwrap();
    let http = HttpBuilder::new(get_variable("DISCORD_TOKEN"))
        .proxy(get_variable("DISCORD_API_URL"))
        .ratelimiter_disabled(true);
    let builder = ClientBuilder::new_with_http(http.build(), GatewayIntents::empty());
    let mut client = builder.event_handler(handler).await.unwrap();
    assert!(client.ws_url.lock().await.starts_with("ws://127.0.0.1"));
    client.start().await.unwrap();
}
