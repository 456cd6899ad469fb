use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::board::render_board;
use super::notices::add_board_ping;
use crate::discord::{ActionRow, MAX_STRING_BYTES, Message};
use crate::domain::*;
use crate::engine::{Game, Level, Position, Rules, Variant};

const HOST: UserId = UserId(i64::MAX);

/// Returns starts of every game and heap count, with heaps around each size at which a board changes
/// its layout.
fn generate_starts(rng: &mut StdRng) -> Vec<Position> {
    let parse = |game, text| Position::parse(Rules::new(game, false).unwrap(), text).unwrap();
    let mut starts = vec![
        parse(Game::Nim, "18 19 20 21 22 23 24 25"),
        parse(Game::Distributive, "10 15 20 25 25"),
    ];
    for game in Game::ALL {
        let takes = (game == Game::Subtraction).then(|| "1 2 3 5 8 9 11 12".parse().unwrap());
        for heap_count in 1..=8 {
            for max_size in [6, 12, 20, 25, 50, 125, 255, 1_000_000, 10_u64.pow(18)] {
                let Ok(rules) = Rules::new(game, rng.random()).or(Rules::new(game, false)) else {
                    continue;
                };
                let heaps = Vec::from_iter(
                    (0..heap_count).map(|_| rng.random_range(max_size * 3 / 4..=max_size)),
                );
                let rules = rules.with_takes(takes).unwrap();
                starts.extend(Position::new(rules, &heaps));
            }
        }
    }
    starts.retain(|start| Variant::starting_at(start).is_ok());
    starts
}

/// Returns a match with the longest ids and names, in which the last move is shown.
fn build_largest_match(start: &Position, language: Language, rng: &mut StdRng) -> MatchDetails {
    let terms = Terms {
        variant: Variant::starting_at(start).unwrap(),
        clock: TimeControl::Daily,
        format: MatchFormat::Single,
        rated: false,
        start: Some(start.clone()),
        first: None,
    };
    let location = ChannelLocation { guild_id: GuildId(i64::MAX), channel_id: ChannelId(i64::MAX) };
    let guests = [Player::Member(UserId(i64::MAX - 1)), Player::Engine(Level::PERFECT)];
    let (players, now) = ((HOST, *guests.choose(rng).unwrap()), Timestamp(1 << 33));
    let mut matchup = Match::new_challenge(location, language, terms, players, now);
    matchup.start_match(now);
    let mut game = GameRecord::new(start.clone(), Seat::Guest);
    game.play_move(&start.moves().next().unwrap()).unwrap();
    (matchup.id, matchup.nonce) = (MatchId((1 << 40) - 1), InstanceNonce((1 << 22) - 1));
    (matchup.games, matchup.revision) = (vec![game], 9999);
    (matchup.is_unscored, matchup.is_counted) = (true, false);
    let names = [(); 2].map(|()| Some("𠮷".repeat(32)));
    MatchDetails { is_deadline_near: true, ..MatchDetails::new(matchup, names) }
}

fn count_pages(message: &Message) -> u8 {
    let page_counts = message.rows.iter().map(|row| match row {
        ActionRow::Menu { id, choices, .. } if id.contains("pages") => choices.len() as u8,
        _ => 0,
    });
    page_counts.sum()
}

#[test]
fn every_board_fits_the_byte_limit_and_offers_moves() {
    let rng = &mut StdRng::seed_from_u64(1);
    let starts = generate_starts(rng);
    assert!(Game::ALL.into_iter().all(|game| starts.iter().any(|s| s.rules().game() == game)));
    for start in &starts {
        for language in [Language::English, Language::Japanese] {
            let mut details = build_largest_match(start, language, rng);
            if details.matchup.get_active_game().is_none() {
                continue;
            }
            let pages = (0..count_pages(&render_board(&details))).map(Some);
            for page in [None].into_iter().chain(pages) {
                details.matchup.open_page = page;
                let mut message = render_board(&details);
                add_board_ping(&mut message, &details, Ping::Accepted);
                let (byte_count, row_count) = (message.count_string_bytes(), message.rows.len());
                assert!(
                    byte_count <= MAX_STRING_BYTES && row_count > 1,
                    "{start}, {language:?}, page {page:?}: {byte_count} bytes in {row_count} rows"
                );
            }
        }
    }
}
