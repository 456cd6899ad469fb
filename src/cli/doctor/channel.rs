//! `dnim doctor --channel`: sends each kind of message that the bot uses, and deletes it.

use super::{CheckResult, Finding};
use crate::bot::commands::matches::board::render_board;
use crate::chart::draw_slice;
use crate::discord::{
    AccentColor, File, Message, MessageTarget, RateLimiter, RestClient, RestError, RestResponse,
    code,
};
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, Language, Match, MatchDetails, MatchOptions, MessageId,
    Player, Timestamp, UserId, generate_games,
};
use crate::engine::{Game, Level, Position, Rules, Solver};

const TITLE: &str = "dnim doctor";

/// The search for the largest board tries this many pages of each start.
const SAMPLED_PAGE_COUNT: u8 = 8;

pub(super) struct ChannelChecker {
    pub rest: RestClient,
    pub rate_limiter: RateLimiter,
    pub channel_id: ChannelId,
    /// The messages to delete at the end, each with its channel.
    pub posted: Vec<(ChannelId, MessageId)>,
}

impl ChannelChecker {
    /// Runs every check. The test ping goes to `owner_id`.
    pub async fn run_checks(mut self, owner_id: UserId) -> Vec<Finding> {
        let Some(samples) = Samples::render(self.channel_id, owner_id) else {
            return vec![("post", Err("cannot render the sample messages".into()))];
        };
        let (channel_id, byte_count) =
            (self.channel_id, samples.largest_board.count_string_bytes());
        let board_id = match self.post_message(channel_id, &samples.board).await {
            Ok(board_id) => board_id,
            Err(error) => {
                return vec![(
                    "post",
                    Err(format!("{error}; check the id, View Channel and Send Messages")),
                )];
            }
        };
        let mut findings = vec![("post", Ok("accepted".into()))];
        findings.push((
            "edit",
            describe_result(self.edit_message(board_id, &samples.other_board).await),
        ));
        let result = describe_result(self.post_message(channel_id, &samples.largest_board).await);
        findings.push((
            "largest board",
            result.map(|text| format!("{text} ({byte_count} bytes of strings)")),
        ));
        findings
            .push(("files", describe_upload(self.post_message(channel_id, &samples.files).await)));
        findings.push((
            "chart in an edit",
            describe_upload(self.edit_message(board_id, &samples.chart).await),
        ));
        findings.push(("ping", self.check_ping(&samples.ping).await));

        let request = self.rest.start_thread(channel_id, board_id, TITLE);
        let result = self.send_request(channel_id, request).await;
        let thread_id = result.is_ok().then_some(ChannelId(board_id.0));
        findings.push(("thread", describe_result(result)));
        if let Some(thread_id) = thread_id {
            let result = self.post_message(thread_id, &samples.board).await;
            findings.push(("post in the thread", describe_result(result)));
        }
        let result = self.delete_samples(thread_id).await.map(Into::into);
        findings.push((
            "clean-up",
            result.map_err(|error| format!("{error}; delete the test messages by hand")),
        ));
        findings
    }

    async fn send_request(
        &self,
        channel_id: ChannelId,
        request: impl Future<Output = Result<RestResponse, RestError>>,
    ) -> Result<RestResponse, RestError> {
        self.rate_limiter.run_channel_limited(channel_id, request).await
    }

    async fn post_message(
        &mut self,
        channel_id: ChannelId,
        message: &Message,
    ) -> Result<MessageId, RestError> {
        let target = MessageTarget::Post { channel_id, nonce: rand::random() };
        let response =
            self.send_request(channel_id, self.rest.send_message(target, message)).await?;
        let message_id = response.get_message_id()?;
        self.posted.push((channel_id, message_id));
        Ok(message_id)
    }

    async fn edit_message(
        &self,
        message_id: MessageId,
        message: &Message,
    ) -> Result<RestResponse, RestError> {
        let target = MessageTarget::Edit(self.channel_id, message_id);
        self.send_request(self.channel_id, self.rest.send_message(target, message)).await
    }

    /// Posts `ping` as `content`, and converts it to layout components, as accepting a challenge does.
    async fn check_ping(&mut self, ping: &Message) -> CheckResult {
        let message_id =
            self.post_message(self.channel_id, ping).await.map_err(|error| error.to_string())?;
        describe_result(self.edit_message(message_id, ping).await)
            .map(|text| text + "; the application's owner was mentioned")
    }

    /// Tries to delete every message and the thread, and returns a summary or the first error.
    async fn delete_samples(
        &self,
        thread_id: Option<ChannelId>,
    ) -> Result<&'static str, RestError> {
        let mut result = Ok("removed");
        for &(channel_id, message_id) in self.posted.iter().rev() {
            let request = self.rest.delete_message(channel_id, message_id);
            let deletion = self.send_request(channel_id, request).await;
            result = result.and_then(|summary| deletion.map(|_| summary));
        }
        // Deleting a thread requires Manage Threads, which the bot does not request.
        if let Some(thread_id) = thread_id
            && self.send_request(thread_id, self.rest.delete_thread(thread_id)).await.is_err()
        {
            let archival =
                self.send_request(thread_id, self.rest.set_archived(thread_id, true)).await;
            result = result.and(archival.map(|_| "removed, except for an empty archived thread"));
        }
        result
    }
}

fn describe_result<T>(result: Result<T, RestError>) -> CheckResult {
    result.map(|_| "accepted".into()).map_err(|error| error.to_string())
}

/// The bot uploads files only in interaction responses, so it does not request Attach Files.
fn describe_upload<T>(result: Result<T, RestError>) -> CheckResult {
    match result {
        Err(error) if error.has_code(code::MISSING_PERMISSIONS) => {
            Ok("not checked; only this check needs Attach Files in the channel".into())
        }
        result => describe_result(result),
    }
}

struct Samples {
    board: Message,
    other_board: Message,
    largest_board: Message,
    files: Message,
    chart: Message,
    ping: Message,
}

impl Samples {
    fn render(channel_id: ChannelId, owner_id: UserId) -> Option<Self> {
        let solver = Solver::new();
        let build_match = |language, game, heaps: &str| {
            build_sample_match(&solver, channel_id, language, game, heaps)
        };
        let render_small_board = |heaps: &str| {
            Some(render_board(&build_match(Language::DEFAULT, Game::Distributive, heaps)?))
        };
        // Japanese text has the most bytes.
        let large_matches = list_large_starts()
            .filter_map(|(game, heaps)| build_match(Language::Japanese, game, &heaps));
        let large_boards = large_matches.flat_map(|mut details| {
            let pages = (0..SAMPLED_PAGE_COUNT).map(Some).chain([None]);
            pages.map(move |page| {
                details.matchup.open_page = page;
                render_board(&details)
            })
        });
        let build_file = |name, bytes| File { name, description: TITLE.into(), bytes };
        let build_csv = |index| {
            build_file(format!("sample-{index}.csv"), format!("index\r\n{index}\r\n").into())
        };
        let slice =
            solver.slice(&Position::new(Rules::DISTRIBUTIVE, &[3, 5, 9]).ok()?, false, 32)?;
        let caption = Message::new(TITLE).with_accent(AccentColor::Neutral);
        let board = render_small_board("3 5 9")?;
        Some(Self {
            other_board: render_small_board("3 5 7")?,
            largest_board: large_boards.max_by_key(Message::count_string_bytes)?,
            files: Message { files: (1..=3).map(build_csv).collect(), ..caption.clone() },
            chart: Message {
                files: vec![build_file("chart.png".into(), draw_slice(&slice))],
                ..caption
            },
            ping: Message {
                pings: vec![owner_id],
                ping_text: Some(format!("This is a test notification from {TITLE}.")),
                ..board.clone()
            },
            board,
        })
    }
}

/// Returns starts with many moves. Boards drop detail to fit, so the largest start is not enough.
fn list_large_starts() -> impl Iterator<Item = (Game, String)> {
    let nim_starts = (4..=8).flat_map(|heap_count| {
        (10..=25).map(move |size| (Game::Nim, format!("{size} ").repeat(heap_count)))
    });
    nim_starts.chain([(Game::Distributive, "10 15 20 25 25".into())])
}

/// Returns a game against the engine from `heaps`. Its components name no stored match.
fn build_sample_match(
    solver: &Solver,
    channel_id: ChannelId,
    language: Language,
    game: Game,
    heaps: &str,
) -> Option<MatchDetails> {
    let now = Timestamp(jiff::Timestamp::now().as_second());
    let options = MatchOptions { game, position: Some(heaps.into()), ..MatchOptions::default() };
    let location = ChannelLocation { guild_id: GuildId::DIRECT, channel_id };
    let players = (UserId(-1), Player::Engine(Level::EASIEST));
    let mut matchup =
        Match::new_challenge(location, language, options.build_terms(true).ok()?, players, now);
    matchup.start_match(now);
    matchup.games = generate_games(&matchup.terms, true, &[], solver, &mut rand::rng());
    Some(MatchDetails::new(matchup, [Some(TITLE.into()), None]))
}
