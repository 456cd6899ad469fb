//! A club's whole term, set up once: 13 weeks of daily posts and weekly arenas, for 40 members in
//! London, across restarts and the change to summer time.

use std::collections::BTreeSet;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday, date};
use jiff::tz::TimeZone;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::daily_post::{list_daily_posts, solve_puzzle};
use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{TestBot, assert_contains};
use crate::tournaments::{
    find_players, list_boards, play_tournament_win, wait_for_board, wait_for_post,
};

const WEEK_COUNT: usize = 13;

struct Term {
    bot: TestBot,
    members: Vec<Member>,
    subscribers: BTreeSet<u64>,
    rng: StdRng,
}

fn to_london_timestamp(day: Date, hour: i8) -> i64 {
    TimeZone::get("Europe/London").unwrap().to_timestamp(day.at(hour, 0, 0, 0)).unwrap().as_second()
}

impl Term {
    /// Advances the clock to `time`, and resets the mock's rate limit windows.
    async fn advance_clock_to(&self, time: i64) {
        self.bot.wait_for_idle().await;
        self.bot.discord.lock_state().rate_limit_windows.clear();
        self.bot.advance_clock(time - self.bot.now());
    }

    fn sample_members(&mut self, count: usize) -> Vec<Member> {
        self.members.sample(&mut self.rng, count).cloned().collect()
    }

    async fn restart_bot(&mut self) {
        self.bot.wait_for_idle().await;
        self.bot.stop_task().await;
        self.bot.start_task().await;
    }

    async fn solve_daily_puzzle(&mut self, day: Date) {
        let [early, late, toggler] = &self.sample_members(3)[..] else { unreachable!() };
        self.bot.wait_for_idle().await;
        let due = self
            .bot
            .query_integer("SELECT due FROM outbox_jobs WHERE job LIKE '%daily_post%'")
            .await;
        assert_eq!(due, to_london_timestamp(day, 13), "{day}");
        self.advance_clock_to(due).await;
        solve_puzzle(early, &early.run_command("nim puzzle", json!({})).await).await;
        let post = wait_for_post(&self.bot, CHANNEL, &format!("-# {day} ·")).await;
        assert_eq!(BTreeSet::from_iter(post.pings.clone()), self.subscribers, "{day}");
        assert_eq!(
            post.contains_text("leaders"),
            day.weekday() == Weekday::Monday && day != date(2027, 1, 4)
        );

        solve_puzzle(late, &late.press_button(&post, "Solve").await).await;
        self.bot.discord.wait_for_text(&post, "Solved by **2** so far").await;
        let should_subscribe =
            self.subscribers.insert(toggler.id) || !self.subscribers.remove(&toggler.id);
        toggler
            .press_button(&post, if should_subscribe { "Ping me daily" } else { "Stop pings" })
            .await;
    }

    /// Four members join before the start, and two after it. The last match may have a no-show.
    async fn play_arena(&mut self, day: Date, should_restart: bool) {
        let (starts, entrants) = (to_london_timestamp(day, 20), self.sample_members(6));
        let standings = wait_for_post(&self.bot, CHANNEL, &format!("Starts <t:{starts}:F>")).await;
        for member in &entrants[..4] {
            member.press_button(&standings, "Join").await;
        }
        self.advance_clock_to(starts - 600).await;
        let reminder = wait_for_post(&self.bot, standings.id, "⏰").await;
        assert_eq!(reminder.pings, Vec::from_iter(entrants[..4].iter().map(|member| member.id)));
        self.advance_clock_to(starts).await;
        self.play_board(&standings, &entrants, 0).await;
        if should_restart {
            self.restart_bot().await;
        }
        self.play_board(&standings, &entrants, 1).await;
        for member in &entrants[4..] {
            member.press_button(&standings, "Join").await;
        }
        self.advance_clock_to(starts + 28 * 60).await;
        for index in 2..4 {
            self.play_board(&standings, &entrants, index).await;
        }
        let last = wait_for_board(&self.bot, &standings, 4).await;
        let [present, absent] = find_players(&entrants, &last);
        match self.rng.random_bool(0.3) {
            true => drop(present.press_button(&last, "Ready").await),
            false => play_tournament_win(present, absent, &last).await,
        }
        self.advance_clock_to(starts + 40 * 60).await;
        self.bot.discord.wait_for_text(&standings, "final standings").await;
        self.bot.wait_for_idle().await;

        let state = self.bot.discord.lock_state();
        let pinged = state.list_public_messages(standings.id).flat_map(|message| &message.pings);
        assert!(
            BTreeSet::from_iter(pinged)
                .into_iter()
                .eq(BTreeSet::from_iter(entrants.iter().map(|m| &m.id)))
        );
        assert_eq!(
            (
                list_boards(&state, standings.id).len(),
                state.list_public_messages(standings.id).count()
            ),
            (5, 6)
        );
    }

    async fn play_board(&mut self, standings: &Message, entrants: &[Member], index: usize) {
        let board = wait_for_board(&self.bot, standings, index).await;
        let (players, winner) = (find_players(entrants, &board), self.rng.random_range(0..2));
        play_tournament_win(players[winner], players[1 - winner], &board).await;
    }
}

#[tokio::test]
async fn thirteen_weeks_run_without_an_admin() {
    let bot = TestBot::start_in_process().await;
    let admin = bot.admin.clone();
    admin.run_command("nim-admin timezone", json!({"zone": "Europe/London"})).await;
    admin.run_command("nim-admin daily", json!({"hour": 13})).await;
    let arena = json!({"format": "arena", "name": "Friday", "starts": "fri 20:00", "weekly": true, "minutes": 30});
    assert_contains(&admin.run_command("nim tournament open", arena).await, "2027-01-08 20:00");
    let members = (100..140).map(|n| bot.discord.create_member(n, &format!("P{n}"))).collect();
    let mut term =
        Term { bot, members, subscribers: BTreeSet::new(), rng: StdRng::seed_from_u64(13) };

    for (count, day) in date(2027, 1, 4).series(1.day()).take(7 * WEEK_COUNT).enumerate() {
        term.solve_daily_puzzle(day).await;
        if day.weekday() == Weekday::Friday {
            term.play_arena(day, count / 7 % 6 == 2).await;
        }
        if day == date(2027, 3, 27) {
            term.restart_bot().await;
        }
    }

    let bot = &term.bot;
    bot.wait_for_idle().await;
    assert_eq!(list_daily_posts(bot).len(), 7 * WEEK_COUNT);
    let others = |text| {
        let state = bot.discord.lock_state();
        state
            .list_public_messages(CHANNEL)
            .filter(|post| post.contains_text(text) && post.pings.is_empty())
            .count()
    };
    assert_eq!([others("### Friday"), others("🏆 Friday\n🥇")], [WEEK_COUNT + 1, WEEK_COUNT]);
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 9 * WEEK_COUNT + 1);
    // All that is left is next week's arena with its reminder, and tomorrow's post.
    for (left, expected) in [
        ("matches WHERE live", 0),
        ("tournaments WHERE stage <> 'finished' OR due IS NOT NULL", 1),
        ("outbox_jobs WHERE job NOT LIKE '%reminder%'", 1),
    ] {
        assert_eq!(
            bot.query_integer(&format!("SELECT count(*) FROM {left}")).await,
            expected,
            "{left}"
        );
    }
    for text in ["ERROR", "a job failed permanently", "a job keeps failing"] {
        assert!(!bot.read_log().contains(text), "{text}");
    }
}
