## Commands

command-puzzle-name = puzzle
command-puzzle = Solve today's puzzle, practise, try a rush, or start a race
option-mode-name = mode
option-mode = Which puzzles (default: today's)
option-run-heaps-name = heaps
option-run-heaps = For practice, a rush or a race: 3, or 4, where no formula is known
option-run-game-name = game
option-run-game = For practice, a rush or a race (default: distributive Nim)
option-run-takes-name = takes
option-run-takes = A subtraction rule, like 2 5 7 (default: a new rule for each puzzle)
mode-daily = Daily puzzle
mode-practice = Practice: until the first miss
mode-rush = Rush: three minutes or three misses
mode-race = Race: post a rush that everyone can take
command-problem-name = problem
command-problem = Post a position for others to solve, with the answer hidden
option-problem-hours-name = hours
option-problem-hours = Hours until the answer is shown (default: 24)

## Messages

puzzle-title = ### Daily puzzle
    -# {$date} · {$stars}
puzzle-kind-daily = Daily puzzle
puzzle-kind-problem = Problem
puzzle-kind-race = Race
puzzle-rules = **{$game}.** {$rules}
puzzle-task = Find the only winning move. Only your first try counts.
puzzle-uncounted = Your answer does not count, because you set this position or had the engine's advice on it.
puzzle-solved-by = Solved by {$names}
puzzle-next = The next puzzle comes on {$when}.
puzzle-share = Nim puzzle {$date} {$stars} {$mark}
puzzle-streak = streak {$streak}
run-score = Score **{$score}** · best {$best}
run-correct = ✅ Right. Here is the next.
run-over = The run is over.
practice-custom = Practice run, own rule
rush-custom = Rush, own rule
practice-task = Find the only winning move. The run ends at your first miss.
rush-task = Find the only winning move in as many positions as you can. The rush ends after three minutes, or at your third miss.
rush-clock = {$lives} · ends at {$when}
rush-miss = ❌ In `{$position}` the winning move was: {$win}
rush-refutation = Your move left `{$position}`, where your opponent wins with: {$reply}
rush-timeout = Time is up.
problem-title = ### Problem
    -# Set by {$author}
race-title = ### Race
    -# Started by {$author}
puzzle-posts-open = **Open now**
puzzle-post-line = {$title} {$subject}
    -# Until {$when}
puzzle-posts-more = -# and {$n} more
problem-task = Find a winning move, or answer that no move wins. You can answer once.
problem-solver-count = {$n ->
        [0] Find a winning move, if there is one. Nobody has solved it yet.
       *[other] Find a winning move, if there is one. Solved by **{$n}** so far.
    }
problem-deadline = The answer is shown on {$when}.
problem-correct = ✅ **Right.** Your answer: {$answer}
problem-incorrect = ❌ **Not right.** Your answer: {$answer}
problem-no-winning-move = No move wins.
problem-solution = **The answer**
problem-unsolved = Nobody solved it.
problem-end-question = End this problem, and show everyone the answer now?
problem-ended = The problem has ended. Its post shows the answer.
button-no-winning-move = No move wins
button-end-problem = End now
button-own-answer = My answer
race-task = **{$game}.** Everyone gets one rush on the same positions: three minutes or three misses. The most solved wins, and then the fastest.
race-score = Score **{$score}**
race-row-score = **{$score} solved**
race-miss = ❌ That does not win in `{$position}`.
race-rush-over = Your rush is over.
race-rank = Your place: **{$rank}** of {$count}
race-open = Start by {$when}.
race-finishing = The last rush ends by {$when}.
race-finished = {$n ->
        [0] Nobody took part.
       *[other] The race is over.
    }
button-enter-race = Start my rush
button-own-rush = My rush

## Errors

error-puzzle-over = That puzzle's day is over. `/nim puzzle` has today's.
error-puzzle-seen = You saw today's puzzle before your data was erased. The next one comes tomorrow.
error-post-seen = You took part in this before your data was erased, and each member has one try.
error-daily-channel = The daily post needs a text channel. Choose one with `channel`.
error-too-many-subscribers = The post can ping at most {$max} members, and that many have asked. Members who have left are dropped at each post, so try again after the next one.
error-variant-in-daily = The daily puzzle has three heaps of distributive Nim. For another game, set `mode` to practice, rush or race.
error-heaps-in-subtraction = Subtraction puzzles gain heaps as you go. Leave out `heaps`.
error-trivial-takes = That rule leaves no choice that matters, so it has no puzzles. Try one like `2 5 7`.
error-problem-too-large = A problem on {$heaps} heaps may have at most {$max} stones in each.
error-problem-heap-count = A problem in this game has at most {$max} heaps.
error-no-such-post = That problem or race no longer exists.
error-race-closed = That race takes no more entries. Start another with `/nim puzzle`.
error-not-author = Only the member who set this problem, or an admin, can end it.
error-barred-author = An admin has barred you here, so you cannot post a problem or a race.
error-too-many-own-posts = {$kind ->
        [race] You can have {$max} race open at a time. Wait for yours to close.
       *[problem] You already have {$max} problems open. Press End now on one, or wait for it to close.
    }
error-too-many-guild-posts = {$kind ->
        [race] This server already has {$max} races open. Try again in a few minutes.
       *[problem] This server already has {$max} problems open. An author or an admin can end one.
    }
error-too-many-recent-posts = You can post {$max} problems and races in an hour. Try again later.
