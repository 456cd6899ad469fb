## Commands

command-settings-name = 設定
command-settings = 現在の設定を見る
command-channels-name = チャンネル
command-channels = 対局できるチャンネルを選ぶ
command-language-name = 言語
command-language = 公開メッセージの言語を設定する
command-timezone-name = タイムゾーン
command-timezone = 問題の切り替え・毎日の投稿・大会の時刻の基準を設定する
command-end-name = 打ち切り
command-end = 止まった対局を結果なしで打ち切る
command-void-name = 無効
command-void = 結果を無効にしてレートを再計算する
command-bar-name = 参加禁止
command-bar = メンバーのレート戦参加を禁止する
command-unbar-name = 禁止解除
command-unbar = レート戦の参加禁止を解除する
command-season-name = 新シーズン
command-season = 新しいシーズンを始める
command-erase-name = 消去
command-erase = このサーバーのデータをすべて消去する
command-log-name = ログ
command-log = 管理操作の記録を見る
option-any-match-name = 対局番号
option-any-match = 盤面の上部にある番号
option-barred-name = メンバー
option-barred = 対象のメンバー
option-action-name = 操作
option-action = 行う操作
option-channel-name = チャンネル
option-channel = 対象のチャンネルとそのスレッド（省略するとここ）
option-language-name = 言語
option-language = 使う言語
option-zone-name = 地域
option-zone = Asia/Tokyo などの名前、または UTC+9 などの時差
action-allow = 許可する
action-remove = 許可を外す
action-all = すべて許可
language-auto = 対局を始めた人の言語
language-en = English
language-ja = 日本語
command-export-name = 書き出し
command-export = シーズンの順位・対局結果・大会・問題の成績をCSVで書き出す

## Messages

button-confirm = 実行する
settings = ### 設定
    チャンネル：{$channels}
    言語：{$language}
    タイムゾーン：`{$zone}`
    シーズン：{$season}
settings-all-channels = すべて
settings-zone-inverted = ⚠️ タイムゾーンが `{$name}` として保存されていますが、これは実際には `{$zone}` です。`{$intended}` のつもりだった場合は、`/nim-admin タイムゾーン` で設定し直してください。
settings-zone-fixed = 時差で指定すると夏時間には切り替わりません。`Europe/London` のような名前なら切り替わります。
settings-zone-changed = このタイムゾーンの現在時刻は **{$time}** です。
    予約済みの大会が始まるタイミングは変わりません。変えるには、中止して開き直してください。毎週の大会は、その次の回からこのタイムゾーンのいつもの時刻に始まります。
export-title = ### シーズン{$season}
    順位・対局結果・大会・問題の記録です。時刻は `{$zone}` です。
export-part = 量が多いため分割しています（その{$part}）。
export-standings = 順位
export-standings-columns = ゲーム,順位,名前,レート,誤差,対局数,勝利数,エンジン番付,メンバー識別子
export-results = 対局結果
export-results-columns = 対局番号,終了日時,ゲーム,名前,相手,得点,相手の得点,レート戦,無効,大会番号,メンバー識別子,相手の識別子
export-tournaments = 大会
export-tournaments-columns = 大会番号,大会名,開始日時,形式,状態,順位,名前,勝点,入賞,メンバー識別子
export-puzzles = 問題の成績
export-puzzles-columns = 種類,番号,日付,名前,正解数,秒数,メンバー識別子
export-status-open = 受付中
export-status-lapsed = 流会
export-status-running = 開催中
export-status-finished = 終了
export-status-cancelled = 中止
button-next-part = 続きを書き出す
operation-end-prompt = 対局 #{$subject} を結果なしで打ち切りますか？
operation-end-tournament = 大会では引き分け扱いになります。
operation-end-done = 対局 #{$subject} を打ち切りました。
operation-void-prompt = 対局 #{$subject} の結果を無効にしますか？この対局がなかったものとしてレートを再計算します。元には戻せません。
operation-void-tournament = 大会でも両者の勝点が取り消され、順位が変わることがあります。
operation-void-done = 対局 #{$subject} を無効にし、レートを再計算しました。
operation-bar-prompt = {$subject} のレート戦への参加をこのサーバーで禁止し、ランキングからも外しますか？
operation-bar-done = {$subject} のレート戦への参加を禁止しました。
operation-unbar-done = {$subject} のレート戦への参加禁止を解除しました。
operation-season-prompt = シーズン{$subject}を始めますか？レート・勝利数・エンジン番付は新しく始まります。終了するシーズンは入賞者が投稿され、引き続き閲覧できます。
operation-season-done = シーズン{$subject}を開始しました。
operation-erase-prompt = このサーバーの対局・レート・問題の記録・大会・設定をすべて消去しますか？元には戻せません。
operation-erase-done = サーバーのデータを消去しました。
log-title = **管理ログ**
log-empty = 管理ログはありません。

## Errors

error-admins-only = 「サーバー管理」の権限が必要です。
error-unknown-zone = そのタイムゾーンは分かりません。`Asia/Tokyo` のような名前か、`UTC-12`〜`UTC+14` の時差で指定してください。
error-too-many-channels = 指定できるチャンネルは{$max}個までです。
error-last-channel = 指定がなくなると、すべてのチャンネルが対象になります。先に別のチャンネルを許可するか、「すべて許可」を選んでください。
error-nothing-to-void = その対局には無効にできる結果がありません。
error-already-done = すでにその状態です。何も変更していません。
