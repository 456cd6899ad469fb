//! Exporting a user's data.

use sqlx::query_scalar;

use crate::db::{Connection, Result};
use crate::domain::{Fingerprint, UserId};

impl Connection {
    /// Returns everything stored about `user_id`, as a JSON object.
    ///
    /// Ids are strings, because they exceed JavaScript's integer range. The games of an active match
    /// are omitted, because they may include a start that its players must not see yet.
    pub async fn export_user_data(&mut self, user_id: UserId) -> Result<String> {
        let subscriptions = self.export_series_subscriptions(user_id).await?;
        let puzzle_posts = self.export_puzzle_post_data(user_id).await?;
        let query = query_scalar!(
            r#"SELECT json_object(
              'member', CAST(?1 AS TEXT),
              'preferences', json((SELECT json_object('refuses_challenges', refuses, 'lessons_done', lessons)
                FROM members WHERE member = ?1)),
              'names', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT), 'name', name))
                FROM names WHERE member = ?1)),
              'barred_in', json((SELECT json_group_array(CAST(guild AS TEXT)) FROM bars WHERE member = ?1)),
              'kept_after_erasure', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT),
                  'kind', kind, 'until', until)) FROM retained_limits WHERE member = ?1 OR other = ?1)),
              'advised_puzzles', json((SELECT json_group_array(json_object('puzzle', puzzle, 'until', expires_at))
                FROM advised_puzzles WHERE user_id = ?1)),
              'standings', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT), 'season', season,
                  'game', category, 'rating', rating, 'deviation', deviation, 'volatility', volatility,
                  'played', played, 'wins', wins, 'ladder_level', level, 'ladder_streak', streak))
                FROM standings_sets l CROSS JOIN standings ON standings_set = l.id AND member = ?1 WHERE current)),
              'matches', json((SELECT json_group_array(json_object('id', m.id, 'server', CAST(m.guild AS TEXT),
                  'channel', CAST(channel AS TEXT), 'message', CAST(board AS TEXT),
                  'created', created, 'host', CAST(host AS TEXT), 'guest', CAST(guest AS TEXT),
                  'engine_level', m.level, 'game', game, 'misere', misere, 'takes', takes,
                  'clock', clock, 'rated', m.rated,
                  'state', json(phase), 'games', json(iif(live, NULL, games)), 'result', score, 'voided', voided))
                FROM matches m LEFT JOIN results r ON r.match_id = m.id AND r.seat = (host <> ?1)
                WHERE host = ?1 OR guest = ?1)),
              'puzzle_records', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT),
                  'solved', solved, 'streak', streak, 'best_streak', best_streak))
                FROM solvers WHERE member = ?1)),
              'runs', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT), 'kind', kind,
                  'best', best, 'best_at', best_at, 'score', score, 'misses', misses, 'takes', takes))
                FROM runs WHERE member = ?1)),
              'daily_ping_in', json((SELECT json_group_array(CAST(guild AS TEXT)) FROM subscribers WHERE member = ?1)),
              'puzzle_answers', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT),
                  'day', date(day * 86400, 'unixepoch'), 'answer', answer, 'correct', correct,
                  'answered', answered))
                FROM puzzle_answers WHERE member = ?1)),
              'tournaments', json((SELECT json_group_array(json_object('id', id, 'server', CAST(guild AS TEXT),
                  'name', name, 'organiser', organiser = ?1,
                  'podium', (SELECT place FROM podiums WHERE tournament = id AND member = ?1)))
                FROM tournaments WHERE organiser = ?1 OR instr(entrants, '[' || ?1 || ','))),
              'weekly_reminders', json(?2),
              'problems_and_races', json(?3),
              'times_erased', coalesce((SELECT erasure_count FROM erasure_records WHERE fingerprint = ?4), 0),
              'admin_actions', json((SELECT json_group_array(json_object('server', CAST(guild AS TEXT), 'at', at,
                  'action', action, 'by_you', admin = ?1))
                FROM admin_log WHERE admin = ?1 OR (subject = ?1 AND action IN ('bar', 'unbar')))))
            AS "json!: String""#,
            user_id,
            subscriptions,
            puzzle_posts,
            Fingerprint::from_user(user_id)
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}
