//! Starting matches: challenges, seeks, games against the engine and rematches.

use std::slice;

use super::limits::{
    check_challenge_limits, check_no_newer_pairing, check_players, is_any_barred,
    is_within_encounter_limit,
};
use crate::db::{Connection, Transaction};
use crate::domain::{
    AnalysisQuery, BoardKind, FirstMover, GameRecord, InstanceNonce, Match, MatchDetails,
    MatchFormat, MatchId, MatchKey, MatchOptions, Phase, Ping, Player, Seat, Terms, UserId,
    Verdict,
};
use crate::engine::Level;
use crate::service::{
    ActionResult, Caller, DisqualifiedMatches, MatchRef, MatchTransaction, PlayerAction, Result,
    Service, User, UserError, disqualify_ladder_matches, load_settings, resolve_post_language,
    update_other_match,
};

/// A board opens with the rules until each player has finished this many games under them.
const MIN_EXPERIENCED_GAMES: u32 = 3;

/// Whom a member wants to play.
#[derive(Debug, Clone)]
pub enum OpponentChoice {
    Engine,
    Anyone,
    Member(User),
    OtherBot,
}

impl Service {
    pub async fn create_challenge(
        &self,
        caller: &Caller,
        opponent: OpponentChoice,
        options: &MatchOptions,
    ) -> Result<ActionResult> {
        let mut terms = options.build_terms(matches!(opponent, OpponentChoice::Engine))?;
        let guest = match (&opponent, options.level) {
            (OpponentChoice::Engine, Some(level)) => Player::Engine(level),
            (OpponentChoice::Engine, None) => {
                Player::Engine(self.get_next_level(caller, terms.variant).await?)
            }
            (OpponentChoice::Anyone, _) => Player::Anyone,
            (OpponentChoice::Member(user), _) if user.id != caller.user_id() => {
                Player::Member(user.id)
            }
            (OpponentChoice::Member(_), _) => return Err(UserError::ChallengeSelf.into()),
            (OpponentChoice::OtherBot, _) => return Err(UserError::ChallengeBot.into()),
        };
        // The engine's first move could empty a heap, and a beginner would never distribute one.
        let is_start_drawn = terms.start.is_none() && !terms.variant.rules().game().is_counting();
        if guest == Player::Engine(Level::EASIEST) && is_start_drawn {
            terms.first.get_or_insert(FirstMover::Me);
        }
        if terms.rated && options.rated.is_none() && !self.can_play_rated(caller, guest).await? {
            (terms.rated, terms.format) = (false, MatchFormat::Single);
        }
        let challenge = self.build_match(caller, guest, terms).await?;
        if guest == Player::Anyone {
            return self.pair_or_insert_seek(caller, challenge).await;
        }
        let mut tx = self.database.begin_write().await?;
        if let OpponentChoice::Member(user) = &opponent {
            tx.save_name(caller.guild_id(), user.id, &user.name).await?;
        }
        let inserted = self.insert_challenge(&mut tx, caller, challenge).await?;
        self.commit_challenge(tx, inserted).await
    }

    async fn can_play_rated(&self, caller: &Caller, guest: Player) -> Result<bool> {
        let user_ids = [Some(caller.user_id()), guest.as_member()].into_iter().flatten();
        let mut db = self.database.acquire_reader().await?;
        Ok(!caller.is_user_install && !is_any_barred(&mut db, caller.guild_id(), user_ids).await?)
    }

    /// Starts a small game against level 1, in which the caller moves first.
    pub async fn start_easy_game(&self, caller: &Caller) -> Result<ActionResult> {
        let terms = MatchOptions { first: Some(FirstMover::Me), ..MatchOptions::default() }
            .build_terms(true)?;
        let mut matchup = self.build_match(caller, Player::Engine(Level::EASIEST), terms).await?;
        let start = self.spawn_engine_task(|solver, rng| solver.draw_easy_start(rng)).await?;
        matchup.games = vec![GameRecord::new(start, Seat::Host)];
        let mut tx = self.database.begin_write().await?;
        let inserted = self.insert_challenge(&mut tx, caller, matchup).await?;
        self.commit_challenge(tx, inserted).await
    }

    /// Offers the same terms with the first move swapped, or accepts the opponent's offer of them.
    pub async fn request_rematch(&self, caller: &Caller, key: MatchKey) -> Result<ActionResult> {
        let previous = self.get_visible_match(caller, key).await?.matchup;
        let seat = previous.find_seat(caller.user_id())?;
        let guest = previous.get_player(seat.get_opponent());
        if previous.get_verdict().is_none() || previous.tournament_id.is_some() {
            return Err(UserError::Outdated.into());
        }
        if guest == Player::Anyone || guest.as_member().is_some_and(UserId::is_erased) {
            return Err(UserError::OpponentUnavailable.into());
        }
        let moved_first = previous.games.first().map(|game| game.first == seat);
        let first =
            moved_first.map(
                |has_moved_first| {
                    if has_moved_first { FirstMover::Opponent } else { FirstMover::Me }
                },
            );
        // 21 has only one start, so a swap would give the engine the winning side.
        let is_side_fixed =
            previous.is_against_engine() && previous.terms.variant.rules().game().is_counting();
        let first = if is_side_fixed { previous.terms.first } else { first };
        let draft = self.build_match(caller, guest, Terms { first, ..previous.terms }).await?;

        let mut match_tx = self.begin_match_transaction(key.id).await?;
        if let Some(next) = match_tx.details.matchup.rematch_id
            && let Some(next) = match_tx.tx.get_match(next).await?.map(|details| details.matchup)
            && next.get_verdict().is_none()
        {
            drop(match_tx);
            if next.phase == Phase::Offered && next.host != caller.user_id() {
                return self
                    .perform_action(
                        caller,
                        MatchRef::at_any_revision(next.get_key()),
                        PlayerAction::Accept,
                    )
                    .await;
            }
            return Err(UserError::RematchExists(next.id).into());
        }
        let inserted = self.insert_challenge(&mut match_tx.tx, caller, draft).await?;
        match_tx.details.matchup.rematch_id = Some(inserted.0);
        self.commit_challenge(self.save_match(match_tx).await?.0, inserted).await
    }

    /// Returns a match that is not stored yet. Against the engine, it has started.
    pub(in crate::service) async fn build_match(
        &self,
        caller: &Caller,
        guest: Player,
        terms: Terms,
    ) -> Result<Match> {
        let (players, now) = ((caller.user_id(), guest), self.now());
        self.prepare_tables(terms.get_hardest_position()).await?;
        let mut matchup =
            Match::new_challenge(caller.location, caller.language, terms, players, now);
        matchup.nonce = InstanceNonce::generate(&mut self.create_rng());
        matchup.board_kind = match (caller.is_response_private, caller.is_user_install) {
            (true, _) => BoardKind::Private,
            (false, true) => BoardKind::UserInstall,
            (false, false) => BoardKind::Channel,
        };
        if !matchup.is_against_engine() {
            return match matchup.board_kind {
                BoardKind::Private => Err(UserError::ChallengeInvisible.into()),
                BoardKind::UserInstall if matchup.terms.rated => {
                    Err(UserError::RatedInGuildsOnly.into())
                }
                BoardKind::UserInstall => Ok(matchup),
                BoardKind::Channel => caller.require_guild().map(|()| matchup),
            };
        }
        matchup.shows_rules =
            has_beginner(&mut self.database.acquire_reader().await?, &matchup).await?;
        let start = Vec::from_iter(matchup.terms.start.as_ref().map(AnalysisQuery::Position));
        self.check_analysis_allowed(caller, &start, true).await?;
        matchup.start_match(now);
        matchup.apply_engine_turn(&self.compute_engine_turn(matchup.clone()).await?, now);
        Ok(matchup)
    }

    pub(in crate::service) async fn insert_challenge(
        &self,
        tx: &mut Transaction,
        caller: &Caller,
        mut matchup: Match,
    ) -> Result<(MatchId, DisqualifiedMatches)> {
        if matchup.board_kind == BoardKind::Private {
            load_settings(tx, caller).await?;
        } else {
            matchup.language = resolve_post_language(tx, caller).await?;
        }
        check_players(tx, &matchup).await?;
        check_challenge_limits(tx, &matchup, self.now()).await?;
        tx.save_name(caller.guild_id(), caller.user_id(), &caller.user.name).await?;
        matchup.is_counted = is_within_encounter_limit(tx, &matchup, self.now()).await?;
        // The engine's play from a custom start is equivalent to analysis.
        let disqualified = match matchup.has_custom_start() {
            true => disqualify_ladder_matches(tx, caller, |_| true).await?,
            false => None,
        };
        if matchup.phase != Phase::Offered {
            self.cancel_timed_challenges(tx, slice::from_ref(&matchup)).await?;
        }
        tx.insert_match(&mut matchup).await?;
        Ok((matchup.id, disqualified))
    }

    pub(in crate::service) async fn commit_challenge(
        &self,
        tx: Transaction,
        (id, disqualified): (MatchId, DisqualifiedMatches),
    ) -> Result<ActionResult> {
        let details = self.commit_match(MatchTransaction::load(tx, id).await?).await?;
        let ping = details.matchup.guest.as_member().map(|_| Ping::Challenged);
        Ok(ActionResult {
            has_changed: true,
            ping,
            disqualified,
            ..ActionResult::from_details(details)
        })
    }

    pub(in crate::service) async fn accept_challenge(
        &self,
        match_tx: &mut MatchTransaction,
        caller: &Caller,
    ) -> Result<()> {
        let MatchTransaction { tx, details, .. } = match_tx;
        details.matchup.accept_challenge(caller.user_id())?;
        check_players(tx, &details.matchup).await?;
        check_no_newer_pairing(tx, &details.matchup, caller.user_id()).await?;
        tx.save_name(caller.guild_id(), caller.user_id(), &caller.user.name).await?;
        details.names[Seat::Guest.index()] = Some(caller.user.name.clone());
        self.start_match(tx, &mut details.matchup).await?;
        self.cancel_timed_challenges(tx, slice::from_ref(&details.matchup)).await
    }

    /// Starts a match between members whose seats are both taken.
    pub(in crate::service) async fn start_match(
        &self,
        db: &mut Connection,
        matchup: &mut Match,
    ) -> Result<()> {
        matchup.is_counted = is_within_encounter_limit(db, matchup, self.now()).await?;
        matchup.shows_rules = has_beginner(db, matchup).await?;
        matchup.start_match(self.now());
        Ok(())
    }

    /// Cancels the timed challenges of the players in `started`, who would get a second clock.
    pub(in crate::service) async fn cancel_timed_challenges(
        &self,
        tx: &mut Transaction,
        started: &[Match],
    ) -> Result<()> {
        let players =
            started.iter().filter(|matchup| matchup.is_timed()).flat_map(Match::list_members);
        for MatchDetails { matchup: challenge, .. } in
            tx.list_open_challenges(&Vec::from_iter(players)).await?
        {
            if challenge.is_timed() && started.iter().all(|matchup| matchup.id != challenge.id) {
                update_other_match(tx, &challenge, |challenge| {
                    challenge.close_match(Verdict::Cancelled, self.now())
                })
                .await?;
            }
        }
        Ok(())
    }
}

async fn has_beginner(db: &mut Connection, matchup: &Match) -> Result<bool> {
    for user_id in matchup.list_members() {
        let game_count = db.count_recent_games(user_id, matchup.terms.variant.rules()).await?;
        if game_count < MIN_EXPERIENCED_GAMES {
            return Ok(true);
        }
    }
    Ok(false)
}
