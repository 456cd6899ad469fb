//! The state machine of a match, from the challenge to the verdict.

mod clock;
mod details;
mod engine_turn;
mod feedback;
mod game;
mod phase;
mod pings;
mod terms;
#[cfg(test)]
mod tests;
mod timeout;

pub use clock::*;
pub use details::*;
pub use engine_turn::*;
pub use feedback::*;
pub use game::*;
pub use phase::*;
pub use pings::*;
pub use terms::*;
pub use timeout::*;

use super::{
    Category, ChannelId, ChannelLocation, GuildId, InstanceNonce, Language, MatchId, MatchKey,
    MessageId, Seconds, Timestamp, TournamentId, UserId,
};
use crate::engine::{Level, Position};

/// A player who has waited longer than this for a game to start is marked as away.
pub(super) const IDLE_THRESHOLD: Seconds = Seconds(30);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub id: MatchId,
    pub nonce: InstanceNonce,
    pub location: ChannelLocation,
    /// The message that shows the match.
    pub board_id: Option<MessageId>,
    pub board_kind: BoardKind,
    /// The page of move menus that the player to move has opened, so that a redraw keeps it.
    pub open_page: Option<u8>,
    /// The latest ping of a daily game, which the next one replaces.
    pub ping_message_id: Option<MessageId>,
    /// Whether a player is new to the game, so that the board opens with its rules.
    pub shows_rules: bool,
    pub language: Language,
    pub terms: Terms,
    pub host: UserId,
    pub guest: Player,
    pub tournament_id: Option<TournamentId>,
    /// An arena match that gives no points.
    pub is_unscored: bool,
    /// A tournament match that began as a challenge, and so cannot be forfeited before it starts.
    pub is_voluntary: bool,
    pub rematch_id: Option<MatchId>,
    pub created_at: Timestamp,
    /// False once the two players have met too often in a day.
    pub is_counted: bool,
    /// The engine helped, so a win stays off the ladder.
    pub is_assisted: bool,
    pub phase: Phase,
    /// Every game, including any whose start is still hidden.
    pub games: Vec<GameRecord>,
    /// Increases with every move and change of phase, which makes older components stale.
    pub revision: u32,
    pub clock: MatchClock,
}

impl Match {
    /// Returns a challenge. It gets its id when it is stored.
    pub fn new_challenge(
        location: ChannelLocation,
        language: Language,
        terms: Terms,
        (host, guest): (UserId, Player),
        now: Timestamp,
    ) -> Self {
        let mut challenge = Self {
            id: MatchId(0),
            nonce: InstanceNonce::default(),
            location,
            board_id: None,
            board_kind: BoardKind::Channel,
            open_page: None,
            ping_message_id: None,
            shows_rules: true,
            is_unscored: false,
            is_voluntary: false,
            language,
            terms,
            host,
            guest,
            tournament_id: None,
            rematch_id: None,
            created_at: now,
            is_counted: true,
            is_assisted: false,
            phase: Phase::Offered,
            games: Vec::new(),
            revision: 0,
            clock: MatchClock::default(),
        };
        challenge.set_phase(Phase::Offered, now);
        challenge
    }

    pub fn get_key(&self) -> MatchKey {
        MatchKey { id: self.id, nonce: Some(self.nonce) }
    }

    pub fn get_player(&self, seat: Seat) -> Player {
        if seat == Seat::Host { Player::Member(self.host) } else { self.guest }
    }

    pub fn list_members(&self) -> impl Iterator<Item = UserId> + use<> {
        [Some(self.host), self.guest.as_member()].into_iter().flatten()
    }

    pub fn find_seat(&self, user_id: UserId) -> Result<Seat, MatchError> {
        let is_seated = |&seat: &Seat| self.get_player(seat) == Player::Member(user_id);
        Seat::BOTH.into_iter().find(is_seated).ok_or(MatchError::NotAPlayer)
    }

    pub fn get_verdict(&self) -> Option<Verdict> {
        if let Phase::Over(verdict) = self.phase { Some(verdict) } else { None }
    }

    /// Returns the games whose starts the players have been shown.
    pub fn list_revealed_games(&self) -> &[GameRecord] {
        let ended_count = self.games.iter().take_while(|game| game.ending.is_some()).count();
        match self.phase {
            Phase::Offered | Phase::ReadyCheck { .. } => &self.games[..ended_count],
            Phase::Playing { .. } | Phase::Over(_) => {
                &self.games[..self.games.len().min(ended_count + 1)]
            }
        }
    }

    /// Returns a number that increases when a game starts or ends, but not with a move.
    pub fn get_game_stage(&self) -> u32 {
        self.list_revealed_games().iter().map(|game| 1 + u32::from(game.ending.is_some())).sum()
    }

    /// Returns the game in which a player is to move.
    pub fn get_active_game(&self) -> Option<&GameRecord> {
        self.list_revealed_games().last().filter(|_| matches!(self.phase, Phase::Playing { .. }))
    }

    /// Returns the position on which the engine must not advise anyone.
    pub fn get_protected_position(&self) -> Option<&Position> {
        self.get_active_game()
            .filter(|_| self.terms.format == MatchFormat::TwoGame)
            .map(GameRecord::position)
    }

    pub fn count_games_won(&self, seat: Seat) -> u8 {
        self.games.iter().filter(|game| game.ending.is_some_and(|e| e.winner == Some(seat))).count()
            as u8
    }

    /// Returns whether a tournament made this pairing, so that a player who does not come forfeits.
    pub fn is_mandatory(&self) -> bool {
        self.tournament_id.is_some() && !self.is_voluntary
    }

    pub fn is_against_engine(&self) -> bool {
        self.guest.as_level().is_some()
    }

    /// Returns whether the ladder counts this game, unless it is assisted.
    pub fn is_ladder_eligible(&self) -> bool {
        let is_ranked = Category::from_variant(self.terms.variant) != Category::Other;
        is_ranked && self.is_against_engine() && self.terms.start.is_none()
    }

    /// Returns whether the member chose the start, and so can make the engine reply to any position.
    pub fn has_custom_start(&self) -> bool {
        self.is_against_engine() && self.terms.start.is_some()
    }

    /// Returns whether this is a casual game in which a player has not moved, and so has no result.
    pub fn is_abortable(&self) -> bool {
        // The challenge, the start and two moves are four revisions, and Undo removes none.
        let is_in_opening =
            self.revision < 4 && self.games.iter().all(|game| game.count_moves() < 2);
        is_in_opening && self.terms.format == MatchFormat::Single
    }

    /// Returns whether the board may not move to `channel_id`. A player who could move it out of the
    /// opponent's view could win on time, or hide a result.
    pub fn is_pinned_to_other_channel(&self, channel_id: ChannelId) -> bool {
        !self.is_against_engine() && self.location.channel_id != channel_id
    }

    /// Returns whether anyone besides the players can see the board.
    pub fn has_audience(&self) -> bool {
        match self.board_kind {
            BoardKind::Channel => self.location.guild_id != GuildId::DIRECT,
            BoardKind::UserInstall => true,
            BoardKind::Private => false,
        }
    }

    fn set_phase(&mut self, phase: Phase, now: Timestamp) {
        self.phase = phase;
        self.revision += 1;
        self.open_page = None;
        self.reset_clock(now);
    }

    fn require_open_challenge(&self) -> Result<(), MatchError> {
        match self.phase {
            Phase::Offered => Ok(()),
            Phase::Over(_) => Err(MatchError::Finished),
            _ => Err(MatchError::AlreadyStarted),
        }
    }

    /// Seats `user_id` as the guest. The caller then calls [`Self::start_match`].
    pub fn accept_challenge(&mut self, user_id: UserId) -> Result<(), MatchError> {
        self.require_open_challenge()?;
        if user_id == self.host {
            return Err(MatchError::OwnChallenge);
        }
        if self.guest != Player::Anyone && self.guest != Player::Member(user_id) {
            return Err(MatchError::NotYourChallenge);
        }
        self.guest = Player::Member(user_id);
        Ok(())
    }

    /// The guest declines, or the host cancels.
    pub fn decline_challenge(&mut self, user_id: UserId, now: Timestamp) -> Result<(), MatchError> {
        self.require_open_challenge()?;
        let verdict = match self.find_seat(user_id).map_err(|_| MatchError::NotYourChallenge)? {
            Seat::Host => Verdict::Cancelled,
            Seat::Guest => Verdict::Declined,
        };
        self.close_match(verdict, now);
        Ok(())
    }

    pub fn start_match(&mut self, now: Timestamp) {
        let phase = match self.terms.format {
            MatchFormat::TwoGame if self.is_timed() => Phase::ReadyCheck { ready: [None; 2] },
            _ => Phase::Playing {
                away: (self.created_at + IDLE_THRESHOLD < now).then_some(Seat::Host),
            },
        };
        self.set_phase(phase, now);
    }

    /// The first press keeps the revision, so that the other player's button stays valid.
    pub fn mark_ready(&mut self, user_id: UserId, now: Timestamp) -> Result<(), MatchError> {
        let seat = self.find_seat(user_id)?;
        let Phase::ReadyCheck { ready } = &mut self.phase else {
            return Err(MatchError::AlreadyStarted);
        };
        ready[seat.index()] = Some(now);
        if let Some(ready_at) = ready[seat.get_opponent().index()] {
            let away = (ready_at + IDLE_THRESHOLD < now).then_some(seat.get_opponent());
            self.set_phase(Phase::Playing { away }, now);
        }
        Ok(())
    }

    /// Returns the position, if `user_id` is to move in it.
    pub fn require_turn(&self, user_id: UserId) -> Result<&Position, MatchError> {
        let seat = self.find_seat(user_id)?;
        match self.get_active_game() {
            Some(game) if game.get_turn() == seat => Ok(game.position()),
            Some(_) => Err(MatchError::NotYourTurn),
            None if self.get_verdict().is_some() => Err(MatchError::Finished),
            None => Err(MatchError::NotStarted),
        }
    }

    pub fn play_move(
        &mut self,
        user_id: UserId,
        text: &str,
        now: Timestamp,
    ) -> Result<(), MatchError> {
        let play = self.require_turn(user_id)?.parse_move(text).map_err(MatchError::Illegal)?;
        self.get_unfinished_game()?.play_move(&play).map_err(MatchError::Illegal)?;
        self.advance_phase(
            self.get_away_seat().filter(|&seat| self.find_seat(user_id) != Ok(seat)),
            now,
        );
        Ok(())
    }

    /// Opens the page of move menus with the index `page`, or closes the open one.
    pub fn open_page(&mut self, user_id: UserId, page: Option<u8>) -> Result<(), MatchError> {
        self.require_turn(user_id)?;
        self.open_page = page;
        Ok(())
    }

    /// Returns the position and the engine's level, if it is the engine's turn.
    pub fn get_engine_turn(&self) -> Option<(&Position, Level)> {
        let game = self.get_active_game()?;
        Some((game.position(), self.get_player(game.get_turn()).as_level()?))
    }

    /// Returns whether the first game is due and has no start yet.
    pub fn needs_start(&self) -> bool {
        self.games.is_empty() && matches!(self.phase, Phase::Playing { .. })
    }

    pub fn needs_engine(&self) -> bool {
        self.needs_start() || self.get_engine_turn().is_some()
    }

    /// Applies the parts of `turn` that still fit the current state.
    pub fn apply_engine_turn(&mut self, turn: &EngineTurn, now: Timestamp) {
        if self.needs_start() {
            self.games = turn.games.clone();
            self.restart_clock(now);
        }
        if let Some((position, reply)) = &turn.reply
            && self.get_engine_turn().is_some_and(|(current, _)| current == position)
            && self.get_unfinished_game().is_ok_and(|game| game.play_move(reply).is_ok())
        {
            self.advance_phase(None, now);
        }
    }

    /// Marks the match as assisted, and returns the position in which `user_id` is to move.
    pub fn mark_assisted(&mut self, user_id: UserId) -> Result<&Position, MatchError> {
        self.require_turn(user_id)?;
        self.guest.as_level().ok_or(MatchError::EngineGamesOnly)?;
        self.is_assisted = true;
        self.require_turn(user_id)
    }

    pub fn undo_move(&mut self, user_id: UserId, now: Timestamp) -> Result<(), MatchError> {
        self.mark_assisted(user_id)?;
        if !self.get_unfinished_game()?.undo_last_turn() {
            return Err(MatchError::NothingToUndo);
        }
        self.advance_phase(None, now);
        Ok(())
    }

    /// Resigns the current game, or the one that is about to start.
    pub fn resign_game(&mut self, user_id: UserId, now: Timestamp) -> Result<(), MatchError> {
        let winner = Some(self.find_seat(user_id)?.get_opponent());
        match self.phase {
            Phase::Offered => self.decline_challenge(user_id, now),
            Phase::Over(_) => Err(MatchError::Finished),
            _ => {
                self.forfeit_game(Ending { winner, reason: EndReason::Resigned }, now);
                Ok(())
            }
        }
    }

    /// Ends the match with `verdict`, and discards any start that was never shown.
    pub fn close_match(&mut self, verdict: Verdict, now: Timestamp) {
        self.games.truncate(self.list_revealed_games().len());
        self.set_phase(Phase::Over(verdict), now);
    }

    fn get_unfinished_game(&mut self) -> Result<&mut GameRecord, MatchError> {
        self.games.iter_mut().find(|game| game.ending.is_none()).ok_or(MatchError::Finished)
    }

    fn forfeit_game(&mut self, ending: Ending, now: Timestamp) {
        let (has_started, is_mandatory) =
            (!self.list_revealed_games().is_empty(), self.is_mandatory());
        match self.games.iter_mut().find(|game| game.ending.is_none()) {
            Some(game) if has_started => {
                game.ending = Some(ending);
                self.advance_phase(None, now);
            }
            _ if is_mandatory => self.close_match(Verdict::Walkover(ending.winner), now),
            _ => self.close_match(Verdict::Aborted, now),
        }
    }

    /// Sets the phase that follows a change to the current game.
    fn advance_phase(&mut self, away: Option<Seat>, now: Timestamp) {
        let ended_count = self.games.iter().filter(|game| game.ending.is_some()).count();
        let next = match self.games.get(ended_count) {
            Some(game) if ended_count > 0 && game.count_moves() == 0 && self.is_timed() => {
                Phase::ReadyCheck { ready: [None; 2] }
            }
            Some(_) => Phase::Playing { away },
            None => Phase::Over(self.compute_verdict()),
        };
        self.set_phase(next, now);
    }

    fn compute_verdict(&self) -> Verdict {
        match self.count_games_won(Seat::Host).cmp(&self.count_games_won(Seat::Guest)) {
            _ if self.is_abortable() => Verdict::Aborted,
            std::cmp::Ordering::Greater => Verdict::Won(Seat::Host),
            std::cmp::Ordering::Less => Verdict::Won(Seat::Guest),
            std::cmp::Ordering::Equal => Verdict::Drawn,
        }
    }
}
