//! What every handler receives and returns.

use super::bot_user::BotUserCache;
use crate::bot::views::text::render_missing_permissions;
use crate::discord::{Message, Permissions, Response, RestClient, channel_type};
use crate::domain::{
    GuildId, Job, Language, MatchId, MatchJob, MessageId, Ping, PuzzleJob, PuzzlePostKey,
    TournamentId, TournamentJob,
};
use crate::service::{Caller, Error, Result, Service, Worker};

/// What a reply shows that must stay current.
#[derive(Clone, Copy)]
pub enum DisplayedState {
    Board(DisplayedBoard),
    Standings(TournamentId),
    /// A new problem or race.
    PuzzlePost(PuzzlePostKey),
}

#[derive(Clone, Copy)]
pub struct DisplayedBoard {
    pub id: MatchId,
    pub revision: u32,
    pub is_active: bool,
    /// This interaction started the revision, so no other message shows it yet.
    pub has_changed: bool,
    /// The clock waits for this board to be shown.
    pub is_delivery_pending: bool,
    /// The ping that the reply sends, and that the outbox sends if the reply fails.
    pub ping: Option<Ping>,
}

impl DisplayedState {
    /// Returns the job that shows it again.
    pub fn to_redraw_job(self) -> Job {
        match self {
            Self::Board(board) => MatchJob::Board(board.id).into(),
            Self::Standings(id) => TournamentJob::Standings(id).into(),
            Self::PuzzlePost(key) => PuzzleJob::PuzzlePost(key.id).into(),
        }
    }
}

pub struct Reply {
    pub response: Response,
    pub displayed: Option<DisplayedState>,
    /// A second message: a ping, or a private note beside a public response.
    pub follow_up: Option<Message>,
    /// The internal error that this reply apologizes for.
    pub fault: Option<Error>,
    /// Held until the response has been sent, to bound the memory of concurrent exports.
    pub worker: Option<Worker>,
}

impl From<Response> for Reply {
    fn from(response: Response) -> Self {
        Self { response, displayed: None, follow_up: None, fault: None, worker: None }
    }
}

impl Reply {
    pub fn new_private(message: Message) -> Self {
        Response::New(Message { private: true, ..message }).into()
    }

    /// Returns a private `message`. It also clears a menu's selection, so that it can be repeated.
    pub fn for_caller(origin: &InteractionOrigin, message: Message) -> Self {
        match origin.source.is_some_and(|source| source.is_menu) {
            true => Self {
                follow_up: Some(Message { private: true, ..message }),
                ..Response::Refresh.into()
            },
            false => Self::new_private(message),
        }
    }
}

/// The context of one request.
pub struct Context<'a> {
    pub service: &'a Service,
    pub rest: &'a RestClient,
    pub bot_user_cache: &'a BotUserCache,
    pub origin: &'a InteractionOrigin,
    pub caller: &'a Caller,
    pub language: Language,
}

impl Context<'_> {
    /// Returns a private `message`, which replaces the private message that it was opened from.
    pub fn reply_privately(&self, message: Message) -> Result<Reply> {
        let is_source_private = self.origin.source.is_some_and(|source| source.is_private);
        Ok(if is_source_private {
            Response::Update(message).into()
        } else {
            Reply::for_caller(self.origin, message)
        })
    }

    /// Returns an explanation if the bot lacks any of the `required` permissions in this channel.
    pub fn check_permissions(&self, required: Permissions) -> Option<Reply> {
        let granted = self.origin.permissions.filter(|granted| !granted.grants(required))?;
        Some(Reply::new_private(render_missing_permissions(self.language, required - granted)))
    }

    pub fn is_in_text_channel(&self) -> bool {
        let is_text = |kind| channel_type::THREAD_PARENTS.contains(&kind);
        self.caller.guild_id() != GuildId::DIRECT && self.origin.channel_type.is_none_or(is_text)
    }

    /// Updates the caller's stored name, if one is stored.
    pub async fn refresh_caller_name(&self) -> Result<()> {
        self.service.refresh_name(self.caller.guild_id(), &self.caller.user).await
    }
}

/// The message whose component was used.
#[derive(Debug, Clone, Copy)]
pub struct SourceMessage {
    pub message_id: MessageId,
    pub is_private: bool,
    /// The component is a menu, which keeps its selection until the message is updated.
    pub is_menu: bool,
}

/// The sender, channel and source message of an interaction.
#[derive(Clone)]
pub struct InteractionOrigin {
    pub caller: Caller,
    pub source: Option<SourceMessage>,
    /// The bot's permissions in the channel, if Discord sent them.
    pub permissions: Option<Permissions>,
    pub channel_type: Option<u64>,
}

/// What a member did on a board.
#[derive(Debug, Clone, Copy)]
pub enum MoveInput<'a> {
    /// A move, in any notation.
    Move(&'a str),
    /// Opens the page of move menus with this index.
    Page(Option<usize>),
}

impl<'a> MoveInput<'a> {
    pub fn as_move(self) -> Option<&'a str> {
        if let Self::Move(text) = self { Some(text) } else { None }
    }

    pub fn as_page(self) -> Option<usize> {
        if let Self::Page(page) = self { page } else { None }
    }
}
