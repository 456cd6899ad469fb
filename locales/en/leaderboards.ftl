## Commands

command-leaderboard-name = leaderboard
command-leaderboard = See this server's leaderboards
command-profile-name = profile
command-profile = See a member's ratings and record
command-history-name = history
command-history = List a member's matches
option-board-name = board
option-board = Which leaderboard
option-category-name = game
option-category = Which game
board-rating = Rating
board-wins = Wins
board-ladder = Engine ladder
board-puzzle = Daily puzzle
board-practice = Practice run
category-distributive = Distributive Nim
category-distributive4 = Distributive Nim, 4 heaps
category-nim = Nim, 4 heaps
category-subtraction = Subtraction
category-other = Other games
board-practice4 = Practice, 4 heaps
board-rush = Rush
board-rush4 = Rush, 4 heaps
board-practice-subtraction = Practice, subtraction
board-rush-subtraction = Rush, subtraction

## Messages

season = season {$season}
score-wins = {$n ->
        [one] 1 win
       *[other] {$n} wins
    }
score-played = {$played} played
score-level = Level {$level}
score-streak = streak {$streak}
score-solved = {$solved} solved
score-days = best streak {$n}
score-practice = {$run} in a row
leaderboard-empty = Nobody is listed here yet. Start with `/nim play` or `/nim puzzle`.
leaderboard-unranked = {$name} is not listed yet.
leaderboard-order = Ranked by the low end of each ± range, which narrows as you play. So a long record outranks a lucky win.
record = {$wins} won, {$draws} drawn, {$losses} lost
profile-title = ### {$name}
profile-rating = {$symbol} {$game}: rating **{$rating}**
profile-ladder = Ladder, {$game}: level **{$level}**
profile-members = Against members: {$record}
profile-streak = Longest winning streak {$best}
profile-streak-now = now {$n}
profile-engine = Against the engine: {$record}
profile-puzzles = Daily puzzles: {$solved} solved
profile-days = {$n}-day streak
profile-rival = Their record against you: {$record}
profile-chart = Rating over time this season
history-title = ### {$name}'s matches
history-W = **Beat** {$opponent}
history-D = **Drew** with {$opponent}
history-L = **Lost** to {$opponent}
history-voided = voided
history-empty = No finished matches here.
history-review = Step through one with `/nim review` and its number.
profile-run = {$name}: best {$best}
season-podium = ### 🏆 Season {$season}
season-podium-empty = Nobody is on its podium.
season-begun = Season {$season} has begun, and everyone starts afresh.
award-season = {$rank} Season {$season} · {$game}
award-totals = All tournaments: {$medals}

## Errors

error-no-such-season = This server is in season {$latest}, and has none later.
error-no-such-board = The other games are not rated, and have only a board of wins.
