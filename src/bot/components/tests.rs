use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::domain::*;
use crate::engine::{Position, Rules};

/// Discord's limit.
const MAX_CUSTOM_ID_LENGTH: usize = 100;

/// Every released `custom_id`, as it is on posted messages.
#[test]
fn the_ids_in_old_messages_keep_their_meaning() {
    let matchup = MatchKey { id: MatchId(12), nonce: Some(InstanceNonce(0)) };
    let tournament = TournamentKey { id: TournamentId(7), nonce: Some(InstanceNonce(0)) };
    let revision = MatchRevision(matchup, 3);
    let match_with_nonce = MatchKey { id: MatchId(12), nonce: Some(InstanceNonce(5)) };
    let code = AnalysisLine::from(Position::new(Rules::NIM, &[2, 3]).unwrap()).encode().unwrap();
    let released = [
        (ComponentAction::Match(MatchComponent::Accept(revision)), r#"{"accept":[12,3]}"#),
        (ComponentAction::Match(MatchComponent::Decline(revision)), r#"{"decline":[12,3]}"#),
        (ComponentAction::Match(MatchComponent::Cancel(revision)), r#"{"cancel":[12,3]}"#),
        (ComponentAction::Match(MatchComponent::Ready(revision)), r#"{"ready":[12,3]}"#),
        (
            ComponentAction::Move(MoveComponent::Pick(MoveTarget::Match(revision), 0)),
            r#"{"pick":[{"match":[12,3]},0]}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::Pages(MoveTarget::Puzzle(PuzzleTarget::Daily(
                20822,
            )))),
            r#"{"pages":{"daily":20822}}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::Count(MoveTarget::Lesson(6), 16)),
            r#"{"say":[{"lesson":6},16]}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::OpenModal(MoveTarget::Puzzle(
                PuzzleTarget::Practice(4),
            ))),
            r#"{"type":{"practice":4}}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::SubmitModal(MoveTarget::Match(revision))),
            r#"{"typed":{"match":[12,3]}}"#,
        ),
        (ComponentAction::Match(MatchComponent::Hint(matchup)), r#"{"hint":12}"#),
        (ComponentAction::Match(MatchComponent::Undo(revision)), r#"{"undo":[12,3]}"#),
        (ComponentAction::Match(MatchComponent::Resign(matchup)), r#"{"resign":12}"#),
        (
            ComponentAction::Match(MatchComponent::ConfirmResign(matchup, 1)),
            r#"{"resign_sure":[12,1]}"#,
        ),
        (ComponentAction::Match(MatchComponent::Rematch(matchup)), r#"{"rematch":12}"#),
        (
            ComponentAction::Analysis(AnalysisComponent::Review(matchup, None, 2)),
            r#"{"review":[12,null,2]}"#,
        ),
        (
            ComponentAction::Analysis(AnalysisComponent::Plot(
                "nim".into(),
                false,
                vec![3, 4],
                true,
            )),
            r#"{"plot":["nim",false,[3,4],true]}"#,
        ),
        (
            ComponentAction::Leaderboard(LeaderboardComponent::Page(
                LeaderboardKind::Wins,
                Category::FourHeaps,
                1,
                2,
            )),
            r#"{"leaderboard":["wins","distributive4",1,2]}"#,
        ),
        (
            ComponentAction::Leaderboard(LeaderboardComponent::History(UserId(400), 1)),
            r#"{"history":[400,1]}"#,
        ),
        (ComponentAction::Match(MatchComponent::StartEasyGame), r#""easy""#),
        (ComponentAction::Lesson(LessonComponent::Open(Some(2))), r#"{"lesson":2}"#),
        (ComponentAction::Puzzle(PuzzleComponent::Practice), r#""practice""#),
        (ComponentAction::Privacy(PrivacyComponent::Export), r#""export""#),
        (
            ComponentAction::Privacy(PrivacyComponent::RefuseChallenges(true)),
            r#"{"refuse_challenges":true}"#,
        ),
        (ComponentAction::Privacy(PrivacyComponent::Erase), r#""erase""#),
        (ComponentAction::Privacy(PrivacyComponent::ConfirmErase), r#""erase_sure""#),
        (
            ComponentAction::Admin(AdminComponent::Confirm(AdminAction::Void, Some(12))),
            r#"{"enforce":["void",12]}"#,
        ),
        (ComponentAction::Admin(AdminComponent::Log(1)), r#"{"log":1}"#),
        (ComponentAction::Tournament(TournamentComponent::Join(tournament)), r#"{"join":7}"#),
        (ComponentAction::Tournament(TournamentComponent::Leave(tournament)), r#"{"leave":7}"#),
        (
            ComponentAction::Tournament(TournamentComponent::Withdraw(tournament)),
            r#"{"withdraw":7}"#,
        ),
        (ComponentAction::Tournament(TournamentComponent::Start(tournament)), r#"{"start":7}"#),
        (
            ComponentAction::Tournament(TournamentComponent::ConfirmCancel(tournament)),
            r#"{"call_off":7}"#,
        ),
        (
            ComponentAction::Tournament(TournamentComponent::Standings(tournament, 1)),
            r#"{"standings":[7,1]}"#,
        ),
        (
            ComponentAction::Tournament(TournamentComponent::MyBoard(tournament)),
            r#"{"my_board":7}"#,
        ),
        (ComponentAction::Prompt(PromptComponent::Dismiss), r#""dismiss""#),
        // Since format 2.
        (
            ComponentAction::Match(MatchComponent::Hint(match_with_nonce)),
            r#"{"hint":5497558138892}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::OpenModal(MoveTarget::Puzzle(PuzzleTarget::Run(
                RunKind::RushFour,
                2,
            )))),
            r#"{"type":{"run":["rush4",2]}}"#,
        ),
        (ComponentAction::Puzzle(PuzzleComponent::Solve), r#""solve""#),
        (ComponentAction::Puzzle(PuzzleComponent::DailyPing(true)), r#"{"daily_ping":true}"#),
        (ComponentAction::Puzzle(PuzzleComponent::Run(RunKind::Rush)), r#"{"run":"rush"}"#),
        (ComponentAction::Admin(AdminComponent::ExportSeason(2, 1)), r#"{"export_season":[2,1]}"#),
        (ComponentAction::Tournament(TournamentComponent::Rejoin(tournament)), r#"{"rejoin":7}"#),
        (ComponentAction::Match(MatchComponent::StartNextLevel(matchup)), r#"{"step_up":12}"#),
        (ComponentAction::Match(MatchComponent::ShowPrivately(matchup)), r#"{"translate":12}"#),
        // Since format 3.
        (
            ComponentAction::Analysis(AnalysisComponent::ReviewMove(
                matchup,
                4,
                ReviewAction::Retry,
            )),
            r#"{"review_move":[12,4,"retry"]}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::Pages(MoveTarget::Retry(matchup, 4))),
            r#"{"pages":{"retry":[12,4]}}"#,
        ),
        (
            ComponentAction::Move(MoveComponent::Pick(MoveTarget::Line(code.clone()), 12)),
            r#"{"pick":[{"line":"n:0:2,3"},12]}"#,
        ),
        (
            ComponentAction::Analysis(AnalysisComponent::Board(code.clone())),
            r#"{"analysis_board":"n:0:2,3"}"#,
        ),
        (
            ComponentAction::Analysis(AnalysisComponent::Details(code.clone())),
            r#"{"analysis_details":"n:0:2,3"}"#,
        ),
        (
            ComponentAction::Analysis(AnalysisComponent::Play(code.clone())),
            r#"{"analysis_play":"n:0:2,3"}"#,
        ),
        (
            ComponentAction::Analysis(AnalysisComponent::PlotLine(code, false)),
            r#"{"plot_line":["n:0:2,3",false]}"#,
        ),
    ];
    for (action, id) in released {
        assert_eq!(
            (&*serde_json::to_string(&action).unwrap(), ComponentAction::parse(id)),
            (id, Some(action))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ids_fit_and_round_trip_and_truncated_ones_are_rejected(id: i64, revision: u32, length in 0..90usize, spaces in " {0,3}") {
        for action in [
            ComponentAction::Move(MoveComponent::Count(MoveTarget::Match(MatchRevision(id.into(), revision)), id as u64)),
            ComponentAction::Leaderboard(LeaderboardComponent::Page(LeaderboardKind::Practice, Category::FourHeaps, revision, revision)),
            ComponentAction::Admin(AdminComponent::Confirm(AdminAction::Season, Some(id))),
        ] {
            let mut text = serde_json::to_string(&action).unwrap();
            prop_assert!(text.len() <= MAX_CUSTOM_ID_LENGTH);
            prop_assert_eq!(ComponentAction::parse(&text), Some(action.clone()));
            // Truncated JSON is never valid, whereas white space between tokens changes nothing.
            prop_assert_eq!(ComponentAction::parse(&text[..length % text.len()]), None);
            text.insert_str(text.find(':').unwrap() + 1, &spaces);
            prop_assert_eq!(ComponentAction::parse(&text), Some(action));
        }
    }
}
