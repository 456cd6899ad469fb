## Commands

command-rules-name = rules
command-rules = Read the rules, or take the lessons

## Messages

button-easy = Play an easy game
button-lessons = Lessons
button-all-lessons = All lessons
button-next-lesson = Next lesson
button-next-exercise = Next exercise
lesson-list-title = ### Lessons
rules = ### Distributive Nim
    Two players, and three heaps of stones called A, B and C. On your turn, do one of two things:
    - **Take** one or more stones from one heap.
    - **Distribute**: empty one heap into the other two, split any way you like. This is allowed only while all three hold stones.

    Whoever takes the last stone wins.
rules-example = **A game** from `(1, 2, 3)`, where A has 1 stone, B has 2 and C has 3:
    1. You distribute C: 2 to A, 1 to B → `(3, 3, 0)`
    2. They take 2 from B → `(3, 1, 0)`
    3. You take 2 from A → `(1, 1, 0)`
    4. They take 1 from B → `(1, 0, 0)`
    5. You take the last stone, and win.
    -# You may distribute any heap, but the menus list only the largest: it can leave all the same sizes, in another order.
rules-more = - `/nim play` starts a game against the computer (the engine) or a member. It also offers more heaps, plain Nim, misère (the last stone loses), the counting game 21, and subtraction games, whose rule is drawn anew each time.
    - `/nim analyze` marks every move as winning or losing, and lets you try them.
    - `/nim review` finds the win that you missed, and lets you retry it.
    - `/nim puzzle` has a daily puzzle, practice, and races against the club. `/nim problem` sets one for others.
    -# Distributive Nim and its theorem are by ミカン小僧.
lesson-title = -# Lesson {$number} of {$count}
    ### {$title}
lesson-one-heap-title = One heap
lesson-one-heap-1 = Start with plain Nim, which has no distributing. You take one or more stones from one heap, and whoever takes the last stone wins. Win in one move, using the menu below.
lesson-equal-heaps-title = Equal heaps
lesson-equal-heaps-1 = Leave two equal heaps, and whatever your opponent takes from one, you can take from the other, down to the last stone. A position that is lost for the player to move is called a **P-position**. Make a move that leaves a P-position.
lesson-xor-title = XOR
lesson-xor-1 = With more heaps, write them in binary: 3 is `011`, 4 is `100`, 5 is `101`. A Nim position is lost for the player to move when every column holds an even number of ones, that is, when the **XOR** is 0. Here the middle column has only one 1. Make the XOR 0.
lesson-even-total-title = An even total
lesson-even-total-1 = Now you may also **distribute**: empty one heap into the other two. These heaps have XOR 0, so in Nim you would be lost. But their total is even, and three heaps with an even total can always be made into two equal ones. Leave two equal heaps.
lesson-first-pure-title = Pure positions
lesson-first-pure-1 = When you leave three heaps, never leave an even total, or two equal heaps beside a third: your opponent would make an equal pair. Three heaps that are safe to leave are called **pure**. The smallest are 1, 2 and 4, in any order. Leave those.
lesson-theorem-title = The theorem
lesson-theorem-1 = Three heaps are pure, and so lost for the player to move, exactly when, for some n:
    1. their XOR is 2ⁿ − 1, all ones in binary;
    2. their remainders on division by 2ⁿ are non-zero and all different;
    3. their remainders on division by 2ⁿ⁻¹ include a zero or a repeat.

    Keep 5 and 9. Leaving 13, 11 or 3 in C makes the XOR 1, 7 or 15, but only one of these is pure. Check conditions 2 and 3, and leave that one.
lesson-theorem-2 = You can work out the pure position instead of guessing. ⊕ stands for XOR.
    1. Choose two heaps to keep, and compute **one ⊕ the other ⊕ 7**.
    2. Divide that number and the two heaps by 8. If the remainders are non-zero and all different, the three are pure.
    3. Take the third heap down to that number.

    From 3, 6, 10, keep 3 and 6. In binary, 3 ⊕ 6 ⊕ 7 is `011` ⊕ `110` ⊕ `111` = `010`, which is 2. The remainders 3, 6, 2 pass, so take the 10 down to 2.

    Your turn: keep 4 and 5.
lesson-theorem-3 = If the remainders include a zero or a repeat, 7 does not work. Then try **⊕ 15** and divide by 16. If that fails too, try ⊕ 31 and divide by 32, and so on. The first that passes is the pure one.

    Keep 4 and 7, start with ⊕ 7, and find the move.
lesson-grundy-title = Grundy values
lesson-grundy-1 = In 21 you say the next one, two or three numbers, and whoever says 21 loses. A position's **Grundy value** is the smallest of 0, 1, 2… that is not the value of a position one move away. 20 has no safe move, so its value is 0. Then 19 has 1, 18 has 2, 17 has 3, and 16 has 0 again. Value 0 means lost for the player to move. Stop on a number whose value is 0.
lesson-grundy-table-title = A Grundy table
lesson-grundy-table-1 = In a **subtraction game** only some takes are allowed: here 1, 3 or 4 stones. Whoever cannot move loses. To solve it, list the Grundy values from the empty heap upward.
    - 0 has no move: value **0**.
    - 1 reaches 0, whose value is 0: value **1**.
    - 2 reaches only 1, whose value is 1: value **0**.
    - 3 reaches 2 and 0, both of value 0: value **1**.

    Which heaps does 4 reach, and what is the smallest value that none of them has? Press the value of **4**.
lesson-grundy-table-2 = The table so far, for taking 1, 3 or 4:
    ```
    heap  0 1 2 3 4 5
    value 0 1 0 1 2 ?
    ```
    Press the value of **5**.
lesson-grundy-table-3 = Go on, and the table for taking 1, 3 or 4 repeats every 7 heaps:
    ```
    heap  0 1 2 3 4 5 6 7 8 9 …
    value 0 1 0 1 2 3 2 0 1 0 …
    ```
    So a heap has the value of its remainder on division by 7. Leave a heap whose value is 0.
lesson-sums-title = Sums of games
lesson-sums-1 = In a **sum**, several games lie side by side, and each move is made in one of them. The Grundy value of a sum is the XOR (⊕) of its parts' values, and a Nim heap's value is its size.

    The distributive position `(1, 2, 3)` has value 5. Beside it lies a Nim heap of 6. Press the value of the sum.
lesson-sums-2 = Several heaps of a subtraction game are a sum too. Take 1, 3 or 4:
    ```
    heap  0 1 2 3 4 5 6 7 8 9
    value 0 1 0 1 2 3 2 0 1 0
    ```
    Look up each heap's value. Then move so that the XOR of the **values** is 0, as you would in Nim.
lesson-sums-3 = A new rule: take **2, 5 or 7**. Write out its table from 0 to 9 yourself. It begins 0, 0, 1, 1. Then make the XOR of the two values 0.
lesson-level-five-title = Beating level 5
lesson-level-five-1 = Level 5 never slips, so you need a routine that always finds the win on three heaps:
    1. Is the total even? Distribute into two equal heaps.
    2. Are two heaps equal? Take all of the third.
    3. Otherwise keep two heaps, and compute one ⊕ the other ⊕ 7, then ⊕ 15, then ⊕ 31. Stop at the first number that passes: it and the two heaps must leave different non-zero remainders (divide by 8 for ⊕ 7, by 16 for ⊕ 15, by 32 for ⊕ 31).
    4. Is the number smaller than the third heap? Take down to it. If not, **keep another two**.

    Here the first pair that you try may not be the one.
lesson-level-five-2 = Begin at the top of the routine, even when the heaps are large: an even total, then equal heaps, and only then XOR. Find the win.
lesson-level-five-3 = This is the size of a real start, and there is no hint. If you find the win, you can beat level 5: use the same routine at every turn, and once only two heaps are left, make them equal.
lesson-pairs-title = The pair theorem
lesson-pairs-1 = With more heaps, you may distribute while at least three hold stones, to any that hold stones.

    Then **heaps in equal pairs are lost for the player to move**, however many and however large. Copy each take in the other heap of its pair; the next exercise answers a distribution. Leave equal pairs.
lesson-pairs-2 = A distribution from pairs leaves **an odd number of heaps with an even total**, and the player to move always wins that. Sort the heaps, and distribute the largest:
    1. Raise the first heap to equal the second, the third to equal the fourth, and so on.
    2. An even number of stones is left. Split them equally over one pair.

    Leave equal pairs.
lesson-four-heaps-title = Four heaps
lesson-four-heaps-1 = No formula is known for four heaps, but two kinds of position are always safe to leave: equal pairs, and three pure heaps.

    So cover each heap in turn. If the other three are pure, take all of the covered one.
lesson-four-heaps-2 = A distribution also leaves three heaps, and keeps the total. So when the total is odd, look for a pure position with that total which you can reach by adding to three of the heaps.

    Here no three heaps are pure yet. Distribute so that they are.
exercise-value-right = ✅ **Right.** `{$position}` has value {$value}.
exercise-value-wrong = ❌ **Not quite.** The value of `{$position}` is not {$value}.
exercise-xor = The XOR of the parts' values is {$terms} = **{$xor}**.
lessons-done = 🎓 That was the last lesson. Try four heaps or a subtraction game with `/nim play`, and `/nim puzzle` for a new problem every day.
attempt-right = ✅ **Right.** {$play}
attempt-refuted = ❌ **That loses.** {$play}
    Your opponent wins with: {$reply}
attempt-lost = ❌ **That loses at once.** {$play}
attempt-solution = The winning move was: {$win}
attempt-solution-leaves = That move, unlike yours, would have left `{$position}`, where the player to move loses:
attempt-leaves-lost = Your move leaves `{$position}`, which is lost for your opponent:
attempt-leaves-won = Why your opponent can win from `{$position}`:
