//! The commands for matches, analysis, lessons, puzzles, administration and privacy.

use serde_json::json;

use super::Scenario;
use crate::scale::scale_position;

/// Subtraction rules whose Grundy values have periods of 47,178, 34,202 and 14,261.
const SUBTRACTION_RULES: [&str; 3] = ["21 47 66 87", "23 53 72 95", "13 38 54 67"];

impl Scenario {
    pub async fn time_rated_match(self) {
        let [ada, member] = [self.ada, self.member].map(|client| client.in_section("rated match"));
        let options = json!({"opponent": member.untimed.to_user_option(), "first": "me"});
        let board =
            member.press_button(&ada.run_command("nim play", options).await, "Accept").await;
        ada.press_button(&board, "Ready").await;
        let board = member.press_button(&board, "Ready").await;
        let match_id = board.parse_match_id();
        ada.press_button(&board, "Type a move").await;
        ada.request_autocomplete("nim move", "match").await;
        ada.run_command("nim move", json!({"move": "A 1", "match": match_id})).await;
        let board = ada.run_command("nim board", json!({"match": match_id})).await;
        member.press_button(&board, "🌐").await;
        ada.run_command("nim games", json!({})).await;
        for section in ["resigning game 1", "resigning a rated match"] {
            let member = member.in_section(section);
            member.press_button(&member.run_command("nim resign", json!({})).await, "Resign").await;
        }
        ada.run_command("nim review", json!({})).await;
        ada.run_command("nim-admin void", json!({"match": match_id})).await;
        let result = self.environment.discord.wait_until("the board shows the result", |state| {
            state.messages.get(&board.id).filter(|m| m.components.contains("Rematch")).cloned()
        });
        member.press_button(&ada.press_button(&result.await, "Rematch").await, "Decline").await;
        let seek = member.run_command("nim seek", json!({"clock": "daily"})).await;
        member.press_button(&seek, "Cancel").await;
    }

    pub async fn time_leaderboards(self) {
        self.member.in_section("member").run_command("nim profile", json!({})).await;
        let ada = self.ada.in_section("most active member");
        ada.run_command("nim profile", json!({})).await;
        ada.run_command("nim history", json!({})).await;
        for board in ["rating", "wins", "puzzle", "practice"] {
            let member = self.member.in_section(board);
            let page = member.run_command("nim leaderboard", json!({"board": board})).await;
            let custom_id = json!({"leaderboard": [board, "distributive", 1, self.last_page]});
            member.press_custom_id("its last page", &page, &custom_id.to_string()).await;
        }
    }

    pub async fn time_engine_games(self) {
        let member = self.member.in_section("engine, 6 heaps");
        let options = json!({"position": "15 16 17 18 19 20", "level": 5, "first": "me"});
        let board = member.run_command("nim play", options).await;
        member.press_button(&member.pick_first_move(&board).await, "Undo").await;

        let member = self.member.in_section("engine, 4 heaps");
        let options = json!({"position": "5 8 13 17", "first": "me"});
        let board = member.run_command("nim play", options).await;
        member.open_first_page(&board).await;

        let ada = self.ada.in_section("engine, 3 heaps");
        let board = ada.run_command("nim play", json!({"level": 5})).await;
        ada.press_button(&board, "Hint").await;
        let confirmation =
            ada.run_command("nim-admin end", json!({"match": board.parse_match_id()}));
        ada.press_button(&confirmation.await, "Confirm").await;
    }

    pub async fn time_review(self) {
        let member = self.member.in_section("review");
        // Larger than any daily puzzle, which would be withheld. The take A 1 is a mistake.
        let options = json!({"position": "70 81 97", "level": 5, "first": "me"});
        let board = member.untimed.run_command("nim play", options).await;
        let board = member.untimed.type_move(&board, "A 1").await;
        let confirmation = member.untimed.press_button(&board, "Resign").await;
        member.untimed.press_button(&confirmation, "Resign").await;
        let review =
            member.run_command("nim review", json!({"match": board.parse_match_id()})).await;
        for label in ["Share", "Analyze", "Show the answer", "Next"] {
            member.press_button(&review, label).await;
        }
        member.pick_first_move(&member.press_button(&review, "Retry").await).await;
    }

    pub async fn time_analysis(self) {
        let (n, mut member) = (self.iteration, self.member);
        for (section, position, labels) in [
            // Larger than any daily puzzle, which would be withheld.
            ("analysis board", format!("70 81 {}", 97 + n), &["Play from here", "Why?"][..]),
            ("3 heaps", scale_position(&[101, 202, 240 + n]), &["Plot Grundy values", "Why?"]),
            ("4 heaps", scale_position(&[190, 201, 230, 247 + n]), &["Plot P-positions", "Why?"]),
            ("sum", format!("({},31,40)+(3,4,5,{})+(77)", 20 + n, 6 + n), &["Next part"]),
        ] {
            // Each section has its own member, who has a whole quota of analysis time.
            member = member.in_section(section).clone_with(|member| member.id += 100);
            let board = member.run_command("nim analyze", json!({"position": position})).await;
            for label in labels {
                member.press_button(&board, label).await;
            }
            member.press_button(&member.pick_first_move(&board).await, "Back").await;
        }
    }

    pub async fn time_subtraction(self) {
        let member = self.member.in_section("subtraction").clone_with(|member| member.id += 2000);
        let takes = SUBTRACTION_RULES[self.iteration as usize % SUBTRACTION_RULES.len()];
        let options = json!({"takes": takes, "position": "999999999999999989 123456789"});
        member.pick_first_move(&member.run_command("nim analyze", options).await).await;
        let options = json!({"game": "subtraction", "takes": takes, "level": 5});
        member.pick_first_move(&member.run_command("nim play", options).await).await;
        let member = member.in_section("subtraction rush");
        let options = json!({"game": "subtraction", "mode": "rush"});
        member.pick_first_move(&member.run_command("nim puzzle", options).await).await;
    }

    pub async fn time_lessons(self) {
        let member = self.member.in_section("lessons").clone_with(|member| member.id += 3000);
        let rules = member.run_command("nim rules", json!({})).await;
        member.press_button(&rules, "Play an easy game").await;
        member.press_button(&member.press_button(&rules, "Lessons").await, "All lessons").await;
        for index in 0..12 {
            let custom_id = json!({"lesson": index}).to_string();
            let lesson = member.press_custom_id("each lesson", &rules, &custom_id).await;
            if lesson.list_controls()[0]["options"].is_array() {
                member.pick_first_move(&lesson).await;
            }
        }
    }

    pub async fn time_puzzles(self) {
        for (section, options) in [
            ("daily puzzle", json!({})),
            ("practice", json!({"mode": "practice"})),
            ("rush, 4 heaps", json!({"mode": "rush", "heaps": 4})),
        ] {
            let member = self.member.in_section(section);
            let result =
                member.pick_first_move(&member.run_command("nim puzzle", options).await).await;
            if section == "daily puzzle" {
                member.press_custom_id("Ping me daily", &result, r#"{"daily_ping":true}"#).await;
            }
        }
    }

    pub async fn time_administration(self) {
        let ada = self.ada.in_section("admin");
        for (path, options) in [
            ("nim-admin daily", json!({"hour": self.iteration})),
            ("nim-admin export", json!({})),
            ("nim-admin log", json!({})),
            ("nim-admin settings", json!({})),
            ("nim-admin channels", json!({"action": "all"})),
            ("nim-admin language", json!({"language": "en"})),
            ("nim-admin timezone", json!({"zone": "Asia/Tokyo"})),
        ] {
            ada.run_command(path, options).await;
        }
        ada.request_autocomplete("nim-admin timezone", "zone").await;
        let options = json!({"member": self.member.untimed.to_user_option()});
        ada.press_button(&ada.run_command("nim-admin bar", options).await, "Confirm").await;
    }

    pub async fn time_privacy(self) {
        let member = self.member.in_section("privacy");
        let privacy = member.run_command("nim privacy", json!({})).await;
        member.press_button(&privacy, "Export my data").await;
        member.press_button(&privacy, "Refuse challenges").await;
        let confirmation = member.untimed.press_button(&privacy, "Erase me").await;
        member.press_button(&confirmation, "Erase me").await;
    }
}
