## Games

game-distributive = Distributive Nim
game-distributive-once = Distribute-once Nim
game-nim = Nim
game-21 = 21
game-subtraction = Subtraction
variant-misere = Misère {$game}
variant-heaps = {$game}, {$n ->
        [one] one heap
       *[other] {$n} heaps
    }
how-distributive = Take stones from one heap or, while three or more heaps are left, distribute all of one among the others.
how-distributive-once = Take stones from one heap or, while no heap is empty, distribute all of one among the others.
how-nim = Take one or more stones from one heap.
how-21 = Take turns saying the next one, two or three numbers. Whoever says 21 loses.
how-subtraction = Take stones from one heap, but only in the amounts drawn for that game. Whoever cannot move loses.
how-subtraction-takes = Take exactly **{$takes}** from one heap. Whoever cannot move loses.
how-last-wins = {$moves} Whoever takes the last stone wins.
how-last-loses = {$moves} Whoever takes the last stone loses.
how-to-type = To take {$count} from heap {$heap}, type `{$heap} {$count}`, or the heaps that you leave: `{$result}`.
how-to-type-all = {$before} `{$heap} all` takes the whole heap.
how-to-type-distribute = {$before}
    To distribute, type `distribute {$from} to {$to}`, which moves all of {$from} to {$to}, or the heaps that you leave: `{$result}` shares out {$from}.
how-to-type-count = Type the number you count to.
ended-last-stone = The last stone was taken.
ended-last-stone-loses = The last stone was taken, and whoever takes it loses.
ended-21 = Whoever says 21 loses.
ended-subtraction = No move is left, and whoever cannot move loses.
count-is = The count is **{$count}**.
list-separator = {", "}
list-alternatives = {$others} or {$last}
and-more = …and {$count} more.

## Moves

share = {$n} to {$heap}
move-take = Take {$n} from {$heap}
move-distribute = Distribute {$heap}: {$shares}
move-distribute-any = Distribute any heap, in any way
move-count = Say {$numbers}
played-take = {$name} took {$n} from {$heap}.
played-distribute = {$name} distributed {$heap}: {$shares}.
played-count = {$name} said {$numbers}.

## Invalid notation, positions, moves and options

notation-empty = I found no numbers. Write them like `3 5 9`.
notation-too-long = That is too long to be a position or a move.
notation-not-a-number = `{$token}` is not a whole number of zero or more.
notation-too-large = A number is larger than 10¹⁸.
notation-grouping = That looks like digit grouping. Write `1000000`, and put spaces between heaps.
notation-missing = A number is missing next to a separator. Write `0` for an empty heap.
notation-several = That looks like several positions. To analyze them as a sum, join them with `+`, like `(1,3,5)+(2,3,6)`.
notation-ambiguous-plus = That `+` could add numbers or join games. Write the number out, or put each position in brackets, like `(1,2,4)+(7)`.
notation-not-a-move = To take, write a heap and a count, like `B 2`. To distribute, write the heaps to leave, with 0 for the emptied one: from `(3, 5, 9)`, `7 10 0` or `distribute C: 4 to A, 5 to B`.
position-heap-count = This game takes {$min} to {$max} heaps, not {$found}. Put spaces between them, like `3 5 9`.
position-too-large = Heap {$heap} has more than 10¹⁸ stones.
position-total-too-large = The heaps hold more than 10¹⁹ stones in all.
position-missing-takes = A subtraction position needs `takes`: how many stones a move may take, like `2 5 7`.
position-not-a-count = A position in 21 is one number from 0 to 21.
position-misere-sum = Where the last move loses, Grundy values do not add, so a sum cannot be solved from its parts.
position-too-many-parts = A sum has at most {$max} parts.
position-empty-part = A sum needs a position on each side of every `+`, like `(1,2,4)+(7)`.
illegal-over = The game is over.
illegal-no-heap = There is no heap {$heap}.
illegal-empty = Heap {$heap} is empty.
illegal-nothing = A move must take or distribute at least one stone.
illegal-too-many = Heap {$heap} holds only {$n ->
        [one] one stone
       *[other] {$n} stones
    }.
illegal-take = This game does not allow taking {$count}.
illegal-heap-count = Numbers alone are read as the heaps that your move leaves. Write all {$expected} heaps, with 0 for an empty one; you wrote {$found}. To take stones, write it like `B 2`.
illegal-several = Stones may leave only one heap in a move. Write the heaps in the board's order.
illegal-grew = Heap {$heap} can grow only when another heap is emptied completely.
illegal-no-distributing = This game has no distributing. Take from one heap.
illegal-too-few = Distributing needs at least three heaps with stones.
illegal-after-empty = In this game, distributing ends as soon as any heap is empty.
illegal-into-empty = Heap {$heap} is empty, so it cannot receive stones.
illegal-shares = The other heaps must gain exactly what heap {$heap} holds: {$n ->
        [one] one stone
       *[other] {$n} stones
    }.
illegal-count = Count to a number from {$min} to {$max}.
takes-empty = Write how many stones a move may take, like `2 5 7`.
takes-range = Each take must be from 1 to {$max} stones.
takes-too-many = A rule has at most {$max} takes, not {$found}.
terms-no-misere = 21 has no misère form (where the last move loses): whoever says 21 already loses.
terms-misere-subtraction = Subtraction has no misère form here: when the last move loses, the heaps' Grundy values no longer decide who wins.
terms-unexpected-takes = `takes` belongs to the subtraction game. Choose that game, or leave it out.
terms-heap-count = A match of this game has {$min} to {$max} heaps.
terms-over = No move is left in that position.
terms-too-large = A match on {$heaps} heaps may start with at most {$max} stones in each.
terms-heaps-disagree = You asked for {$asked} heaps, but the position has {$written}.
terms-heaps-in-counting = 21 is played by counting, so it has no heaps.
terms-level = `level` is the engine's strength. Leave it out to play a member.
terms-rated-engine = Games against the engine are not rated.
terms-rated-start = In a rated match the bot picks the starts. Leave out `position`.
terms-rated-daily = A rated match needs the blitz or the standard clock.
terms-rated-variant = Only distributive Nim on 3 or 4 heaps, Nim on 4 heaps and subtraction on 3 heaps without `takes` are rated, and no misère form.

## Analysis

hint-win = 💡 {$play}
hint-lost = 💡 No move wins against perfect play. Keep it complicated, and hope for a slip.
verdict-n = **The player to move wins** with best play (an N-position).
verdict-p = **The player to move loses** against best play (a P-position).
verdict-over-won = The game is over, and the player who moved last has lost.
verdict-over-lost = The game is over, and the player who moved last has won.
verdict-unknown = **Who wins is not known.**
analysis-grundy = Grundy value: {$value} (it plays like one Nim heap of that size)
analysis-no-grundy = Grundy value: not known, as it would take too long to work out.
analysis-wins = Winning moves, each leaving the opponent a lost position:
analysis-incomplete = This is too large to solve in full. Any winning move shown is certain, but there may be others.
why-21 = Whoever stops on a multiple of 4 can do so every turn, reach 20, and leave 21 to the other. Divided by 4, this count leaves {$remainder}.
why-table = No formula is known for this position. The engine works through the positions that can follow, so any answer that it gives is exact.
why-misere-ones = Only single stones are left ({$n}). The last one loses, so the player to move loses exactly when their number is odd.
why-misere-last = The last stone loses, and only one heap has more than one. Cut it to one or none, so that an odd number of single stones is left.
why-one-heap = One heap is left, and the player to move can take it all.
why-two-heaps = With two heaps the player to move loses exactly when they are equal: the opponent copies each take in the other heap.
why-pairs = Heaps in equal pairs are lost for the player to move. The opponent copies a take in the twin heap, and answers a distribution with one that makes pairs again.
why-take-to-pairs = One take leaves the heaps in equal pairs. {$pairs}
why-even-total = The number of heaps is odd and their total is even, so distributing the largest can leave equal pairs. {$pairs}
why-subtraction = A heap's Grundy value is the first of 0, 1, 2… that no move from it reaches. By heap size:
why-subtraction-xor = The XOR of the values (⊕, their sum in binary without carrying) is {$xor}. The player to move loses exactly when it is 0.
period = The values repeat with period {$length}.
period-with-preperiod = From size {$preperiod} on, the values repeat with period {$length}.
period-unknown = No period was found in the first {$count} values, so those of larger heaps are not known.
heap-value = {$heap} has {$size}: value {$value}
heap-value-reduced = {$heap} has {$size}, like {$reduced}: value {$value}
why-nim = Write the heaps in binary and add each column without carrying: that is their XOR, here {$xor}. The player to move loses exactly when it is 0. Every move spoils a 0, and any other XOR can be made 0.
why-now-nim = A heap is empty, so no more distributing is allowed, and this is plain Nim. {$nim}
why-theorem = XOR adds the heaps in binary without carrying. With three heaps, the player to move loses exactly when all three of these hold:
why-1-holds = ✓ 1. The XOR is one less than a power of two: {$xor} = {$modulus} − 1.
why-1-fails = ✗ 1. The XOR must be one less than a power of two (1, 3, 7, 15…), but it is {$xor}. That settles it.
why-even = The total is even, so a distribution can leave two equal heaps.
why-2-holds = ✓ 2. Divided by {$modulus}, the remainders {$remainders} are non-zero and all different.
why-2-fails = ✗ 2. Divided by {$modulus}, the remainders must be non-zero and all different, but they are {$remainders}. That settles it.
why-3-holds = ✓ 3. Divided by {$modulus}, the remainders {$remainders} include a zero or a repeat.
why-3-fails = ✗ 3. Divided by {$modulus}, the remainders must include a zero or a repeat, but they are {$remainders}.
plot-caption = Around `{$position}`, which is framed in red: heap {$across} across, heap {$up} up. Black squares are lost for the player to move.
plot-grundy = The lighter a square, the larger its Grundy value; the scale is on the right.
plot-no-p = No square is black: the lost positions all lie outside this window.
plot-unknown = Dark grey squares are too large to work out.

## Sums, and the options of a position

sum-name = Sum of {$n} games
sum-values = Each part's Grundy value (the size of the one Nim heap that it plays like):
sum-part = Part {$part}, `{$position}`: {$value}
sum-part-unknown = Part {$part}, `{$position}`: not known
sum-xor = Grundy value of the sum: {$terms} = **{$value}**
sum-move = Part {$part}: {$play}
sum-change = {$play} (value {$from} → {$to})
why-sum = A move is made in one part. The player to move loses exactly when the XOR of the values (⊕, their sum in binary without carrying) is 0, so a move wins when it makes that 0.
options-intro = One move leads to {$n ->
        [one] one position
       *[other] {$n} different positions
    }, not counting the order of the heaps:
options-entry = {$play}: value {$value}
options-entry-p = {$play}: P, so the move wins
options-entry-n = {$play}: N
options-mex = The Grundy value is the first of 0, 1, 2… that none of them has: mex {$values} = **{$mex}**.
options-none = No move leads on from here, so the Grundy value is 0.
options-misere = In misère play Grundy values do not add, so they are not given.
options-too-many = There are too many moves to list.
options-past-budget = The next positions would take too long to work out.

## The terminal

cli-title = {$game}, against the engine at level {$level}
cli-commands = You can also type moves, board, hint, why, undo, rules, help or quit.
cli-engine = The engine
cli-won = You win!
cli-lost = The engine wins.
cli-missed-win = Your last chance was at {$position}: {$play}
cli-quit = Until next time.
cli-more-time = A larger --seconds would work out more.
cli-more-memory = There is not enough free memory to work out more.
cli-more-wins = More winning moves:
cli-missing-takes = The subtraction game needs --takes, such as --takes 2,5,7.
cli-split-takes = Write the takes without spaces, as in --takes 2,5,7. For a single take before the heaps, write it like --takes=2.
cli-wrote = Wrote `{$path}`
