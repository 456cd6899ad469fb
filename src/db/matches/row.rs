//! Converts between a row of `match_details` and a match.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::db::columns::{
    decode_stored_position, decode_stored_variant, decode_takes, encode_takes, to_decode_error,
};
use crate::domain::{
    BoardKind, ChannelId, ChannelLocation, Ending, FirstMover, GameRecord, GuildId, InstanceNonce,
    Language, Match, MatchClock, MatchDetails, MatchFeedback, MatchFormat, MatchId, MessageId,
    Phase, Player, Seat, Terms, TimeControl, Timestamp, TournamentId, UserId,
};
use crate::engine::{Game, Level, Position, Rules};

/// Builds a query for the matches that satisfy the SQL `$condition`, as [`MatchDetails`].
macro_rules! select_matches {
    ($condition:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query_as!(
            $crate::db::matches::row::MatchRow,
            r#"SELECT id AS "id!", nonce, guild, channel, board, board_kind, open_page, ping_message,
                shows_rules, language, game, misere, heaps, takes, clock, format, rated, start, first,
                host, guest, level, tournament, unscored, voluntary, rematch, created, counts,
                assisted, phase, games, revision, deadline, delivery_pending, feedback,
                host_name AS "host_name?", guest_name AS "guest_name?"
            FROM match_details WHERE "# + $condition
            $(, $argument)*
        )
        .try_map($crate::db::matches::row::MatchRow::into_details)
    };
}
pub(super) use select_matches;

pub(super) struct MatchRow {
    pub id: MatchId,
    pub nonce: InstanceNonce,
    pub guild: GuildId,
    pub channel: ChannelId,
    pub board: Option<MessageId>,
    pub board_kind: BoardKind,
    pub open_page: Option<u8>,
    pub ping_message: Option<MessageId>,
    pub shows_rules: bool,
    pub language: Language,
    pub game: Game,
    pub misere: bool,
    pub heaps: u8,
    pub takes: Option<String>,
    pub clock: TimeControl,
    pub format: MatchFormat,
    pub rated: bool,
    pub start: Option<String>,
    pub first: Option<FirstMover>,
    pub host: UserId,
    pub guest: Option<UserId>,
    pub level: Option<Level>,
    pub tournament: Option<TournamentId>,
    pub unscored: bool,
    pub voluntary: bool,
    pub rematch: Option<MatchId>,
    pub created: Timestamp,
    pub counts: bool,
    pub assisted: bool,
    pub phase: Json<Phase>,
    pub games: String,
    pub revision: u32,
    pub deadline: Option<Timestamp>,
    pub delivery_pending: bool,
    pub feedback: Option<Json<MatchFeedback>>,
    pub host_name: Option<String>,
    pub guest_name: Option<String>,
}

impl MatchRow {
    pub fn into_details(self) -> sqlx::Result<MatchDetails> {
        let variant =
            decode_stored_variant(self.game, self.misere, self.heaps, self.takes.as_deref())?;
        let rules = variant.rules();
        let games: Vec<StoredGame> = serde_json::from_str(&self.games).map_err(to_decode_error)?;
        let matchup = Match {
            id: self.id,
            nonce: self.nonce,
            location: ChannelLocation { guild_id: self.guild, channel_id: self.channel },
            board_id: self.board,
            board_kind: self.board_kind,
            open_page: self.open_page,
            ping_message_id: self.ping_message,
            shows_rules: self.shows_rules,
            language: self.language,
            terms: Terms {
                variant,
                clock: self.clock,
                format: self.format,
                rated: self.rated,
                start: self.start.map(|text| decode_stored_position(rules, &text)).transpose()?,
                first: self.first,
            },
            host: self.host,
            guest: match (self.guest, self.level) {
                (Some(user_id), _) => Player::Member(user_id),
                (None, Some(level)) => Player::Engine(level),
                (None, None) => Player::Anyone,
            },
            tournament_id: self.tournament,
            is_unscored: self.unscored,
            is_voluntary: self.voluntary,
            rematch_id: self.rematch,
            created_at: self.created,
            is_counted: self.counts,
            is_assisted: self.assisted,
            phase: self.phase.0,
            games: games
                .into_iter()
                .map(|game| game.replay_moves(rules))
                .collect::<sqlx::Result<_>>()?,
            revision: self.revision,
            clock: MatchClock::from_stored(self.deadline, self.delivery_pending),
        };
        let feedback = self.feedback.map(|json| json.0);
        Ok(MatchDetails {
            feedback,
            ..MatchDetails::new(matchup, [self.host_name, self.guest_name])
        })
    }
}

/// An element of the JSON array in `matches.games`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredGame<'a> {
    first: Seat,
    positions: Vec<Cow<'a, [u64]>>,
    ending: Option<Ending>,
    /// The rule of a subtraction game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    takes: Option<String>,
}

impl<'a> StoredGame<'a> {
    pub fn from_record(game: &'a GameRecord) -> Self {
        let positions = game.positions().iter().map(|position| position.heaps().into()).collect();
        let takes = encode_takes(game.start().rules());
        Self { first: game.first, positions, ending: game.ending, takes }
    }

    /// Rebuilds the game under the match's `rules`, and rejects any illegal move.
    fn replay_moves(self, rules: Rules) -> sqlx::Result<GameRecord> {
        let takes = decode_takes(self.takes.as_deref())?;
        let rules = rules.with_takes(takes).map_err(to_decode_error)?;
        let (start, later) =
            self.positions.split_first().ok_or_else(|| to_decode_error("a game has no start"))?;
        let mut game =
            GameRecord::new(Position::new(rules, start).map_err(to_decode_error)?, self.first);
        for heaps in later {
            let play = game.position().move_to(heaps).map_err(to_decode_error)?;
            game.play_move(&play).map_err(to_decode_error)?;
        }
        game.ending = self.ending;
        Ok(game)
    }
}
