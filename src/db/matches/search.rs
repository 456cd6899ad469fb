//! Listing and counting matches.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use super::row::select_matches;
use crate::db::columns::{decode_rules, decode_stored_position, encode_takes};
use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, Match, MatchDetails, RetainedLimit, Seconds, Timestamp,
    UserId,
};
use crate::engine::{Level, Position, Rules, Variant};

/// How long a challenge that was never accepted is kept. It outlasts the longest challenge, so that
/// the board of an expired one can still be updated.
const UNPLAYED_CHALLENGE_TTL: Seconds = Seconds::days(2);
const DELETION_BATCH_SIZE: u32 = 64;

impl Connection {
    /// Returns the unfinished matches and challenges of `user_id` in every guild, newest first.
    pub async fn list_active_matches(&mut self, user_id: UserId) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            "id IN (SELECT id FROM matches WHERE live AND host = ?1
                UNION ALL SELECT id FROM matches WHERE live AND guest = ?1)
            ORDER BY id DESC",
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the unfinished two-game matches of `user_id` in every guild.
    pub async fn list_active_two_game_matches(
        &mut self,
        user_id: UserId,
    ) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            "+format = 'pair' AND id IN (SELECT id FROM matches WHERE live AND host = ?1
                UNION ALL SELECT id FROM matches WHERE live AND guest = ?1)",
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the challenges and seeks of `host_ids` that are not yet accepted.
    pub async fn list_open_challenges(&mut self, host_ids: &[UserId]) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            r#"phase = '"offered"' AND id IN (SELECT id FROM matches INDEXED BY matches_live_by_host
                WHERE live AND host IN (SELECT value FROM json_each(?)))"#,
            Json(host_ids)
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the latest few matches of `user_id`, finished or not, in every guild.
    pub async fn list_recent_matches(&mut self, user_id: UserId) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            "id IN (
                SELECT * FROM (SELECT id FROM matches WHERE host = ?1 ORDER BY created DESC LIMIT 8)
                UNION ALL
                SELECT * FROM (SELECT id FROM matches WHERE guest = ?1 ORDER BY created DESC LIMIT 8))",
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Counts the finished matches with the game and misère flag of `rules`, among the latest 50 of
    /// `user_id` in each seat.
    pub async fn count_recent_games(&mut self, user_id: UserId, rules: Rules) -> Result<u32> {
        let query = query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM matches WHERE id IN (
                SELECT * FROM (SELECT id FROM matches WHERE host = ?1 ORDER BY created DESC LIMIT 50)
                UNION ALL
                SELECT * FROM (SELECT id FROM matches WHERE guest = ?1 ORDER BY created DESC LIMIT 50))
            AND NOT live AND games <> '[]' AND (game, misere) = (?2, ?3)"#,
            user_id,
            rules.game(),
            rules.is_misere()
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns how many other matches between the players of `matchup` count toward their limit:
    /// those in its guild that are as rated or casual as it is, and were created after `since`.
    pub async fn count_recent_encounters(
        &mut self,
        matchup: &Match,
        since: Timestamp,
        now: Timestamp,
    ) -> Result<u32> {
        let Some(guest_id) = matchup.guest.as_member() else { return Ok(0) };
        let query = query_scalar!(
            r#"SELECT count(*) + (SELECT count(*) FROM retained_limits
                    WHERE guild = ?4 AND kind = ?7 AND until > ?8
                    AND ((member = ?1 AND other = ?2) OR (member = ?2 AND other = ?1))) AS "count!: u32"
            FROM matches
            WHERE ((host = ?1 AND guest = ?2) OR (host = ?2 AND guest = ?1)) AND created > ?3
                AND +guild = ?4 AND rated = ?5 AND counts AND id <> ?6
                AND CASE WHEN live THEN phase <> '"offered"'
                    ELSE EXISTS (SELECT 1 FROM results WHERE match_id = matches.id AND NOT voided) END"#,
            matchup.host,
            guest_id,
            since,
            matchup.location.guild_id,
            matchup.terms.rated,
            matchup.id,
            if matchup.terms.rated { RetainedLimit::Rated } else { RetainedLimit::Casual },
            now,
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns how many challenges from `host_id` to `guest_id` after `since` led to no game.
    pub async fn count_unplayed_challenges(
        &mut self,
        [host_id, guest_id]: [UserId; 2],
        since: Timestamp,
        now: Timestamp,
    ) -> Result<u32> {
        let query = query_scalar!(
            r#"SELECT count(*) + (SELECT count(*) FROM retained_limits
                    WHERE member = ?1 AND other = ?2 AND kind = ?5 AND until > ?4) AS "count!: u32"
            FROM matches WHERE host = ?1 AND guest = ?2 AND created > ?3 AND games = '[]'
                AND (tournament IS NULL OR voluntary) AND (NOT live OR phase = '"offered"')"#,
            host_id,
            guest_id,
            since,
            now,
            RetainedLimit::Challenge
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns the current position of each active two-game match in `guild_id`.
    pub async fn list_protected_positions(&mut self, guild_id: GuildId) -> Result<Vec<Position>> {
        // One row for each rule, because a large guild has thousands of positions.
        let query = query!(
            r#"SELECT game AS "game!", protected_takes,
                group_concat(protected_position, char(10)) AS "lines!: String"
            FROM matches
            WHERE guild = ? AND live = 1 AND format = 'pair' AND protected_position IS NOT NULL
            GROUP BY game, protected_takes"#,
            guild_id
        );
        let mut positions = Vec::new();
        for row in query.fetch_all(self.as_executor()).await? {
            let rules = decode_rules(row.game, false, row.protected_takes.as_deref())?;
            for line in row.lines.lines() {
                positions.push(decode_stored_position(rules, line)?);
            }
        }
        Ok(positions)
    }

    /// Returns up to `limit` seeks at `location` or in its channel's `parent_id`, oldest first.
    pub async fn list_seeks(
        &mut self,
        location: ChannelLocation,
        parent_id: Option<ChannelId>,
        limit: u32,
    ) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            "id IN (SELECT id FROM matches INDEXED BY matches_seeks
                WHERE guild = ? AND channel IN (?, ?) AND live AND guest IS NULL AND level IS NULL
                ORDER BY id LIMIT ?)
            ORDER BY id",
            location.guild_id,
            location.channel_id,
            parent_id,
            limit
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns up to `limit` matches in progress that `watcher_id` is not playing, newest first:
    /// those at `location`, in its channel's `parent_id`, or in a tournament of either.
    pub async fn list_watchable_matches(
        &mut self,
        location: ChannelLocation,
        parent_id: Option<ChannelId>,
        watcher_id: UserId,
        limit: u32,
    ) -> Result<Vec<MatchDetails>> {
        let query = select_matches!(
            r#"id IN (SELECT id FROM matches INDEXED BY matches_to_watch
                WHERE guild = ?1 AND live AND guest IS NOT NULL AND phase <> '"offered"'
                    AND ?4 NOT IN (host, guest) AND (channel IN (?2, ?3) OR channel IN
                        (SELECT thread FROM tournaments WHERE guild = ?1 AND channel IN (?2, ?3)))
                ORDER BY id DESC LIMIT ?5)
            ORDER BY id DESC"#,
            location.guild_id,
            location.channel_id,
            parent_id,
            watcher_id,
            limit
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the levels that `user_id` has beaten at `variant`, unassisted and from drawn starts.
    pub async fn list_beaten_levels(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        variant: Variant,
    ) -> Result<Vec<Level>> {
        let rules = variant.rules();
        let query = query_scalar!(
            r#"SELECT value + 0 AS "level!: Level" FROM json_each('[1,2,3,4,5]') WHERE EXISTS (SELECT 1
                FROM results r INDEXED BY results_over_engine CROSS JOIN matches m ON m.id = r.match_id
                WHERE r.member = ? AND r.guild = ? AND r.level = value AND r.level IS NOT NULL
                    AND score = 'W' AND NOT voided AND NOT assisted AND start IS NULL
                    AND (game, misere, heaps) = (?, ?, ?) AND takes IS ?)"#,
            user_id,
            guild_id,
            rules.game(),
            rules.is_misere(),
            variant.heaps() as u8,
            encode_takes(rules)
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns whether [`Transaction::delete_unplayed_challenges`] has anything to delete.
    pub async fn has_unplayed_challenges(&mut self, now: Timestamp) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM matches INDEXED BY matches_unplayed
                WHERE created < ? AND NOT live
                AND phase IN ('{"over":"declined"}', '{"over":"cancelled"}', '{"over":"expired"}'))
            AS "found!: bool""#,
            now - UNPLAYED_CHALLENGE_TTL
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Deletes a batch of old challenges and seeks that nobody accepted. Returns whether more remain.
    pub async fn delete_unplayed_challenges(&mut self, now: Timestamp) -> Result<bool> {
        let query = query!(
            r#"DELETE FROM matches WHERE id IN (SELECT id FROM matches INDEXED BY matches_unplayed
                WHERE created < ? AND NOT live
                AND phase IN ('{"over":"declined"}', '{"over":"cancelled"}', '{"over":"expired"}')
                LIMIT ?)"#,
            now - UNPLAYED_CHALLENGE_TTL,
            DELETION_BATCH_SIZE
        );
        let deleted_count = query.execute(self.as_executor()).await?.rows_affected();
        Ok(deleted_count == u64::from(DELETION_BATCH_SIZE))
    }
}
