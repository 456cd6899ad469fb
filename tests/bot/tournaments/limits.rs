//! Message sizes with the most entrants and the longest names. The mock rejects a message that is too large.

use serde_json::{Value, json};

use super::wait_for_post;
use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{TestBot, assert_contains};
use crate::screens::press_by_id;

/// Opens a Japanese tournament with the longest name, and enters `entrant_count` members whose names
/// are 32 times `letter`. Returns the standings message and the members.
async fn open_large_tournament(
    bot: &TestBot,
    mut options: Value,
    entrant_count: u64,
    letter: &str,
) -> (Message, Vec<Member>) {
    let to_japanese = |member: &Member| member.clone_with(|member| member.locale = "ja");
    options["name"] = letter.repeat(60).into();
    to_japanese(&bot.admin).run_command("nim tournament open", options).await;
    let standings = wait_for_post(bot, CHANNEL, "###").await;
    let create_member =
        |number| to_japanese(&bot.discord.create_member(number, &letter.repeat(32)));
    let members = Vec::from_iter((100..100 + entrant_count).map(create_member));
    for member in &members {
        press_by_id(member, &standings, "join").await;
    }
    (standings, members)
}

#[tokio::test]
async fn a_nearly_complete_league_fits_on_every_screen() {
    for (entrant_count, letter) in [(12, "😀"), (12, "*"), (128, "😀")] {
        let bot = TestBot::start_in_process().await;
        let options = json!({"format": "league"});
        let (standings, members) =
            open_large_tournament(&bot, options, entrant_count, letter).await;
        // Everyone but the first entrant has drawn with everyone else.
        bot.execute_sql(&format!(
            r#"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {entrant_count})
            UPDATE tournaments SET rounds = (SELECT json_group_array(json_array(json_object(
                'host', a.i, 'guest', b.i, 'match_id', 1000 * a.i + b.i,
                'result', json('[{{"half_points":1,"games":1}},{{"half_points":1,"games":1}}]'))))
              FROM n a JOIN n b ON a.i < b.i)"#
        ))
        .await;
        let member = &members[0];
        let fixtures = press_by_id(member, &standings, "league_fixtures").await;
        let prompt = member.pick_option(&fixtures, "1").await;
        press_by_id(member, &prompt, "league_challenge").await;
        let page = member.run_command("nim tournament standings", json!({})).await;
        let crosstable = match entrant_count {
            12 => page.clone(),
            _ => member.press_button(&press_by_id(member, &page, "crosstable").await, "▶").await,
        };
        // The legend is the last line, so no line was dropped to make the message fit.
        assert_contains(&crosstable, "は未対戦。");
        assert_contains(&page, "勝ち1点");
        let cells =
            crosstable.content.lines().rfind(|line| line.contains('½') && line.starts_with('`'));
        assert!(cells.unwrap().split('`').nth(1).unwrap().chars().count() <= 26, "{crosstable}");
        bot.advance_clock(7 * 86_400);
        bot.wait_for_idle().await;
        bot.advance_clock(7 * 86_400);
        wait_for_post(&bot, CHANNEL, "🏆").await;
    }
}

#[tokio::test]
async fn a_full_weekly_tournament_fits_and_pings_every_entrant_and_subscriber() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"starts": "1時間後", "weekly": true});
    let (standings, _) = open_large_tournament(&bot, options, 128, "😀").await;
    let subscribe = async |number| {
        bot.discord
            .create_member(number, "Subscriber")
            .press_button(&standings, "毎週通知する")
            .await
    };
    for number in 300..428 {
        subscribe(number).await;
    }
    assert_contains(&subscribe(428).await, "128 members already");
    let count_pings = |state: &crate::discord::State| -> usize {
        state.list_public_messages(standings.id).map(|message| message.pings.len()).sum()
    };
    bot.advance_clock(3000);
    bot.wait_for_idle().await;
    assert_eq!(count_pings(&bot.discord.lock_state()), 256);
    bot.advance_clock(600);
    bot.discord
        .wait_until("the round call", |state| (count_pings(state) >= 384).then_some(()))
        .await;
}
