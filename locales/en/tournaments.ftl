## Commands

command-tournament-name = tournament
command-tournament = Run a tournament
command-open-name = open
command-open = Open a tournament in this channel
command-start-name = start
command-start = Start this channel's tournament
command-standings-name = standings
command-standings = See a tournament's full standings
command-leave-name = leave
command-leave = Leave this channel's tournament
command-cancel-name = cancel
command-cancel = Cancel this channel's tournament
option-format-name = format
option-format = Rounds (the default), an arena to drop in to, or a league played over days
option-title-name = name
option-title = The tournament's name
option-starts-name = starts
option-starts = Like tonight 8pm, fri 20:00, in 30m or 2027-02-05 20:00, in the server's time zone
option-weekly-name = weekly
option-weekly = Repeat it every week (for admins)
option-minutes-name = minutes
option-minutes = How long an arena lasts (default: 45)
option-rounds-name = rounds
option-rounds = How many rounds (default: to suit the field)
option-days-name = days
option-days = How many days a league lasts (default: 14)
option-rated-tournament-name = rated
option-rated-tournament = Whether its matches are rated (default: yes, where the game allows)
option-tournament-name = tournament
option-tournament = Its name or number (default: this channel's)
format-rounds = Rounds
format-arena = Arena
format-league = League

## Messages

button-join = Join
button-leave = Leave
button-start = Start
button-withdraw = Withdraw
button-rejoin = Rejoin
button-my-board = My board
button-all-entrants = All players
button-crosstable = Crosstable
button-league-play = Play
button-league-now = Play now
button-league-daily = Daily clock
button-league-back = Back
button-series-table = Series table
button-series-subscribe = Remind me weekly
button-series-unsubscribe = Stop reminders
button-cancel-tournament = Cancel the tournament
tournament-name = Tournament {$id}
round-robin = Round robin
swiss = Swiss
system-auto = Played in rounds. Each pairing is two games.
system-rounds = {$n ->
        [one] One round.
       *[other] {$n} rounds.
    } Each pairing is two games.
system-arena = A {$minutes}-minute arena: join, pause and return at any time. Each pairing is two games.
system-league = A {$days}-day league: play everyone once, whenever you both can. Each pairing is two games.
tournament-starts = Starts {$when}
tournament-manual-start = {$organiser} or an admin starts it, within a week.
tournament-open = Open for entries: **{$count}** of at most {$max}.
tournament-running = {$system} · round {$round} of {$rounds}. The boards are in the thread.
tournament-finished = {$system} · final standings · {$date}
tournament-cancelled = The tournament was cancelled.
lapsed-unstarted = It lapsed: nobody started it within a week.
lapsed-too-few = It lapsed: fewer than two had entered.
lapsed-offline = It lapsed: I was offline when it was due to start.
lapsed-no-matches = It lapsed: no match was played.
weekly = Weekly: the next one opens when this one ends.
weekly-lapsed = That is three in a row, so the weekly series has stopped.
weekly-stopped = The weekly series has stopped.
weekly-cancel-prompt = This also stops the weekly series.
standings-unplayed = A dash means no match played
standings-barred = 🚫 barred, so not ranked
rounds-scoring = A win or a bye scores 1 point, and a draw ½.
rounds-tie-breaks = Ties: opponents' points (Buchholz) / the same weighted by result / games won.
rounds-withdrawn = † withdrawn
rounds-absent = {$name}, you did not play your match, so you forfeited it and were withdrawn. You can come back for the next round.
absence-ping = You missed a tournament match. Press Rejoin to be paired again.
arena-running = Arena · {$n ->
        [one] 1 player
       *[other] {$n} players
    } · pairing ends at {$when}. Join at any time; your board will ping you.
tournament-closing = {$system} · time is up. {$n ->
        [one] One match is
       *[other] {$n} matches are
    } being played out.
arena-scoring = A win scores 1 point, and a draw ½. Your first two matches with each opponent score. To score against them again, you must both play everyone else first.
arena-tie-breaks = Ties: opponents' points weighted by result / games won.
arena-withdrawn = † paused
arena-absent = {$name}, you did not play your match, so you are paused. Your points stand.
arena-paused = You are paused, and your points stand. A match already paired still counts: play it or resign it.
arena-joined = You are in. Your next board will ping you.
league-running = League · {$n ->
        [one] 1 player
       *[other] {$n} players
    } · ends {$when}.
    Join at any time, then press Play to challenge someone you have yet to meet.
league-scoring = A win scores 1 point, and a draw ½. A match that is not played scores nothing.
league-tie-breaks = Ties: opponents' points weighted by result / games won.
league-withdrawn = † left
league-matches-left = {$count} to play
league-opened = The league has begun, and ends on {$when}.
    Press Join on its message to play in it yourself.
league-started = The league has begun. Press Play on its message to challenge someone.
league-joined = You are in. Press Play on the league's message to challenge someone.
league-left = You have left the league, and your results stand. Nobody can send you a new league challenge until you rejoin.
league-opponents = Yet to meet ({$count}): {$names}
league-no-opponents = There is nobody else for you to challenge just now. Others may still join.
league-menu = Choose whom to challenge
league-challenged-by = ▶ {$name} has challenged you: {$link}
league-challenge-sent = You have challenged {$name}: {$link}
league-match-active = You are playing {$name}: {$link}
league-clock-prompt = Challenge {$name}. No clock runs until they accept.
league-clock-now = **Play now** if you are both online.
league-clock-daily = **Daily clock** if you are not.
league-reminder = ⏰ **{$title}** ends {$when}.
league-reminder-ping = You have league matches left. Press Play to challenge someone.
crosstable-legend = Each row shows that player's scores. A dot is a match not played.
series-title = ### {$title} · series table
series-weeks = {$n ->
        [one] 1 week
       *[other] {$n} weeks
    }
series-empty = Nobody has played in this series yet.
series-scoring = The points of every week in which a member played are added up.
series-subscribed = I will ping you shortly before this tournament starts each week. That does not enter you: press Join when you want to play.
series-unsubscribed = I will remind you of this tournament only in weeks when you have joined it.
series-reminder-ping = The weekly tournament is about to start. Press Join if you have not yet.
upcoming-heading = **Tournaments**
upcoming-starts = starts {$when}
upcoming-until = open until {$when}
upcoming-running = under way
upcoming-open = open for entries
button-pause = Pause
tournament-opened = The tournament is open. Press Join on its message to play in it yourself, and Start when everyone is in.
tournament-scheduled = The tournament is open, and starts by itself at **{$local}** (`{$zone}`).
    For you that is {$when}.
    Press Join on its message to play in it yourself.
tournament-started = The tournament has started. The boards go in its thread.
tournament-which = Which tournament do you mean?
tournament-entered = You are in. I will ping you when you have a match.
tournament-entry-removed = You have left the tournament.
tournament-left = You have left the tournament. A match already paired still stands: play it or resign it. Rejoin brings you back for the next round.
tournament-rejoined = You are back, from the next round.
tournament-cancel-prompt = Cancel **{$title}**? Matches that have begun are played out, and the rest end with no result.
start-reminder = ⏰ **{$title}** starts {$when}.
start-reminder-ping = Your tournament is about to start. Stay close: you will be pinged for your first match.
start-reminder-too-few = It needs two players, or it will lapse.
round-call = **Round {$round} of {$rounds}.** Whoever is not ready in time forfeits and is withdrawn.
round-call-ping = Your tournament match is set. Press Ready on your board within five minutes.
round-bye = {$name} has a bye.
podium-title = ### 🏆 {$title}
podium-empty = **{$title}** is over, with no winner.
points = {$n} pt

## Errors

error-tournament-full = The tournament is full at {$max} players.
error-tournament-closed = That tournament is over.
error-tournament-time-over = That tournament's time is up, so no more matches can begin.
error-entered-before-erasure = You entered this tournament before your data was erased. You can join the next one.
error-tournament-started = The tournament has already started.
error-already-entered = You are already in the tournament.
error-not-entered = You are not in the tournament, or are out of its pairings already.
error-too-few-entrants = A tournament needs at least two players.
error-weekly-without-start = A weekly tournament needs `starts`, like `fri 20:00`.
error-weekly-league = A league cannot be weekly. Set its length with `days`.
error-rounds-in-other-format = An arena or a league has no rounds. Set its length with `minutes` or `days`.
error-minutes-in-other-format = `minutes` is the length of an arena. Set `format` to arena, or leave it out.
error-days-in-other-format = `days` is the length of a league. Set `format` to league, or leave it out.
error-tournament-name-too-long = A tournament's name has at most {$max} characters.
error-datetime-unreadable = I cannot read that start. Write it in the server's time zone, like `20:00`, `fri 20:00`, `in 30m` or `2027-02-05 20:00`.
error-datetime-no-time = That start has no time of day. Add one, like `fri 20:00`.
error-datetime-day-or-month = I cannot tell the day from the month in that date. Write it like `2027-02-05 20:00` or `5 Feb 20:00`.
error-datetime-bare-hour = I cannot tell which hour that is. Write it like `8pm` or `20:00`.
error-datetime-ambiguous-week = “Next” could be this week's or next week's. Say which, like `fri 20:00` or `fri next week 20:00`.
error-datetime-immediate = For a start at once, leave out `starts`: a league begins by itself, and the others when you press Start.
error-datetime-no-such-date = There is no such date.
error-datetime-no-such-time = There is no such time of day. Write it like `20:00` or `8pm`.
error-datetime-wrong-weekday = That date does not fall on that weekday.
error-datetime-clock-change = The clocks change that night, and skip or repeat that time. Choose another.
error-datetime-past = That start is in the past: I read it as {$when}.
error-datetime-too-far = A start can be at most {$days} days ahead.
error-organiser-only = Only the organiser or an admin can do that.
error-no-tournament = There is no tournament in this channel. Open one with `/nim tournament open`.
error-no-tournament-match = You have no match to play in this tournament just now. If you have a bye or are waiting to be paired, I will ping you for your next.
error-channel-tournament-limit = This channel already has {$max} tournaments. Finish or cancel one first.
error-organiser-limit = You already have {$max} tournaments in this channel. Finish or cancel one first.
error-tournament-terms = A tournament needs a game with heaps, and the blitz or the standard clock.
error-tournament-channel = Open a tournament in a server's text channel, where it can have a thread.
error-no-such-tournament = This server has no tournament of that name or number.
error-weekly-for-admins = A weekly tournament needs the Manage Server permission. Leave out `weekly` to open a single one.
error-not-in-league = You are not in this league. Press Join first.
error-league-not-started = The league has not begun yet.
error-league-opponent-unavailable = You have played that member already, or they have left the league. Press Play for a fresh list.
error-league-pairing-pending = You two already have a league challenge or match: #{$id}.
error-league-other-channel = Send league challenges from the league's channel, <#{$channel}>.
error-series-ended = That weekly series has stopped.
error-series-full = {$max} members already get these reminders, which is the most. If you join the tournament, you are reminded of that week.
