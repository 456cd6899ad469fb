## Commands

command-daily-name = 毎日の投稿
command-daily = 今日の問題を毎日チャンネルに投稿する
option-daily-channel-name = チャンネル
option-daily-channel = 投稿するチャンネル（初回は省略するとここ）
option-hour-name = 時刻
option-hour = 投稿する時刻。サーバーのタイムゾーンで0〜23（初回は省略すると9）
option-off-name = 停止
option-off = 投稿を止める

## Messages

daily-solver-count = {$n ->
        [0] 唯一の必勝手を見つけてください。正解者はまだいません。
       *[other] 唯一の必勝手を見つけてください。現在の正解者は**{$n}人**です。
    }
daily-ping = 今日の問題が出ました。「解く」を押して挑戦してください。
daily-pause-warning = 2週間解答がないため、次に誰かが解答するまで投稿をお休みします。
daily-yesterday = **昨日の答え** `{$position}`
daily-week = **先週の上位**
daily-top-solvers = 正解数：{$names}
daily-top-winners = 勝利数：{$names}
daily-tied-leaders = {$n}人が **{$count}**
daily-ping-on = 毎日の投稿でメンションします。
daily-ping-off = 毎日の投稿でのメンションを止めました。
button-solve = 解く
button-ping-on = 毎日通知する
button-ping-off = 通知を止める
daily-off = 毎日の投稿：オフ（`/nim-管理 毎日の投稿` で開始できます）
daily-on = 毎日の投稿：{$channel}（{$hour}時）
daily-due = 今日の分をまもなく投稿します。
daily-not-allowed = ⚠️ 許可されたチャンネルではないため、投稿できません。
daily-next = 次回：{$when}
daily-paused = 2週間解答がなかったため休止中です。誰かが `/nim 問題` に解答するか、`/nim-管理 毎日の投稿` を実行すると再開します。
daily-permissions-missing = {$channel} に投稿するには、そのチャンネルで次の権限が必要です：{$missing}
daily-failed = ⚠️ 前回は投稿できませんでした。{$reason}その後 `/nim-管理 毎日の投稿` を実行すると、もう一度投稿します。
daily-failure-no-channel = チャンネルが削除されています。別のチャンネルを選んでください。
daily-failure-no-permission = そのチャンネルで、ボットに「チャンネルを見る」と「メッセージを送信」の権限を付けてください。
daily-failure-not-allowed = そのチャンネルは許可されていません。許可するか、別のチャンネルを選んでください。
daily-failure-refused = Discordに拒否されました。AutoModなど、チャンネルの設定を確認してください。
daily-failure-no-bot-user = ボットユーザーなしで追加されているため、コマンドには応答できますが投稿はできません。運営者の招待リンクから追加し直してください。
daily-failure-unconfirmed = Discordの障害で、投稿できたか確認できませんでした。チャンネルに投稿がないことを確かめてください。
