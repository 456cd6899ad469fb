## Commands

command-settings-name = settings
command-settings = Show the settings
command-channels-name = channels
command-channels = Choose where matches are played
command-language-name = language
command-language = Set the language of public messages
command-timezone-name = timezone
command-timezone = Set the time zone of the puzzle, the daily post and tournaments
command-end-name = end
command-end = End a stuck match with no result
command-void-name = void
command-void = Void a result, and rebuild the ratings
command-bar-name = bar
command-bar = Bar a member from rated play
command-unbar-name = unbar
command-unbar = Let a member play rated matches again
command-season-name = season
command-season = Start a new season
command-erase-name = erase
command-erase = Erase all of this server's data
command-log-name = log
command-log = Read what admins have done
option-any-match-name = match
option-any-match = The number at the top of its board
option-barred-name = member
option-barred = The member
option-action-name = action
option-action = What to do
option-channel-name = channel
option-channel = The channel, with its threads (default: this one)
option-language-name = language
option-language = The language
option-zone-name = zone
option-zone = A name like Asia/Tokyo, or an offset like UTC+9
action-allow = Allow this channel
action-remove = Remove this channel
action-all = Allow every channel
language-auto = That of whoever starts a match
language-en = English
language-ja = 日本語
command-export-name = export
command-export = Get a season's standings, results, tournaments and puzzle results as CSV files

## Messages

button-confirm = Confirm
settings = ### Settings
    Channels: {$channels}
    Language: {$language}
    Time zone: `{$zone}`
    Season: {$season}
settings-all-channels = all
settings-zone-inverted = ⚠️ The time zone was saved as `{$name}`, which really means `{$zone}`. If you meant `{$intended}`, set that with `/nim-admin timezone`.
settings-zone-fixed = An offset does not follow summer time. A name like `Europe/London` does.
settings-zone-changed = It is now **{$time}** in this time zone.
    Tournaments that are already scheduled start at the same moment as before; to move one, cancel it and open it again. Later weeks of a weekly series start at their usual clock time in this zone.
export-title = ### Season {$season}
    Standings, results, tournaments and puzzles. Times are in `{$zone}`.
export-part = Part {$part}. The season is too large for one message.
export-standings = Standings
export-standings-columns = game,rank,name,rating,deviation,played,wins,ladder_level,member_key
export-results = Results
export-results-columns = match,finished,game,player,opponent,player_points,opponent_points,rated,voided,tournament,player_key,opponent_key
export-tournaments = Tournaments
export-tournaments-columns = tournament,title,started,format,state,rank,name,points,podium,member_key
export-puzzles = Puzzle results
export-puzzles-columns = kind,number,date,name,score,seconds,member_key
export-status-open = open
export-status-lapsed = lapsed
export-status-running = running
export-status-finished = finished
export-status-cancelled = cancelled
button-next-part = Next part
operation-end-prompt = End match #{$subject} with no result?
operation-end-tournament = Its tournament will score it as a draw.
operation-end-done = Match #{$subject} was ended.
operation-void-prompt = Void the result of match #{$subject}? Ratings are rebuilt as if it had never been played. This cannot be undone.
operation-void-tournament = Both players also lose its points in their tournament, which may change the places.
operation-void-done = Match #{$subject} was voided, and the ratings rebuilt.
operation-bar-prompt = Bar {$subject} from rated play in this server, and take them off its leaderboards?
operation-bar-done = {$subject} was barred from rated play.
operation-unbar-done = {$subject} may play rated matches again.
operation-season-prompt = Start season {$subject}? Ratings, wins and the ladder start afresh. The season that ends has its podium posted, and stays readable.
operation-season-done = Season {$subject} was started.
operation-erase-prompt = Erase every match, rating, puzzle record, tournament and setting of this server? This cannot be undone.
operation-erase-done = The server's data was erased.
log-title = **Admin log**
log-empty = The admin log is empty.

## Errors

error-admins-only = That needs the Manage Server permission.
error-unknown-zone = I do not know that time zone. Use a name like `Asia/Tokyo`, or an offset from `UTC-12` to `UTC+14`.
error-too-many-channels = At most {$max} channels can be listed.
error-last-channel = That would leave no channel listed, which means all of them. Allow another channel first, or choose all.
error-nothing-to-void = That match has no result to void.
error-already-done = That is already so. Nothing was changed.
