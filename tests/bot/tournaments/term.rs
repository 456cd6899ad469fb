//! A seeded term of a small club: eight members in three time zones, with a league and a weekly
//! arena. Members are online only in their own evening, so never more than three at once.

use std::collections::{BTreeMap, BTreeSet};

use distributive_nim::engine::Rules;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::league::{find_opponent_value, open_league, play_league_win, send_challenge};
use super::{find_players, play_tournament_win, wait_for_board, wait_for_post};
use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{START_TIME, TestBot, find_best_move, resign_game};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
const WEEK_COUNT: i64 = 4;

/// Each zone's evening in hours after noon UTC, and its members. A lower index is a stronger player.
const LONDON: (i64, &[usize]) = (8, &[0, 2, 4]);
const NEW_YORK: (i64, &[usize]) = (13, &[1, ABSENTEE]);
const TOKYO: (i64, &[usize]) = (23, &[3, LATECOMER, SPECTATOR]);

/// Joins the league in its second week.
const LATECOMER: usize = 5;
/// Joins the league, and never returns.
const ABSENTEE: usize = 6;
/// Reads the standings, and enters nothing.
const SPECTATOR: usize = 7;

struct Term {
    bot: TestBot,
    members: Vec<Member>,
    league: Message,
    rng: StdRng,
}

impl Term {
    /// Also resets Discord's rate limits, as the time between two actions of a member would.
    async fn wait_for_idle(&self) {
        self.bot.wait_for_idle().await;
        self.bot.discord.lock_state().rate_limit_windows.clear();
    }

    async fn advance_clock_to(&self, time: i64) {
        self.wait_for_idle().await;
        self.bot.advance_clock(time - self.bot.now());
    }

    /// Returns the board of each league challenge that `member` must answer and each match that they
    /// are playing, with the opponent's index.
    async fn list_boards(&self, member: &Member) -> Vec<(Message, usize)> {
        self.wait_for_idle().await;
        let sql = r#"SELECT board, iif(host = ?1, guest, host) FROM matches WHERE live AND voluntary
            AND deadline > ?2 AND (guest = ?1 OR (host = ?1 AND phase <> '"offered"')) ORDER BY id"#;
        let query = sqlx::query_as(sql).bind(member.id as i64).bind(self.bot.now());
        let rows: Vec<(u64, u64)> =
            query.fetch_all(&mut self.bot.connect_database().await).await.unwrap();
        let find_index = |id| self.members.iter().position(|member| member.id == id).unwrap();
        let load = |(board_id, opponent_id)| {
            (self.bot.discord.get_message(board_id), find_index(opponent_id))
        };
        rows.into_iter().map(load).collect()
    }

    /// The member at `index` accepts their challenges, and then moves or, if weaker, resigns a game.
    async fn attend_daily_matches(&self, index: usize) {
        let member = &self.members[index];
        for (mut board, opponent) in self.list_boards(member).await {
            if board.parse_mover().is_none() {
                board = member.press_button(&board, "Accept").await;
            }
            while board.parse_mover() == Some(member.id) {
                if index < opponent {
                    member.type_move(&board, &find_best_move(Rules::DISTRIBUTIVE, &board)).await;
                } else {
                    resign_game(member, &board).await;
                }
                self.wait_for_idle().await;
                board = self.bot.discord.get_message(board.id);
            }
        }
    }

    /// The member at `index` challenges a random opponent: at once if they are among `online`.
    async fn challenge_opponent(&mut self, index: usize, online: &[usize]) {
        let Self { members, league, rng, .. } = self;
        let fixtures = members[index].press_button(league, "Play").await;
        let is_listed = |&other: &usize| find_opponent_value(&fixtures, &members[other]).is_some();
        let opponents = Vec::from_iter((0..members.len()).filter(is_listed));
        let Some(&other) = opponents.choose(rng) else { return };
        if online.contains(&other) {
            play_league_win(league, &members[index.min(other)], &members[index.max(other)]).await;
        // Nobody keeps challenging a member who never answers.
        } else if other != ABSENTEE || rng.random_bool(0.05) {
            send_challenge(league, &members[index], &members[other], "Daily clock").await;
        }
    }

    async fn play_evening(&mut self, day: i64, residents: &[usize]) {
        let is_entered = |&index: &usize| index < LATECOMER || (index == LATECOMER && day >= 8);
        let online = Vec::from_iter(residents.iter().copied().filter(is_entered));
        if day == 8 && online.contains(&LATECOMER) {
            self.members[LATECOMER].press_button(&self.league, "Join").await;
            self.members[SPECTATOR].run_command("nim tournament standings", json!({})).await;
        }
        for &index in &online {
            self.attend_daily_matches(index).await;
            if self.rng.random_bool(0.6) {
                self.challenge_opponent(index, &online).await;
            }
        }
    }

    /// Random members of `LONDON` join the arena after `starts_at`. Returns whether they played.
    async fn play_arena(&mut self, starts_at: i64) -> bool {
        let standings =
            wait_for_post(&self.bot, CHANNEL, &format!("Starts <t:{starts_at}:F>")).await;
        self.advance_clock_to(starts_at - 600).await;
        self.advance_clock_to(starts_at).await;
        let running = self.bot.discord.wait_for_text(&standings, "pairing ends").await;
        let attendees = Vec::from_iter(LONDON.1.iter().filter(|_| self.rng.random_bool(0.75)));
        for &&index in &attendees {
            self.bot.advance_clock(self.rng.random_range(1..120));
            self.members[index].press_button(&running, "Join").await;
        }
        if attendees.len() >= 2 {
            let board = wait_for_board(&self.bot, &standings, 0).await;
            let [winner, loser] = find_players(&self.members, &board);
            play_tournament_win(winner, loser, &board).await;
        }
        for &&index in &attendees {
            self.members[index].press_button(&running, "Pause").await;
        }
        self.advance_clock_to(starts_at + HOUR / 2).await;
        attendees.len() >= 2
    }
}

#[tokio::test]
async fn a_club_that_is_never_online_together_completes_a_league_and_a_weekly_arena() {
    let bot = TestBot::start_in_process().await;
    let members =
        Vec::from_iter((0..8).map(|n| bot.discord.create_member(10 + n, &format!("P{n}"))));
    let options = json!({"format": "arena", "name": "Friday", "starts": "fri 7:30pm", "weekly": true, "minutes": 30});
    bot.admin.run_command("nim tournament open", options).await;
    let first_arena = wait_for_post(&bot, CHANNEL, "### Friday").await;
    for &index in LONDON.1 {
        members[index].press_button(&first_arena, "Remind me weekly").await;
    }
    let entrants = Vec::from_iter(members[..LATECOMER].iter().chain([&members[ABSENTEE]]));
    let league =
        open_league(&bot, json!({"name": "Term", "days": 7 * WEEK_COUNT}), &entrants).await;
    let mut term = Term { bot, members, league, rng: StdRng::seed_from_u64(22) };

    let mut played_week_count = 0;
    for day in 0..7 * WEEK_COUNT {
        let noon = START_TIME + day * DAY;
        if day % 7 == 4 {
            played_week_count +=
                i64::from(term.play_arena(noon + LONDON.0 * HOUR - HOUR / 2).await);
        }
        for (hour, residents) in [LONDON, NEW_YORK, TOKYO] {
            term.advance_clock_to(noon + hour * HOUR).await;
            term.play_evening(day, residents).await;
        }
    }
    term.advance_clock_to(START_TIME + 7 * WEEK_COUNT * DAY).await;
    let Term { bot, members, league, .. } = &term;

    // The table is the order of strength, and the absentee gave and got nothing.
    wait_for_post(bot, CHANNEL, "🏆 Term\n🥇 **5 pt** P0\n🥈 **4 pt** P1\n🥉 **3 pt** P2").await;
    let last_rows = "` 4` **2 pt** P3\n` 5` **1 pt** P4\n` 6` **0 pt** P5\n` –` **0 pt** P6";
    bot.discord.wait_for_text(league, last_rows).await;
    let finished_arenas = "SELECT count(series) FROM tournaments WHERE stage = 'finished'";
    assert_eq!(bot.query_integer(finished_arenas).await, played_week_count);
    assert!(2 * played_week_count > WEEK_COUNT, "{played_week_count} weeks were played");
    let forfeits = "SELECT count(*) FROM matches
        WHERE instr(phase, 'walkover') OR instr(games, 'timeout') OR instr(games, 'no_show')";
    assert_eq!(bot.query_integer(forfeits).await, 0);

    bot.wait_for_idle().await;
    let state = bot.discord.lock_state();
    let (mut pinged_ids, mut arena_pinged_ids) = (BTreeSet::new(), BTreeSet::new());
    let mut league_reminder_counts = BTreeMap::new();
    for message in state.messages.values() {
        for &id in &message.pings {
            pinged_ids.insert(id);
            if state
                .messages
                .get(&message.channel)
                .is_some_and(|root| root.contains_text("### Friday"))
            {
                arena_pinged_ids.insert(id);
            } else if message.contains_text("⏰ **Term**") {
                *league_reminder_counts.entry(id).or_insert(0) += 1;
            }
        }
    }
    assert!(pinged_ids.into_iter().eq(members[..SPECTATOR].iter().map(|member| member.id)));
    assert!(arena_pinged_ids.into_iter().eq(LONDON.1.iter().map(|&index| members[index].id)));
    assert_eq!(league_reminder_counts.values().max(), Some(&2));
}
