//! Who may start a match, and how many.

use crate::db::Connection;
use crate::domain::{GuildId, Match, Phase, Player, Seconds, Timestamp, UserId};
use crate::service::{Result, UserError};

/// How many challenges one member may have waiting.
const MAX_OPEN_CHALLENGES: usize = 3;

/// How many unfinished matches one member may have started.
const MAX_ACTIVE_MATCHES: usize = 50;

/// How many challenges to one member may go unplayed within [`CHALLENGE_WINDOW`].
const MAX_UNPLAYED_CHALLENGES: u32 = 3;
pub(in crate::service) const CHALLENGE_WINDOW: Seconds = Seconds::minutes(30);

/// How many rated matches between two members count within [`ENCOUNTER_WINDOW`], and how many
/// casual ones.
const MAX_COUNTED_ENCOUNTERS: u32 = 5;
pub(in crate::service) const ENCOUNTER_WINDOW: Seconds = Seconds::DAY;

/// Fails if the host of the new `challenge` has too many, or its guest does not accept it.
pub(super) async fn check_challenge_limits(
    db: &mut Connection,
    challenge: &Match,
    now: Timestamp,
) -> Result<()> {
    let mut hosted = db.list_active_matches(challenge.host).await?;
    hosted.retain(|details| details.matchup.host == challenge.host);
    if hosted.len() >= MAX_ACTIVE_MATCHES {
        return Err(UserError::TooManyMatches(MAX_ACTIVE_MATCHES).into());
    }
    let open_count =
        hosted.iter().filter(|details| details.matchup.phase == Phase::Offered).count();
    if !challenge.is_against_engine() && open_count >= MAX_OPEN_CHALLENGES {
        return Err(UserError::TooManyChallenges(MAX_OPEN_CHALLENGES).into());
    }
    let Player::Member(guest_id) = challenge.guest else { return Ok(()) };
    if !challenge.is_voluntary && db.get_preferences(guest_id).await?.refuses_challenges {
        return Err(UserError::RefusesChallenges.into());
    }
    let user_ids = [challenge.host, guest_id];
    let unplayed_count =
        db.count_unplayed_challenges(user_ids, now - CHALLENGE_WINDOW, now).await?;
    if unplayed_count >= MAX_UNPLAYED_CHALLENGES {
        return Err(UserError::TooManyUnplayedChallenges.into());
    }
    Ok(())
}

/// Fails if a player of `matchup` is barred from it, or is being erased.
pub(super) async fn check_players(db: &mut Connection, matchup: &Match) -> Result<()> {
    for user_id in matchup.list_members() {
        // The erasure would give a seek's new guest to an alias, and a rematch would identify it.
        if db.is_being_erased(user_id).await? {
            return Err(UserError::MemberErasing.into());
        }
    }
    let guild_id = matchup.location.guild_id;
    if matchup.terms.rated && is_any_barred(db, guild_id, matchup.list_members()).await? {
        return Err(UserError::Barred.into());
    }
    Ok(())
}

/// Fails if a tournament has paired `user_id` since `challenge` was made, because that pairing would
/// have to wait for the accepted match.
pub(super) async fn check_no_newer_pairing(
    db: &mut Connection,
    challenge: &Match,
    user_id: UserId,
) -> Result<()> {
    let is_newer_pairing = |other: &Match| {
        other.is_mandatory()
            && other.list_revealed_games().is_empty()
            && challenge.created_at < other.created_at
    };
    let matches = db.list_active_matches(user_id).await?;
    match matches.iter().find(|details| challenge.is_timed() && is_newer_pairing(&details.matchup))
    {
        Some(pairing) => Err(UserError::PairingWaiting(pairing.matchup.id).into()),
        None => Ok(()),
    }
}

pub(super) async fn is_within_encounter_limit(
    db: &mut Connection,
    matchup: &Match,
    now: Timestamp,
) -> Result<bool> {
    let count = db.count_recent_encounters(matchup, now - ENCOUNTER_WINDOW, now).await?;
    Ok(count < MAX_COUNTED_ENCOUNTERS)
}

pub(super) async fn is_any_barred(
    db: &mut Connection,
    guild_id: GuildId,
    user_ids: impl IntoIterator<Item = UserId>,
) -> Result<bool> {
    for user_id in user_ids {
        if db.is_barred(guild_id, user_id).await? {
            return Ok(true);
        }
    }
    Ok(false)
}
