## Commands

command-analyze-name = analyze
command-analyze = See who wins a position, how and why
command-review-name = review
command-review = Step through a finished match
option-past-match-name = match
option-past-match = The match's number (default: your last)
option-position-name = position
option-position = The heaps, like 3 5 9. In 21, the count
option-share-name = share
option-share = Show the answer to the channel

## Messages

ladder-disqualified = -# With this help, a win in your game {$matches} against the engine stays off the ladder.
ladder-disqualified-elsewhere = -# With this help, a win in your unfinished games against the engine stays off the ladder.
button-why = Why?
button-moves = Back to the moves
button-analysis-back = Back
button-play-from-here = Play from here
button-analysis-next-part = Next part
button-next-mistake = Next mistake
button-review-retry = Retry
button-review-reveal = Show the answer
button-review-analyze = Analyze
button-review-share = Share
button-review-return = Back to the review
button-plot = Plot P-positions
button-plot-grundy = Plot Grundy values
review-title = -# Review of match #{$id}
    ### Game {$game}, move {$turn}
review-title-single = -# Review of match #{$id}
    ### Move {$turn}
analysis-best = 💡 **Best move:** {$play}
analysis-also = These win too:
analysis-last-move = Last move: {$play}
analysis-part = The menus move in part {$part}, `{$heaps}`.
analysis-legend = Pick a move to see what follows. For the player who makes it, ✅ wins and ❌ loses.
analysis-legend-incomplete = Pick a move to see what follows. For the player who makes it, ✅ wins, ❌ loses and ❔ is not worked out.
move-group = {$play} ({$n ->
        [one] one other move leaves
       *[other] {$n} other moves leave
    } the same sizes in another order)
review-kept = ✅ That kept the win.
review-blunder = ❌ **That gave the win away.** Another move from `{$before}` wins. Can you find it?
review-blunder-revealed = ❌ **That gave the win away.** From `{$before}`, to keep it:
review-retry = The move played here lost: {$play}. Find a move that wins.
review-lost = No move could win from here against best play.
review-chart = Each bar shows who could force a win after that move: 🟦 up, 🟧 down. ? marks a win given away, and the red frame this move.
accuracy = Accuracy {$percent}% (wins kept: {$kept} of {$chances})
accuracy-none = Accuracy: no winning position yet
plot-withheld = Some squares are grey because they are close to a game or a puzzle in progress.
plot-also-unknown = Others are grey because they would take too long to work out.

## Errors

error-no-finished-match = You have not finished a match here yet.
error-still-playing = A match can be reviewed once it is over.
error-no-moves = Match #{$id} has no move to review.
error-help-while-rated = The engine cannot help or play while you are in a timed rated or tournament match, so analysis, reviews and puzzles wait until it is over. `/nim games` finds the match.
error-help-with-own-game = That is too close to a tournament game that you are playing. The engine can help with other positions meanwhile.
error-help-with-live-game = That is too close to a rated or tournament game being played in this server. Ask again when it is over.
error-help-with-puzzle = That is too close to today's puzzle. Answer it first with `/nim puzzle`. It is never analyzed in public.
error-help-with-problem = That is too close to a problem that is open in this server. Ask again once its answer has been shown.
error-help-with-practice = That is too close to the puzzle in your practice run, rush or race. Answer it first (`/nim puzzle` with its `mode` reopens a practice run or a rush), or wait until it lapses, within half an hour.
error-no-plot = That position is too large to plot.
error-share-other-channel = That match was played in another channel. Share it there, or ask one of its players to.
