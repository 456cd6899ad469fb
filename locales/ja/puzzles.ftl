## Commands

command-puzzle-name = 問題
command-puzzle = 今日の問題・連続チャレンジ・ラッシュを解く、またはレースを開く
option-mode-name = モード
option-mode = 問題の種類（省略すると今日の問題）
option-run-heaps-name = 山の数
option-run-heaps = 連続チャレンジ・ラッシュ・レースの山の数。3、または公式が知られていない4
option-run-game-name = ゲーム
option-run-game = 連続チャレンジ・ラッシュ・レースのゲーム（省略すると分配ニム）
option-run-takes-name = 取れる数
option-run-takes = 制限ニムで取れる石の数。例：2 5 7（省略すると1問ごとに変わります）
mode-daily = 今日の問題
mode-practice = 連続チャレンジ：間違えるまで
mode-rush = ラッシュ：3分たつかミス3回で終了
mode-race = レース：みんなで同じラッシュに挑戦
command-problem-name = 出題
command-problem = 答えを伏せて、局面をみんなに出題する
option-problem-hours-name = 時間
option-problem-hours = 答えを公開するまでの時間数（省略すると24）

## Messages

puzzle-title = ### 今日の問題
    -# {$date} · {$stars}
puzzle-kind-daily = 今日の問題
puzzle-kind-problem = みんなへの問題
puzzle-kind-race = レース
puzzle-rules = **{$game}**：{$rules}
puzzle-task = 唯一の必勝手を見つけてください。最初の解答だけが記録されます。
puzzle-uncounted = この局面を出題したか、エンジンで調べたため、あなたの解答は記録に入りません。
puzzle-solved-by = 正解者：{$names}
puzzle-next = 次の問題：{$when}
puzzle-share = 分配ニム 今日の問題 {$date} {$stars} {$mark}
puzzle-streak = {$streak}日連続
run-score = 正解 **{$score}問** · 最高{$best}問
run-correct = ✅ 正解です。次の問題です。
run-over = チャレンジ終了です。
practice-custom = 連続チャレンジ（指定ルール）
rush-custom = ラッシュ（指定ルール）
practice-task = 唯一の必勝手を見つけてください。1問でも間違えると終了です。
rush-task = 3分間で、唯一の必勝手をできるだけ多く見つけてください。3回間違えると終了です。
rush-clock = {$lives} · 終了：{$when}
rush-miss = ❌ 不正解です。`{$position}` の必勝手：{$win}
rush-refutation = あなたの手で `{$position}` になり、相手は次の手で勝てます：{$reply}
rush-timeout = 時間切れです。
problem-title = ### みんなへの問題
    -# 出題者：{$author}
race-title = ### レース
    -# 主催：{$author}
puzzle-posts-open = **受付中**
puzzle-post-line = {$title} {$subject}
    -# 締切：{$when}
puzzle-posts-more = -# ほか{$n}件
problem-task = 必勝手を見つけるか、「必勝手なし」と答えてください。解答は1回だけです。
problem-solver-count = {$n ->
        [0] 必勝手があれば見つけてください。正解者はまだいません。
       *[other] 必勝手があれば見つけてください。現在の正解者は**{$n}人**です。
    }
problem-deadline = 答えの公開：{$when}
problem-correct = ✅ **正解です**。あなたの解答：{$answer}
problem-incorrect = ❌ **不正解です**。あなたの解答：{$answer}
problem-no-winning-move = 必勝手はありません。
problem-solution = **答え**
problem-unsolved = 正解者はいませんでした。
problem-end-question = この問題を締め切り、答えを全員に公開しますか？
problem-ended = 締め切りました。答えは元の投稿に表示されます。
button-no-winning-move = 必勝手なし
button-end-problem = 締め切る
button-own-answer = 自分の解答
race-task = **{$game}**：全員が同じ局面で1回ずつラッシュに挑戦します（3分たつかミス3回で終了）。正解数が多い順、同数なら速い順に並びます。
race-score = 正解 **{$score}問**
race-row-score = **{$score}問正解**
race-miss = ❌ 不正解です。その手は `{$position}` の必勝手ではありません。
race-rush-over = あなたのラッシュは終了しました。
race-rank = あなたの順位：{$count}人中**{$rank}位**
race-open = 参加の締切：{$when}
race-finishing = 最後のラッシュの終了：{$when}
race-finished = {$n ->
        [0] 参加者はいませんでした。
       *[other] レースは終了しました。
    }
button-enter-race = ラッシュを始める
button-own-rush = 自分のラッシュ

## Errors

error-puzzle-over = その問題は締め切られました。`/nim 問題` で今日の問題を開いてください。
error-puzzle-seen = データを消去する前に今日の問題を見ているため、解答できません。明日の問題をお待ちください。
error-post-seen = データを消去する前に参加しているため、もう一度は参加できません。
error-daily-channel = 毎日の投稿にはテキストチャンネルが必要です。`チャンネル` で選んでください。
error-too-many-subscribers = メンションできるのは{$max}人までで、すでに上限に達しています。サーバーを抜けた人は投稿のたびに外れるので、次の投稿の後にお試しください。
error-variant-in-daily = 今日の問題は3山の分配ニムです。ほかのゲームで解くには、`モード` を連続チャレンジ・ラッシュ・レースのいずれかにしてください。
error-heaps-in-subtraction = 制限ニムの問題は、進むにつれて山が増えます。`山の数` は省略してください。
error-trivial-takes = そのルールでは手の選び方で勝敗が変わらないため、問題を作れません。`2 5 7` などをお試しください。
error-problem-too-large = {$heaps}山の出題では、各山の石は{$max}個までです。
error-problem-heap-count = このゲームで出題できる山は{$max}個までです。
error-no-such-post = その出題またはレースは、もうありません。
error-race-closed = そのレースの受付は終了しました。`/nim 問題` で新しいレースを開けます。
error-not-author = 締め切ることができるのは、出題者と管理者だけです。
error-barred-author = 管理者により参加禁止になっているため、出題やレースの開催はできません。
error-too-many-own-posts = {$kind ->
        [race] 同時に開けるレースは{$max}つまでです。受付の終了をお待ちください。
       *[problem] すでに{$max}問を出題中です。どれかを締め切るか、締切をお待ちください。
    }
error-too-many-guild-posts = {$kind ->
        [race] このサーバーではすでに{$max}つのレースが受付中です。数分後にお試しください。
       *[problem] このサーバーではすでに{$max}問が出題中です。出題者か管理者が締め切ると出題できます。
    }
error-too-many-recent-posts = 出題とレースは1時間に{$max}件までです。しばらくしてからお試しください。
