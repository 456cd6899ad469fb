## Games

game-distributive = 分配ニム
game-distributive-once = 分配ニム・1回版
game-nim = ニム
game-21 = 21ゲーム
game-subtraction = 制限ニム
variant-misere = 逆形{$game}
variant-heaps = {$game}（{$n}山）
how-distributive = 1つの山から石を取るか、山が3つ以上残っていれば、1つの山の石をすべて残りの山に分配します。
how-distributive-once = 1つの山から石を取るか、空の山がなければ、1つの山の石をすべて他の山に分配します。
how-nim = 1つの山から石を1個以上取ります。
how-21 = 交互に、続きの数を1〜3個言います。21を言った方が負けです。
how-subtraction = 1つの山から、対局ごとに決まる個数だけ石を取ります。取れなくなった方が負けです。
how-subtraction-takes = 1つの山から石を取ります。取れる個数は **{$takes}** だけで、取れなくなった方が負けです。
how-last-wins = {$moves}最後の石を取った方が勝ちです。
how-last-loses = {$moves}最後の石を取った方が負けです。
how-to-type = 山{$heap}から{$count}個取るなら `{$heap} {$count}`、または指した後の局面 `{$result}` を入力します。
how-to-type-all = {$before}山ごと取るなら `{$heap} 全部` です。
how-to-type-distribute = {$before}
    分配は、{$from}の石をすべて{$to}に移すなら `{$from}を{$to}に分配` と入力します。指した後の局面でも入力でき、`{$result}` は{$from}の分配です。
how-to-type-count = 最後に言う数を入力します。
ended-last-stone = これが最後の石でした。
ended-last-stone-loses = これが最後の石でした。逆形なので、取った方の負けです。
ended-21 = 21を言った方の負けです。
ended-subtraction = もう石を取れません。取れなくなった方の負けです。
count-is = いまの数は **{$count}** です。
list-separator = 、
list-alternatives = {$others}、{$last}
and-more = …ほか{$count}通り

## Moves

share = {$heap}に{$n}個
move-take = {$heap}から{$n}個取る
move-distribute = {$heap}を分配（{$shares}）
move-distribute-any = 好きな山を好きなように分配
move-count = {$numbers} と言う
played-take = {$name}が{$heap}から{$n}個取りました。
played-distribute = {$name}が{$heap}を分配しました（{$shares}）。
played-count = {$name}が {$numbers} と言いました。

## Invalid notation, positions, moves and options

notation-empty = 数が見つかりません。`3 5 9` のように入力してください。
notation-too-long = 局面や手としては長すぎます。
notation-not-a-number = `{$token}` を0以上の整数として読み取れませんでした。
notation-too-large = 10¹⁸を超える数があります。
notation-grouping = 桁区切りのように見えます。`1000000` のように続けて書き、山は空白で区切ってください。
notation-missing = 区切りの前後に数がありません。空の山は `0` と書いてください。
notation-several = 局面が複数あるようです。直和として解析するには `(1,3,5)+(2,3,6)` のように `+` でつないでください。
notation-ambiguous-plus = `+` が足し算なのか直和なのか区別できません。計算した数を書くか、`(1,2,4)+(7)` のように局面をかっこで囲んでください。
notation-not-a-move = 取るときは `B 2` のように山と個数を、分配するときは空にする山を0とした分配後の局面を入力してください。`(3, 5, 9)` からなら `7 10 0` や `CをAに分配` と書けます。
position-heap-count = このゲームは{$min}〜{$max}山で行いますが、入力は{$found}山です。`3 5 9` のように空白で区切ってください。
position-too-large = 山{$heap}の石が10¹⁸個を超えています。
position-total-too-large = 石の合計が10¹⁹個を超えています。
position-missing-takes = 制限ニムの局面には、1手で取れる個数（`takes`）が必要です。`2 5 7` のように指定してください。
position-not-a-count = 21ゲームの局面は0〜21の数1つです。
position-misere-sum = 最後に指した方が負けるゲームでは、グランディ数のニム和で直和の勝敗を求められないため、直和は解析できません。
position-too-many-parts = 直和にできる局面は{$max}個までです。
position-empty-part = `(1,2,4)+(7)` のように、`+` の両側に局面を書いてください。
illegal-over = ゲームは終了しています。
illegal-no-heap = 山{$heap}はありません。
illegal-empty = 山{$heap}は空です。
illegal-nothing = 石を1個以上取るか、分配してください。
illegal-too-many = 山{$heap}には石が{$n}個しかありません。
illegal-take = このゲームでは{$count}個は取れません。
illegal-heap-count = 数だけを書くと「指した後の局面」として読みます。空の山も0として{$expected}山すべてを書いてください（入力は{$found}山でした）。石を取るなら `B 2` のように書きます。
illegal-several = 1手で減らせる山は1つだけです。山は盤面と同じ順に書いてください。
illegal-grew = 山{$heap}を増やせるのは、別の山をすべて分配するときだけです。
illegal-no-distributing = このゲームでは分配できません。1つの山から石を取ってください。
illegal-too-few = 分配できるのは、石のある山が3つ以上あるときだけです。
illegal-after-empty = このゲームでは、空の山が1つでもできると分配できなくなります。
illegal-into-empty = 空の山{$heap}には分配できません。
illegal-shares = 他の山に加える石の合計は、山{$heap}の{$n}個ちょうどにしてください。
illegal-count = 最後に言う数を{$min}〜{$max}から選んでください。
takes-empty = 1手で取れる個数を `2 5 7` のように入力してください。
takes-range = 取れる個数は1〜{$max}の範囲で指定してください。
takes-too-many = 取れる個数は{$max}種類までですが、入力は{$found}種類です。
terms-no-misere = 21ゲームに逆形（最後に指した方が負けのルール）はありません。もともと21を言った方が負けです。
terms-misere-subtraction = 制限ニムの逆形には対応していません。最後に指した方が負けのルールでは、各山のグランディ数から勝敗を求められないためです。
terms-unexpected-takes = 取れる個数（`takes`）は制限ニム用の指定です。ゲームに制限ニムを選ぶか、指定を外してください。
terms-heap-count = このゲームの対局は{$min}〜{$max}山で行います。
terms-over = その局面には指せる手がありません。
terms-too-large = {$heaps}山の対局は、各山{$max}個以下で始めてください。
terms-heaps-disagree = 山の数は{$asked}と指定されていますが、局面は{$written}山です。
terms-heaps-in-counting = 21ゲームは数を数えるゲームなので、山の数は指定できません。
terms-level = 「レベル」はエンジンの強さです。メンバーと対局するときは指定しないでください。
terms-rated-engine = エンジン戦はレート戦にできません。
terms-rated-start = レート戦の開始局面はボットが選びます。「局面」は指定しないでください。
terms-rated-daily = レート戦の持ち時間は「早指し」か「標準」です。
terms-rated-variant = レート戦にできるのは、3山・4山の分配ニム、4山のニム（いずれも逆形を除く）と、取れる個数を指定しない3山の制限ニムだけです。

## Analysis

hint-win = 💡 {$play}
hint-lost = 💡 相手が最善を尽くすと勝てない局面です。局面を複雑にして、相手のミスを待ちましょう。
verdict-n = **手番の側の勝ち**です（先手必勝、N局面）。最善を尽くせば必ず勝てます。
verdict-p = **手番の側の負け**です（後手必勝、P局面）。相手が最善を尽くすと勝てません。
verdict-over-won = ゲームは終了しており、最後に指した側の負けです。
verdict-over-lost = ゲームは終了しており、最後に指した側の勝ちです。
verdict-unknown = **どちらが勝つかは分かりません。**
analysis-grundy = グランディ数：{$value}（この個数のニム1山と同じ価値）
analysis-no-grundy = グランディ数：計算に時間がかかりすぎるため不明です。
analysis-wins = 必勝手（どれを指しても、相手は勝てなくなります）：
analysis-incomplete = 局面が大きく、すべては計算できません。必勝手は確実なものだけを示すため、見つかっていない手があるかもしれません。
why-21 = 4の倍数で止めた側は、以後も4の倍数で止め続けて20を言い、相手に21を言わせられます。いまの数を4で割った余りは{$remainder}です。
why-table = この局面に使える公式は知られていないため、この先に現れうる局面を調べて求めます。表示される答えはすべて厳密です。
why-misere-ones = 残りは石1個の山だけ（{$n}山）です。最後の石を取ると負けなので、山の数が奇数のときに限り後手必勝です。
why-misere-last = 最後の石を取ると負けで、2個以上の山は1つだけです。その山を1個か0個にして、石1個の山を奇数個残せば勝てます。
why-one-heap = 山が1つだけなので、手番の側がすべて取れば勝ちです。
why-two-heaps = 2山では、石の数が等しいときに限り後手必勝です。相手はもう一方の山で同じ手をまねできるからです。
why-pairs = すべての山が同じ個数のペアに分かれる局面は後手必勝です。石を取られたらペアの山から同じだけ取り、分配されたら分配で再びペアに戻せるからです。
why-take-to-pairs = 石を1回取れば、すべての山を同じ個数のペアにできます。{$pairs}
why-even-total = 山の数が奇数で合計が偶数なので、最大の山を分配して同じ個数のペアにできます。{$pairs}
why-subtraction = 山のグランディ数は、1手先のグランディ数に現れない最小の非負整数です。石の数ごとの値：
why-subtraction-xor = 値のニム和（⊕、2進数で繰り上がりなしに足したもの）は {$xor} です。これが0のときに限り後手必勝です。
period = 値は周期{$length}で繰り返します。
period-with-preperiod = {$preperiod}個以降、値は周期{$length}で繰り返します。
period-unknown = 最初の{$count}個の値には周期が見つからないため、それより大きい山の値は不明です。
heap-value = {$heap}は{$size}個：値{$value}
heap-value-reduced = {$heap}は{$size}個（{$reduced}個と同じ）：値{$value}
why-nim = 各山を2進数で書き、繰り上がりなしで足したものがニム和（XOR）で、ここでは{$xor}です。ニム和が0のときに限り後手必勝です。0からはどう指しても0でなくなり、0以外からは必ず0にできます。
why-now-nim = 空の山があるのでもう分配はできず、通常のニムと同じです。{$nim}
why-theorem = ニム和（XOR）は、各山を2進数で繰り上がりなしに足したものです。3山では、次の3条件をすべて満たすとき、そしてそのときに限り後手必勝です。
why-1-holds = ✓ 1. ニム和が2の累乗より1小さい数です：{$xor} = {$modulus} − 1
why-1-fails = ✗ 1. ニム和は{$xor}で、2の累乗より1小さい数（1, 3, 7, 15…）ではありません。よって先手必勝です。
why-even = 合計が偶数なので、分配して等しい2山を残せます。
why-2-holds = ✓ 2. {$modulus}で割った余り {$remainders} は、どれも0でなく、すべて異なります。
why-2-fails = ✗ 2. {$modulus}で割った余り {$remainders} に、0または同じ値があります。よって先手必勝です。
why-3-holds = ✓ 3. {$modulus}で割った余り {$remainders} には、0か同じ値があります。
why-3-fails = ✗ 3. {$modulus}で割った余り {$remainders} には、0も同じ値もありません。よって先手必勝です。
plot-caption = `{$position}`（赤枠）の周辺です。横軸は山{$across}、縦軸は山{$up}で、黒いマスが後手必勝です。
plot-grundy = 色が明るいほどグランディ数が大きくなります（右が目盛りです）。
plot-no-p = この範囲には後手必勝の局面がないため、黒いマスはありません。
plot-unknown = 濃い灰色のマスは、局面が大きすぎるため不明です。

## Sums, and the options of a position

sum-name = {$n}個のゲームの直和
sum-values = 各成分のグランディ数（その個数のニム1山と同じ価値）：
sum-part = 成分{$part} `{$position}`：{$value}
sum-part-unknown = 成分{$part} `{$position}`：不明
sum-xor = 直和のグランディ数：{$terms} = **{$value}**
sum-move = 成分{$part}：{$play}
sum-change = {$play}（グランディ数 {$from} → {$to}）
why-sum = 1手で動かせるのは1つの成分だけです。グランディ数のニム和（⊕、2進数で繰り上がりなしに足したもの）が0のときに限り後手必勝なので、これを0にする手が必勝手です。
options-intro = 1手先の局面は、山の並び順を区別しなければ{$n}通りです。
options-entry = {$play}：グランディ数{$value}
options-entry-p = {$play}：P局面（必勝手）
options-entry-n = {$play}：N局面
options-mex = グランディ数は、1手先の局面のグランディ数に現れない最小の非負整数（mex）です：mex {$values} = **{$mex}**
options-none = 1手先の局面がないので、グランディ数は0です。
options-misere = 逆形ではグランディ数のニム和で直和の勝敗を求められないため、グランディ数は表示しません。
options-too-many = 手が多すぎて一覧にできません。
options-past-budget = 1手先の局面は、計算に時間がかかりすぎるため不明です。

## The terminal

cli-title = {$game}：レベル{$level}のエンジンと対局します
cli-commands = コマンド：一覧（指せる手）、盤面、ヒント、解説、待った、ルール、ヘルプ、終了
cli-engine = エンジン
cli-won = あなたの勝ちです！
cli-lost = エンジンの勝ちです。
cli-missed-win = 最後のチャンスは {$position} でした：{$play}
cli-quit = また遊んでください。
cli-more-time = --seconds を大きくすると、さらに計算できます。
cli-more-memory = 空きメモリが足りないため、これ以上は計算できません。
cli-more-wins = ほかの必勝手：
cli-missing-takes = 制限ニムには --takes が必要です（例：--takes 2,5,7）。
cli-split-takes = 取れる個数は --takes 2,5,7 のように空白なしで書いてください。1種類だけで後ろに山が続くときは --takes=2 と書きます。
cli-wrote = `{$path}` に保存しました。
