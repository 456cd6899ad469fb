//! Members of several guilds run random commands and use random components, new or old. One member
//! is hostile.

use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::discord::{Member, Message, Reply};
use crate::harness::{TestBot, play_rated_win, press_ready, start_match};

/// Each guild with the prefix of its members' names, so that a name in another guild is detected.
const GUILDS: [(Option<u64>, &str); 4] =
    [(Some(201), "Avonian"), (Some(202), "Brentian"), (Some(203), "Camian"), (None, "Directian")];

const TEXTS: [&str; 17] = [
    "1 2 3",
    "3 5 9",
    "２、４、６、７",
    "0 1 1",
    "2 5 7",
    "(1,2)+(3)",
    "A 1",
    "b 2",
    "C 1",
    "4",
    "1",
    "in 20m",
    "fri 20:00",
    "Asia/Tokyo",
    "London",
    "@everyone **x** `",
    "9999999999999999999999",
];

struct GuildState {
    members: Vec<Member>,
    /// Every version of every response that has components.
    responses: Vec<Message>,
}

struct Monkey {
    bot: TestBot,
    rng: StdRng,
    guilds: Vec<GuildState>,
}

impl Monkey {
    async fn start(seed: u64) -> Self {
        let bot = TestBot::start_in_process().await;
        let create_guild = |(index, (guild, prefix)): (u64, (Option<u64>, &str))| {
            let create_member = |number: u64| {
                let mut member =
                    bot.discord.create_member(10 + number, &format!("{prefix}{number}"));
                (member.guild, member.admin) = (guild, number == 0);
                member.locale = ["en-US", "ja"][number as usize % 2];
                member.channel =
                    1000 + 10 * index + if guild.is_some() { number / 3 } else { number };
                member
            };
            GuildState { members: (0..4).map(create_member).collect(), responses: Vec::new() }
        };
        let guilds = (0..).zip(GUILDS).map(create_guild).collect();
        Self { bot, rng: StdRng::seed_from_u64(seed), guilds }
    }

    fn generate_argument(&mut self, option: &Value, members: &[Member]) -> Value {
        let rng = &mut self.rng;
        if let Some(choices) = option["choices"].as_array() {
            return choices.choose(rng).unwrap()["value"].clone();
        }
        match option["type"].as_u64().unwrap() {
            3 => json!(TEXTS.choose(rng)),
            4 => {
                let min = option["min_value"].as_u64().unwrap();
                let max = option["max_value"].as_u64().unwrap_or(99).min(min + 30);
                json!(rng.random_range(min..=max))
            }
            5 => json!(rng.random::<bool>()),
            6 => members.choose(rng).unwrap().to_user_option(),
            _ => json!(members.choose(rng).unwrap().channel.to_string()),
        }
    }

    async fn run_random_command(&mut self, member: &Member, members: &[Member]) -> Reply {
        let root_index = usize::from(self.rng.random_ratio(1, 8));
        let root = self.bot.discord.lock_state().commands[root_index].clone();
        let (mut path, mut node) = (root["name"].as_str().unwrap().to_owned(), &root);
        while node["options"][0]["type"].as_u64().is_some_and(|kind| kind <= 2) {
            // Matches are started more often, because most other commands act on one.
            let mut children = Vec::from_iter(node["options"].as_array().unwrap());
            if path == "nim" && self.rng.random_ratio(1, 3) {
                children.retain(|child| child["name"] == "play" || child["name"] == "seek");
            }
            node = children.choose(&mut self.rng).unwrap();
            path = format!("{path} {}", node["name"].as_str().unwrap());
        }
        let mut options = json!({});
        for option in node["options"].as_array().into_iter().flatten() {
            let name = option["name"].as_str().unwrap();
            let odds = if name == "opponent" { 2 } else { 6 };
            if option["required"] == true || self.rng.random_ratio(1, odds) {
                options[name] = self.generate_argument(option, members);
            }
        }
        member.invoke_command(&path, options).await
    }

    /// Prefers the first components, which make progress.
    async fn use_random_component(&mut self, member: &Member, message: &Message) -> Reply {
        let (components, rng) = (message.list_controls(), &mut self.rng);
        let indexes = [(); 2].map(|()| rng.random_range(0..components.len()));
        let component = &components[indexes[0].min(indexes[1])];
        let options = component["options"].as_array();
        let value = options.and_then(|options| options.choose(rng)?["value"].as_str());
        let custom_id = component["custom_id"].as_str().unwrap();
        let reply = member.send_component(message, custom_id, value).await;
        match reply.kind {
            9 => member.submit_modal(message, &reply, TEXTS.choose(rng).unwrap()).await,
            _ => reply,
        }
    }

    /// Returns the messages in a guild's channels and their threads, newest first.
    fn list_messages(&self, guild: &GuildState) -> Vec<Message> {
        let state = self.bot.discord.lock_state();
        let is_own = |channel| guild.members.iter().any(|member| member.channel == channel);
        let is_own_thread =
            |channel| state.thread_parents.get(&channel).is_some_and(|&id| is_own(id));
        let messages = state.messages.values().rev();
        messages.filter(|m| is_own(m.channel) || is_own_thread(m.channel)).cloned().collect()
    }

    async fn send_random_interaction(&mut self) {
        let index = self.rng.random_range(0..GUILDS.len());
        let members = self.guilds[index].members.clone();
        let mut messages = self.list_messages(&self.guilds[index]);
        messages.retain(|message| message.components.contains("custom_id"));
        let source = match self.rng.random_range(0..10) {
            0..=2 => None,
            3 => self.guilds[index].responses.choose(&mut self.rng).cloned(),
            _ => messages[..messages.len().min(5)].choose(&mut self.rng).cloned(),
        };
        let source = source.filter(|m| self.bot.discord.lock_state().messages.contains_key(&m.id));
        let find_member = |id| members.iter().find(|member| Some(member.id) == id);
        let owner = source.as_ref().filter(|m| m.private).and_then(|m| find_member(m.user_id));
        let mover = find_member(source.as_ref().and_then(Message::parse_mover));
        let mover = mover.filter(|_| self.rng.random_ratio(5, 6));
        let member = owner.or(mover).or(members.choose(&mut self.rng)).unwrap();
        let reply = match source {
            Some(message) => self.use_random_component(member, &message).await,
            None => self.run_random_command(member, &members).await,
        };
        if reply.message.components.contains("custom_id") {
            self.guilds[index].responses.push(reply.message);
        }
    }

    /// The hostile member has a blitz clock running, floods the bot with heavy and repeated requests,
    /// and uses another channel. They must still lose on time, on the original deadline.
    async fn run_hostile_member(&mut self, number: u64) {
        let bot = &self.bot;
        let [hostile, victim] =
            [0, 1].map(|n| bot.discord.create_member(500 + 2 * number + n, "H"));
        let board = start_match(&hostile, &victim, json!({"clock": "blitz", "first": "me"})).await;
        let board = press_ready([&hostile, &victim], &board).await;
        let hidden = hostile.clone_with(|member| member.channel += 1);
        let accomplice = bot.discord.create_member(499, "H");
        let requests = [
            (&hostile, "nim board", json!({})),
            (&hidden, "nim board", json!({})),
            (&hidden, "nim move", json!({"move": "A 999"})),
            (&hostile, "nim seek", json!({})),
            (&hostile, "nim play", json!({})),
            (&hostile, "nim privacy", json!({})),
            (&accomplice, "nim analyze", json!({"position": format!("{} 20 22 24", 10 + number)})),
        ];
        bot.advance_clock(20);
        let flood = (0..60).map(|_| requests.choose(&mut self.rng).unwrap());
        join_all(flood.map(|(member, path, options)| member.invoke_command(path, options.clone())))
            .await;
        bot.advance_clock(11);
        let id = board.parse_match_id();
        let sql = format!("SELECT instr(games, 'timeout') > 0 FROM matches WHERE id = {id}");
        bot.wait_until_stored(&sql).await;
    }

    fn assert_guilds_are_isolated(&self) {
        for (guild, (_, own_prefix)) in self.guilds.iter().zip(GUILDS) {
            for message in self.list_messages(guild).iter().chain(&guild.responses) {
                let is_leaked = |prefix| prefix != own_prefix && message.contains_text(prefix);
                let leak = GUILDS.iter().find(|(_, prefix)| is_leaked(prefix));
                assert!(leak.is_none(), "{leak:?} is shown to {own_prefix}: {message}");
            }
        }
    }
}

/// Advances the clock until every match and tournament has ended.
async fn finish_matches_and_tournaments(bot: &TestBot) {
    let open_count = "SELECT (SELECT count(*) FROM matches WHERE live)
        + (SELECT count(*) FROM tournaments WHERE stage IN ('open', 'running'))";
    // A weekly series ends only after several empty weeks, and a league can last months.
    for _ in 0..40 {
        if bot.query_integer(open_count).await == 0 {
            return bot.wait_for_idle().await;
        }
        bot.advance_clock(30 * 86_400);
        let now = bot.now();
        bot.wait_until_stored(&format!(
            "SELECT NOT EXISTS (SELECT 1 FROM matches WHERE live AND deadline < {now})
                AND NOT EXISTS (SELECT 1 FROM tournaments WHERE due < {now})"
        ))
        .await;
        bot.wait_for_idle().await;
    }
    panic!("a match or a tournament never ends");
}

async fn assert_rebuild_changes_nothing(bot: &TestBot) {
    let checksum =
        "SELECT coalesce(sum(wins + 3 * played + 7 * level + 11 * streak), 0) FROM standings";
    // Random interactions seldom finish a rated match, and the comparison needs ratings.
    play_rated_win(&bot.ada, &bot.bob).await;
    let before = (bot.list_ratings().await, bot.query_integer(checksum).await);
    assert!(!before.0.is_empty(), "there are no ratings to compare");
    bot.execute_sql(
        "UPDATE standings SET rating = 0, wins = 0; UPDATE standings_sets SET stale = 1",
    )
    .await;
    bot.wait_until_stored(
        "SELECT NOT EXISTS (SELECT 1 FROM standings_sets WHERE stale OR NOT current)",
    )
    .await;
    assert_eq!((bot.list_ratings().await, bot.query_integer(checksum).await), before);
}

/// `DNIM_MONKEY=20000` sets the number of interactions, and `DNIM_SEED` the seed.
#[tokio::test]
async fn a_monkey_is_always_answered_and_leaves_nothing_wrong() {
    let get_setting =
        |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut monkey = Monkey::start(get_setting("DNIM_SEED", 1)).await;
    for count in 1..=get_setting("DNIM_MONKEY", 900) {
        monkey.send_random_interaction().await;
        monkey.bot.advance_clock(*[0, 0, 1, 2, 5].choose(&mut monkey.rng).unwrap());
        if count % 100 == 0 {
            monkey.bot.advance_clock(*[40, 700, 90_000].choose(&mut monkey.rng).unwrap());
        }
        if count % 400 == 0 {
            monkey.bot.stop_task().await;
            monkey.bot.start_task().await;
        }
        if count % 400 == 250 {
            monkey.run_hostile_member(count / 400).await;
        }
    }
    let bot = &monkey.bot;
    finish_matches_and_tournaments(bot).await;
    monkey.assert_guilds_are_isolated();
    assert!(!bot.read_log().contains("ERROR"), "an error was logged");
    let result_count = bot.query_integer("SELECT count(*) FROM results WHERE guild <> 200").await;
    assert!(result_count > 0, "the monkey finished no match");
    assert_rebuild_changes_nothing(bot).await;
}
