## Commands

command-leaderboard-name = ランキング
command-leaderboard = このサーバーのランキングを見る
command-profile-name = プロフィール
command-profile = メンバーのレートと成績を見る
command-history-name = 履歴
command-history = メンバーの対局履歴を見る
option-board-name = 種類
option-board = ランキングの種類
option-category-name = ゲーム
option-category = ゲームの種類
board-rating = レート
board-wins = 勝利数
board-ladder = エンジン番付
board-puzzle = 今日の問題
board-practice = 連続チャレンジ
category-distributive = 分配ニム
category-distributive4 = 分配ニム（4山）
category-nim = ニム（4山）
category-subtraction = 制限ニム
category-other = その他のゲーム
board-practice4 = 連続チャレンジ（4山）
board-rush = ラッシュ
board-rush4 = ラッシュ（4山）
board-practice-subtraction = 連続チャレンジ（制限ニム）
board-rush-subtraction = ラッシュ（制限ニム）

## Messages

season = シーズン{$season}
score-wins = {$n}勝
score-played = {$played}戦
score-level = レベル{$level}
score-streak = {$streak}連勝中
score-solved = {$solved}問
score-days = 最長{$n}日連続
score-practice = {$run}問連続
leaderboard-empty = まだ誰も載っていません。`/nim 対局` や `/nim 問題` から始めましょう。
leaderboard-unranked = {$name}はまだ載っていません。
leaderboard-order = 順位は、レートから ± の幅を引いた値で決まります。幅は対局するほど狭くなるので、まぐれの1勝より積み重ねが上になります。
record = {$wins}勝{$losses}敗{$draws}分
profile-title = ### {$name}
profile-rating = {$symbol} {$game}：レート **{$rating}**
profile-ladder = エンジン番付（{$game}）：レベル**{$level}**
profile-members = 対メンバー：{$record}
profile-streak = 最高{$best}連勝
profile-streak-now = {$n}連勝中
profile-engine = 対エンジン：{$record}
profile-puzzles = 今日の問題：通算{$solved}問正解
profile-days = {$n}日連続
profile-rival = この人から見たあなたとの戦績：{$record}
profile-chart = 今シーズンのレートの推移
history-title = ### {$name}の対局履歴
history-W = {$opponent}に**勝ち**
history-D = {$opponent}と**引き分け**
history-L = {$opponent}に**負け**
history-voided = 無効
history-empty = 終了した対局はありません。
history-review = `/nim 振り返り` に番号を指定すると、1手ずつ確認できます。
profile-run = {$name}：最高{$best}問
season-podium = ### 🏆 シーズン{$season}の入賞者
season-podium-empty = 入賞者はいません。
season-begun = シーズン{$season}が始まりました。全員が新たにスタートします。
award-season = {$rank} シーズン{$season} · {$game}
award-totals = 大会の通算：{$medals}

## Errors

error-no-such-season = このサーバーは現在シーズン{$latest}で、それより先はありません。
error-no-such-board = その他のゲームにはレートがなく、勝利数のランキングだけがあります。
