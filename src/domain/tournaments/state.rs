//! A tournament's data, and the changes that its entrants and organiser request.

use rand::Rng;
use rand::seq::SliceRandom;
use serde::Deserialize;

use super::pairing::Pair;
use super::{PairingSystem, TournamentError, TournamentPlan};
use crate::domain::{
    ChannelId, ChannelLocation, InstanceNonce, Language, MatchFormat, MatchId, MessageId, Terms,
    Timestamp, TournamentId, TournamentKey, UserId, find_rating_restriction, named,
};

pub const MAX_ENTRANTS: usize = 128;

named! {
    TournamentStatus {
        Open = "open",
        Running = "running",
        Finished = "finished",
        Cancelled = "cancelled",
        /// It expired without any pairing.
        Lapsed = "lapsed",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entrant {
    pub user_id: UserId,
    /// Excluded from new pairings. An arena shows this as paused.
    pub is_withdrawn: bool,
    /// Whether the guild bars this user. It is read from the bars, and not stored with the entry.
    pub is_barred: bool,
}

/// One player's score in a pairing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub struct PairingScore {
    /// Two for a win or a bye, one for a draw.
    pub half_points: u8,
    /// The number of games won.
    pub games: u8,
}

/// Two indices into [`Tournament::entrants`], or one for a bye. The names and the order of
/// its fields are a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Pairing {
    pub host: usize,
    pub guest: Option<usize>,
    pub match_id: Option<MatchId>,
    /// The host's score and the guest's, or `None` while the match is pending.
    pub result: Option<[PairingScore; 2]>,
    /// In an arena, the match scores although the pair has used its initial scoring matches.
    #[serde(default)]
    pub is_extra: bool,
}

impl Pairing {
    /// Creates a pending pairing or, without a guest, a scored bye.
    pub(super) fn new((host, guest): Pair) -> Self {
        let bye = [PairingScore { half_points: 2, games: 0 }, PairingScore::default()];
        Self {
            host,
            guest,
            match_id: None,
            result: guest.is_none().then_some(bye),
            is_extra: false,
        }
    }

    /// Returns the players' entrant indices, the host's first.
    pub fn list_players(&self) -> impl Iterator<Item = usize> + use<> {
        [Some(self.host), self.guest].into_iter().flatten()
    }
}

/// The fields of a tournament that a list shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TournamentSummary {
    pub id: TournamentId,
    pub name: Option<String>,
    /// See [`Tournament::get_listing_time`].
    pub date: Timestamp,
}

/// An open or running tournament, as `/nim games` and the daily post list it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UpcomingTournament {
    pub id: TournamentId,
    pub name: Option<String>,
    pub location: ChannelLocation,
    /// The standings message.
    pub message_id: Option<MessageId>,
    pub system: PairingSystem,
    pub starts_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tournament {
    pub id: TournamentId,
    pub nonce: InstanceNonce,
    pub location: ChannelLocation,
    pub organiser_id: UserId,
    pub language: Language,
    pub plan: TournamentPlan,
    /// For a weekly tournament, the id of its series' first tournament.
    pub series_id: Option<TournamentId>,
    pub status: TournamentStatus,
    pub opened_at: Timestamp,
    pub started_at: Option<Timestamp>,
    /// Set in the transaction that queues the podium and opens the successor.
    pub ended_at: Option<Timestamp>,
    /// The standings message.
    pub message_id: Option<MessageId>,
    /// Where boards are posted: the thread or, as a fallback, the tournament's channel.
    pub thread_id: Option<ChannelId>,
    pub podium_message_id: Option<MessageId>,
    pub entrants: Vec<Entrant>,
    /// In an arena, each element is a batch of simultaneous pairings. In a league, it is one pairing.
    pub rounds: Vec<Vec<Pairing>>,
    /// The time since which an arena has had at least two entrants available for pairing.
    pub idle_since: Option<Timestamp>,
}

impl Tournament {
    /// Creates a tournament that is open for entries. Its id and nonce are assigned on insertion.
    pub fn new(
        location: ChannelLocation,
        organiser_id: UserId,
        language: Language,
        plan: TournamentPlan,
        now: Timestamp,
    ) -> Self {
        Self {
            id: TournamentId(0),
            nonce: InstanceNonce::default(),
            location,
            organiser_id,
            language,
            plan,
            series_id: None,
            status: TournamentStatus::Open,
            opened_at: now,
            started_at: None,
            ended_at: None,
            message_id: None,
            thread_id: None,
            podium_message_id: None,
            entrants: Vec::new(),
            rounds: Vec::new(),
            idle_since: None,
        }
    }

    pub fn get_key(&self) -> TournamentKey {
        TournamentKey { id: self.id, nonce: Some(self.nonce) }
    }

    pub fn is_over(&self) -> bool {
        !matches!(self.status, TournamentStatus::Open | TournamentStatus::Running)
    }

    pub fn is_arena(&self) -> bool {
        matches!(self.plan.system, PairingSystem::Arena(_))
    }

    pub fn is_league(&self) -> bool {
        matches!(self.plan.system, PairingSystem::League(_))
    }

    fn accepts_late_entries(&self) -> bool {
        self.plan.system.get_duration().is_some()
    }

    /// Returns whether it has too few entrants to start.
    pub fn lacks_entrants(&self) -> bool {
        self.entrants.len() < 2 && !self.accepts_late_entries()
    }

    /// Returns the time after which a started arena or league creates no match.
    pub fn get_end_time(&self) -> Option<Timestamp> {
        Some(self.started_at? + self.plan.system.get_duration()?)
    }

    pub fn is_time_over(&self, now: Timestamp) -> bool {
        self.get_end_time().is_some_and(|end_time| end_time <= now)
    }

    /// Returns the actual start, or else the scheduled start, or else the time of opening.
    pub fn get_listing_time(&self) -> Timestamp {
        self.started_at.or(self.plan.starts_at).unwrap_or(self.opened_at)
    }

    /// Returns the terms of each pairing's match.
    pub fn get_match_terms(&self) -> Terms {
        let TournamentPlan { variant, clock, is_rated, .. } = self.plan;
        let rated = is_rated && find_rating_restriction(variant, clock, false).is_none();
        Terms { variant, clock, format: MatchFormat::TwoGame, rated, start: None, first: None }
    }

    /// Returns the terms for the entrants `host` and `guest`: unrated if either is barred.
    pub fn get_pairing_terms(&self, host: usize, guest: usize) -> Terms {
        let mut terms = self.get_match_terms();
        terms.rated &= !self.entrants[host].is_barred && !self.entrants[guest].is_barred;
        terms
    }

    /// Returns the index of `user_id` in `entrants`.
    pub fn find_entrant(&self, user_id: UserId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.user_id == user_id)
    }

    /// Returns the pairings that have no result yet.
    pub fn list_pending_pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.rounds.iter().flatten().filter(|pairing| pairing.result.is_none())
    }

    /// Adds `user_id` as an entrant, or reverts their withdrawal.
    pub fn add_entrant(&mut self, user_id: UserId, now: Timestamp) -> Result<(), TournamentError> {
        self.require_active()?;
        if self.is_time_over(now) {
            return Err(TournamentError::TimeOver);
        }
        let accepts_entries = self.status == TournamentStatus::Open || self.accepts_late_entries();
        let is_full = self.entrants.len() >= MAX_ENTRANTS;
        match self.entrants.iter_mut().find(|entrant| entrant.user_id == user_id) {
            Some(entrant) if entrant.is_withdrawn => entrant.is_withdrawn = false,
            Some(_) => return Err(TournamentError::AlreadyJoined),
            None if !accepts_entries => return Err(TournamentError::AlreadyStarted),
            None if is_full => return Err(TournamentError::Full),
            None => self.entrants.push(Entrant { user_id, is_withdrawn: false, is_barred: false }),
        }
        Ok(())
    }

    /// Removes `user_id` before the start. After it, excludes them from new pairings.
    pub fn withdraw_entrant(&mut self, user_id: UserId) -> Result<(), TournamentError> {
        self.require_active()?;
        let index = self.find_entrant(user_id).filter(|&index| !self.entrants[index].is_withdrawn);
        let index = index.ok_or(TournamentError::NotJoined)?;
        match self.status {
            TournamentStatus::Open => drop(self.entrants.remove(index)),
            _ => self.entrants[index].is_withdrawn = true,
        }
        Ok(())
    }

    /// Starts the tournament with a seeding drawn from `rng`. Makes no pairings.
    pub fn start_tournament(
        &mut self,
        now: Timestamp,
        rng: &mut impl Rng,
    ) -> Result<(), TournamentError> {
        self.require_active()?;
        if self.status == TournamentStatus::Running {
            return Err(TournamentError::AlreadyStarted);
        }
        if self.lacks_entrants() {
            return Err(TournamentError::TooFewEntrants);
        }
        self.entrants.shuffle(rng);
        (self.status, self.started_at) = (TournamentStatus::Running, Some(now));
        Ok(())
    }

    pub fn cancel_tournament(&mut self) -> Result<(), TournamentError> {
        self.require_active()?;
        self.status = TournamentStatus::Cancelled;
        Ok(())
    }

    pub fn require_active(&self) -> Result<(), TournamentError> {
        if self.is_over() { Err(TournamentError::Closed) } else { Ok(()) }
    }
}
