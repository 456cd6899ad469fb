//! Pins every name that a release has stored in a column, so that no rename can change one.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::domain::*;
use crate::engine::Game;

/// Asserts that each value is written as its JSON text, and is read back from it.
#[track_caller]
fn assert_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(cases: &[(T, &str)]) {
    for (value, json) in cases {
        assert_eq!(serde_json::to_string(value).unwrap(), *json);
        assert_eq!(serde_json::from_str::<T>(json).unwrap(), *value);
    }
}

/// Asserts that the variants of a type have these names.
macro_rules! assert_names {
    ($type:ident { $($variant:ident = $name:literal),+ $(,)? }) => {$(
        assert_eq!($type::$variant.name(), $name);
        assert_eq!($type::from_name($name), Some($type::$variant));
    )+};
}

#[test]
fn text_columns_keep_their_names() {
    assert_names!(AdminAction {
        End = "end", Void = "void", Bar = "bar", Unbar = "unbar", Season = "season", Erase = "erase"
    });
    assert_names!(Category {
        Classic = "distributive", FourHeaps = "distributive4", Nim = "nim", Other = "other"
    });
    assert_names!(TimeControl { Blitz = "blitz", Standard = "standard", Daily = "daily" });
    assert_names!(FirstMover { Me = "me", Opponent = "opponent", Random = "random" });
    assert_names!(MatchFormat { Single = "single", TwoGame = "pair" });
    assert_names!(Game {
        Distributive = "distributive", DistributiveOnce = "distributive-once", Nim = "nim",
        TwentyOne = "21",
    });
    assert_names!(RetainedLimit {
        Rated = "rated", Casual = "casual", Challenge = "challenge", Puzzle = "puzzle",
        Arena = "arena",
    });
    assert_names!(Language { English = "en", Japanese = "ja" });
    assert_names!(PostFailure {
        NoChannel = "no-channel", NoPermission = "no-permission", NotAllowed = "not-allowed",
        Refused = "refused",
    });
    assert_names!(LeaderboardKind {
        Rating = "rating", Wins = "wins", Ladder = "ladder", Puzzle = "puzzle",
        Practice = "practice", PracticeFour = "practice4", Rush = "rush", RushFour = "rush4",
    });
    assert_names!(RunKind {
        Practice = "practice", PracticeFour = "practice4", Rush = "rush", RushFour = "rush4"
    });
    assert_names!(Score { Win = "W", Draw = "D", Loss = "L" });
    assert_names!(TournamentStatus {
        Open = "open", Running = "running", Finished = "finished", Cancelled = "cancelled",
        Lapsed = "lapsed",
    });
}

#[test]
fn match_columns_keep_their_json() {
    assert_json(&[
        (Phase::Offered, r#""offered""#),
        (
            Phase::ReadyCheck { ready: [Some(Timestamp(5)), None] },
            r#"{"gathering":{"ready":[5,null]}}"#,
        ),
        (Phase::Playing { away: Some(Seat::Guest) }, r#"{"playing":{"away":"guest"}}"#),
        (Phase::Over(Verdict::Won(Seat::Host)), r#"{"over":{"won":"host"}}"#),
    ]);
    assert_json(&[
        (Verdict::Drawn, r#""drawn""#),
        (Verdict::Walkover(None), r#"{"walkover":null}"#),
        (Verdict::Aborted, r#""aborted""#),
        (Verdict::Declined, r#""declined""#),
        (Verdict::Cancelled, r#""cancelled""#),
        (Verdict::Expired, r#""expired""#),
        (Verdict::Stopped, r#""stopped""#),
        (Verdict::Abandoned, r#""abandoned""#),
    ]);
    let ending = Ending { winner: Some(Seat::Host), reason: EndReason::Played };
    assert_json(&[(ending, r#"{"winner":"host","reason":"played"}"#)]);
    assert_json(&[
        (EndReason::Resigned, r#""resigned""#),
        (EndReason::Timeout, r#""timeout""#),
        (EndReason::NoShow, r#""no_show""#),
        (EndReason::Length, r#""length""#),
    ]);
    assert_json(&[
        (
            MatchFeedback::LadderWin { first: true, streak: Some(2) },
            r#"{"climb":{"first":true,"streak":2}}"#,
        ),
        (MatchFeedback::Lesson(3), r#"{"lesson":3}"#),
    ]);
}

#[test]
fn jobs_keep_their_json() {
    let (id, tournament, guild_id) = (MatchId(9), TournamentId(7), GuildId(200));
    assert_json(&[
        (Job::from(MatchJob::Board(id)), r#"{"board":9}"#),
        (Job::from(MatchJob::Ping(id, Ping::Challenged)), r#"{"ping":[9,"challenged"]}"#),
        (Job::from(MatchJob::DeadlineWarning(id)), r#"{"warning":9}"#),
        (Job::from(MatchJob::Link(id, MessageId(5))), r#"{"link":[9,5]}"#),
        (Job::from(TournamentJob::Standings(tournament)), r#"{"standings":7}"#),
        (
            Job::from(TournamentJob::Round { tournament, round: 1, part: 0 }),
            r#"{"round":{"tournament":7,"round":1,"part":0}}"#,
        ),
        (
            Job::from(TournamentJob::Reminder { tournament, part: 1 }),
            r#"{"reminder":{"tournament":7,"part":1}}"#,
        ),
        (
            Job::from(TournamentJob::Absent { tournament, entrant: 2 }),
            r#"{"absent":{"tournament":7,"entrant":2}}"#,
        ),
        (Job::from(TournamentJob::Podium(tournament)), r#"{"finale":7}"#),
        (Job::from(LeaderboardJob::SeasonPodium(guild_id, 1)), r#"{"season_podium":[200,1]}"#),
        (Job::from(PuzzleJob::DailyPost(guild_id)), r#"{"daily_post":200}"#),
        (Job::from(PuzzleJob::DailyCount(guild_id)), r#"{"daily_count":200}"#),
    ]);
    assert_json(&[
        (Ping::Accepted, r#""accepted""#),
        (Ping::Begun(Seat::Host), r#"{"begun":"host"}"#),
        (Ping::Turn(Seat::Guest), r#"{"turn":"guest"}"#),
        (Ping::Result(Seat::Host), r#"{"result":"host"}"#),
    ]);
}
