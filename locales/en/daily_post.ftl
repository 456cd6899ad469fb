## Commands

command-daily-name = daily
command-daily = Post the puzzle in a channel every day
option-daily-channel-name = channel
option-daily-channel = Where to post (at first: here)
option-hour-name = hour
option-hour = The hour, 0 to 23, in the server's time zone (at first: 9)
option-off-name = off
option-off = Stop posting

## Messages

daily-solver-count = {$n ->
        [0] Find the only winning move. Nobody has yet.
       *[other] Find the only winning move. Solved by **{$n}** so far.
    }
daily-ping = Today's Nim puzzle is up. Press Solve to try it.
daily-pause-warning = Nobody has answered for two weeks, so this post pauses until someone does.
daily-yesterday = **Yesterday** `{$position}`
daily-week = **Last week's leaders**
daily-top-solvers = Puzzles solved: {$names}
daily-top-winners = Matches won: {$names}
daily-tied-leaders = {$n} members with **{$count}**
daily-ping-on = The daily post will ping you.
daily-ping-off = The daily post will not ping you.
button-solve = Solve
button-ping-on = Ping me daily
button-ping-off = Stop pings
daily-off = Daily post: off. Start it with `/nim-admin daily`.
daily-on = Daily post: {$channel} at {$hour}:00
daily-due = Today's is on its way.
daily-not-allowed = ⚠️ I cannot post there, because it is not among the allowed channels.
daily-next = Next: {$when}
daily-paused = It is paused, after two weeks with no answer. An answer to `/nim puzzle` resumes it, and so does `/nim-admin daily`.
daily-permissions-missing = To post in {$channel} I need these permissions there: {$missing}.
daily-failed = ⚠️ The last post failed. {$reason} Then run `/nim-admin daily` to try again.
daily-failure-no-channel = Its channel has been deleted: choose another.
daily-failure-no-permission = I lack View Channel or Send Messages there: grant both.
daily-failure-not-allowed = Its channel is not among those allowed: allow it, or choose another.
daily-failure-refused = Discord refused it, perhaps by an AutoMod rule: check that channel's rules.
daily-failure-no-bot-user = I am installed without my bot user, so I can answer commands but not post: add me again with the invite link from whoever runs me.
daily-failure-unconfirmed = Discord was failing, and never confirmed it: check that it is not in the channel.
