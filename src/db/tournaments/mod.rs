//! Reading and writing one tournament.

mod search;
mod series;

use serde::Serialize;
use sqlx::query;
use sqlx::types::Json;

use super::columns::{decode_stored_variant, encode_takes};
use super::{Connection, Result, Transaction};
use crate::domain::{
    ChannelLocation, Entrant, Pairing, Timestamp, Tournament, TournamentId, TournamentPlan,
    TournamentResource,
};

/// Returns `rounds` with each pairing as an array of its fields, which is a third of the size of an
/// object. A league has up to 8,128 pairings. [`Pairing`] deserializes from either form.
fn encode_rounds(rounds: &[Vec<Pairing>]) -> Vec<Vec<impl Serialize>> {
    let encode_pairing = |&Pairing { host, guest, match_id, result, is_extra }: &Pairing| {
        let result = result.map(|scores| scores.map(|score| (score.half_points, score.games)));
        (host, guest, match_id, result, is_extra)
    };
    rounds.iter().map(|round| round.iter().map(encode_pairing).collect()).collect()
}

impl Connection {
    pub async fn get_tournament(&mut self, id: TournamentId) -> Result<Option<Tournament>> {
        let query = query!(
            r#"SELECT nonce, guild, channel, organiser, language, name, game, misere, heaps, clock,
              rated, system, starts, weekly, stage, opened, started, ended, message, thread,
              podium_message, entrants, rounds, idle_since, takes, series AS "series: TournamentId"
            FROM tournaments WHERE id = ?"#,
            id
        );
        let Some(row) = query.fetch_optional(self.as_executor()).await? else { return Ok(None) };
        let plan = TournamentPlan {
            name: row.name,
            variant: decode_stored_variant(row.game, row.misere, row.heaps, row.takes.as_deref())?,
            clock: row.clock,
            is_rated: row.rated,
            system: row.system.0,
            starts_at: row.starts,
            weekly: row.weekly.map(|weekly| weekly.0),
        };
        let barred_user_ids = self.list_barred_users(row.guild).await?;
        let entrants = row.entrants.0.into_iter().map(|(user, is_withdrawn)| Entrant {
            user_id: user,
            is_withdrawn,
            is_barred: barred_user_ids.contains(&user),
        });
        Ok(Some(Tournament {
            id,
            nonce: row.nonce,
            location: ChannelLocation { guild_id: row.guild, channel_id: row.channel },
            organiser_id: row.organiser,
            language: row.language,
            plan,
            series_id: row.series,
            status: row.stage,
            opened_at: row.opened,
            started_at: row.started,
            ended_at: row.ended,
            message_id: row.message,
            thread_id: row.thread,
            podium_message_id: row.podium_message,
            entrants: entrants.collect(),
            rounds: row.rounds.0,
            idle_since: row.idle_since,
        }))
    }
}

impl Transaction {
    /// Inserts `tournament` and assigns its id. A weekly one without a series begins its own.
    pub async fn insert_tournament(&mut self, tournament: &mut Tournament) -> Result<()> {
        let Tournament { location, plan, .. } = &*tournament;
        let query = query!(
            "INSERT INTO tournaments (guild, channel, organiser, language, nonce, opened, name,
              folded_name, game, misere, heaps, clock, rated, system, starts, weekly, takes)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            location.guild_id,
            location.channel_id,
            tournament.organiser_id,
            tournament.language,
            tournament.nonce,
            tournament.opened_at,
            plan.name,
            plan.name.as_deref().map(search::fold_name),
            plan.variant.rules().game(),
            plan.variant.rules().is_misere(),
            plan.variant.heaps() as u8,
            plan.clock,
            plan.is_rated,
            Json(plan.system),
            plan.starts_at,
            plan.weekly.map(Json),
            encode_takes(plan.variant.rules()),
        );
        let row_id = query.execute(self.as_executor()).await?.last_insert_rowid();
        tournament.id = TournamentId(row_id);
        if tournament.plan.weekly.is_some() {
            tournament.series_id.get_or_insert(tournament.id);
        }
        self.update_tournament(tournament, tournament.opened_at).await
    }

    /// Saves the mutable fields of `tournament`, except its Discord resources. Until it has ended,
    /// its season follows the guild's.
    pub async fn update_tournament(
        &mut self,
        tournament: &Tournament,
        now: Timestamp,
    ) -> Result<()> {
        let entrants = tournament.entrants.iter();
        let entrants =
            Vec::from_iter(entrants.map(|entrant| (entrant.user_id, entrant.is_withdrawn)));
        let query = query!(
            "UPDATE tournaments SET organiser = ?, stage = ?, started = ?, ended = ?,
              entrants = ?, rounds = ?, idle_since = ?, due = ?, series = ?, scores = ?,
              season = coalesce((SELECT season FROM servers
                WHERE guild = tournaments.guild AND tournaments.ended IS NULL), season)
            WHERE id = ?",
            tournament.organiser_id,
            tournament.status,
            tournament.started_at,
            tournament.ended_at,
            Json(entrants),
            Json(encode_rounds(&tournament.rounds)),
            tournament.idle_since,
            tournament.get_next_update_time(now),
            tournament.series_id,
            tournament.series_id.map(|_| Json(tournament.compute_series_scores())),
            tournament.id,
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Makes an update of the tournament `id` due at `time`, unless one is due earlier.
    pub async fn schedule_tournament_update(
        &mut self,
        id: TournamentId,
        time: Timestamp,
    ) -> Result<()> {
        let query = query!(
            "UPDATE tournaments SET due = min(coalesce(due, ?1), ?1) WHERE id = ?2",
            time,
            id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn save_tournament_resource(
        &mut self,
        id: TournamentId,
        resource: TournamentResource,
    ) -> Result<()> {
        let query = match resource {
            TournamentResource::Standings(message_id) => {
                query!("UPDATE tournaments SET message = ? WHERE id = ?", message_id, id)
            }
            TournamentResource::Thread(thread_id) => {
                query!("UPDATE tournaments SET thread = ? WHERE id = ?", thread_id, id)
            }
            TournamentResource::Podium(message_id) => {
                query!("UPDATE tournaments SET podium_message = ? WHERE id = ?", message_id, id)
            }
        };
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairings_are_read_from_objects_and_arrays_and_written_as_arrays() {
        let objects = r#"[[{"host":0,"guest":1,"match_id":9,
            "result":[{"half_points":2,"games":1},{"half_points":0,"games":0}]}],
            [{"host":2,"guest":null,"match_id":null,"result":null,"is_extra":true}]]"#;
        let arrays = "[[[0,1,9,[[2,1],[0,0]],false]],[[2,null,null,null,true]]]";
        let [old, new]: [Vec<Vec<Pairing>>; 2] =
            [objects, arrays].map(|json| serde_json::from_str(json).unwrap());
        assert_eq!(old, new);
        assert_eq!(serde_json::to_string(&encode_rounds(&old)).unwrap(), arrays);
    }
}
