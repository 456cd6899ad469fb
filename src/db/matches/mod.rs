//! Reading and writing one match.

mod clocks;
mod row;
mod search;

use sqlx::query;
use sqlx::types::Json;

use self::row::{StoredGame, select_matches};
use super::columns::encode_takes;
use super::{Connection, Result, Transaction};
use crate::domain::{Match, MatchDetails, MatchFeedback, MatchId, Terms};
use crate::engine::Position;

impl Connection {
    pub async fn get_match(&mut self, id: MatchId) -> Result<Option<MatchDetails>> {
        let found = select_matches!("id = ?", id).fetch_optional(self.as_executor()).await?;
        let Some(mut details) = found else { return Ok(None) };
        if details.matchup.get_verdict().is_some() {
            (details.rating_changes, details.is_voided) = self.get_rating_effect(id).await?;
        }
        Ok(Some(details))
    }
}

impl Transaction {
    /// Stores `matchup` as a new match, and sets its id.
    pub async fn insert_match(&mut self, matchup: &mut Match) -> Result<()> {
        let Terms { variant, clock, format, rated, ref start, first } = matchup.terms;
        let query = query!(
            "INSERT INTO matches (nonce, guild, channel, board_kind, language, game, misere, heaps,
                takes, clock, format, rated, start, first, host, guest, level, tournament, unscored,
                voluntary, created, live, counts, shows_rules)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            matchup.nonce,
            matchup.location.guild_id,
            matchup.location.channel_id,
            matchup.board_kind,
            matchup.language,
            variant.rules().game(),
            variant.rules().is_misere(),
            variant.heaps() as u8,
            encode_takes(variant.rules()),
            clock,
            format,
            rated,
            start.as_ref().map(Position::to_string),
            first,
            matchup.host,
            matchup.guest.as_member(),
            matchup.guest.as_level(),
            matchup.tournament_id,
            matchup.is_unscored,
            matchup.is_voluntary,
            matchup.created_at,
            matchup.get_verdict().is_none(),
            matchup.is_counted,
            matchup.shows_rules,
        );
        matchup.id = MatchId(query.execute(self.as_executor()).await?.last_insert_rowid());
        self.save_match_progress(matchup).await
    }

    /// Writes what differs between `before` and `after`. An ordinary move takes one statement, and
    /// leaves the indexed status columns alone.
    pub async fn update_match(&mut self, before: &Match, after: &Match) -> Result<()> {
        let get_status = |matchup: &Match| {
            let Match { guest, location, is_counted, rematch_id, shows_rules, .. } = *matchup;
            (guest, location, is_counted, rematch_id, shows_rules, matchup.get_verdict())
        };
        if get_status(before) != get_status(after) {
            self.save_match_status(after).await?;
        }
        if before != after {
            self.save_match_progress(after).await?;
        }
        Ok(())
    }

    pub async fn save_feedback(&mut self, id: MatchId, feedback: MatchFeedback) -> Result<()> {
        let query = query!("UPDATE matches SET feedback = ? WHERE id = ?", Json(feedback), id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    async fn save_match_status(&mut self, matchup: &Match) -> Result<()> {
        let query = query!(
            "UPDATE matches SET guest = ?, channel = ?, live = ?, counts = ?, rematch = ?,
                shows_rules = ?
            WHERE id = ?",
            matchup.guest.as_member(),
            matchup.location.channel_id,
            matchup.get_verdict().is_none(),
            matchup.is_counted,
            matchup.rematch_id,
            matchup.shows_rules,
            matchup.id,
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    async fn save_match_progress(&mut self, matchup: &Match) -> Result<()> {
        let protected = matchup.get_protected_position();
        let query = query!(
            "UPDATE matches SET board = ?, open_page = ?, ping_message = ?, assisted = ?, phase = ?,
                games = ?, revision = ?, deadline = ?, delivery_pending = ?, protected_position = ?,
                protected_takes = ?
            WHERE id = ?",
            matchup.board_id, matchup.open_page, matchup.ping_message_id, matchup.is_assisted, Json(matchup.phase),
            Json(Vec::from_iter(matchup.games.iter().map(StoredGame::from_record))),
            matchup.revision, matchup.get_deadline(), matchup.is_delivery_pending(), protected.map(Position::to_string),
            protected.and_then(|position| encode_takes(position.rules())), matchup.id,
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
