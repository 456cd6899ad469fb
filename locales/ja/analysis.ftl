## Commands

command-analyze-name = 解析
command-analyze = 局面の勝敗・必勝手・理由を調べる
command-review-name = 振り返り
command-review = 終わった対局を1手ずつ振り返る
option-past-match-name = 対局番号
option-past-match = 対局の番号（省略すると直前の対局）
option-position-name = 局面
option-position = 各山の石の数。例：3 5 9。21ゲームではいまの数
option-share-name = 公開
option-share = 結果をチャンネルに公開する

## Messages

ladder-disqualified = -# エンジンの助けを借りたため、対局 {$matches} は勝ってもエンジン番付に記録されません。
ladder-disqualified-elsewhere = -# エンジンの助けを借りたため、進行中のエンジン戦は勝ってもエンジン番付に記録されません。
button-why = 理由を見る
button-moves = 手の一覧に戻る
button-analysis-back = 1手戻る
button-play-from-here = ここから対局
button-analysis-next-part = 次の成分
button-next-mistake = 次の悪手
button-review-retry = 指し直す
button-review-reveal = 正解を見る
button-review-analyze = 解析
button-review-share = 公開する
button-review-return = 振り返りに戻る
button-plot = 後手必勝の局面を図示
button-plot-grundy = グランディ数を図示
review-title = -# 対局 #{$id} の振り返り
    ### 第{$game}局 {$turn}手目
review-title-single = -# 対局 #{$id} の振り返り
    ### {$turn}手目
analysis-best = 💡 **最善手**：{$play}
analysis-also = ほかの必勝手：
analysis-last-move = 直前の手：{$play}
analysis-part = メニューは成分{$part} `{$heaps}` での手です。
analysis-legend = 手を選ぶと、その先を解析します。指した側から見て、✅ は勝ち、❌ は負けの手です。
analysis-legend-incomplete = 手を選ぶと、その先を解析します。指した側から見て、✅ は勝ち、❌ は負け、❔ は未計算の手です。
move-group = {$play}（山の並び順だけが違う手が、ほかに{$n}通り）
review-kept = ✅ 勝ちを維持する手です。
review-blunder = ❌ **勝ちを逃した悪手です**。`{$before}` には勝てる手がありました。見つけられますか？
review-blunder-revealed = ❌ **勝ちを逃した悪手です**。`{$before}` での正解：
review-retry = 実戦の手「{$play}」は悪手でした。勝てる手を見つけてください。
review-lost = 相手が最善を尽くせば、どの手でも勝てない局面でした。
review-chart = 棒は、その手の後にどちらが必勝だったかを示します（上が🟦、下が🟧）。? は勝ちを逃した手、赤枠はいま見ている手です。
accuracy = 正解率 {$percent}%（必勝の{$chances}局面中{$kept}局面で正解）
accuracy-none = 正解率：必勝の局面なし
plot-withheld = 進行中の対局や問題に近いマスは、灰色にして伏せています。
plot-also-unknown = 計算に時間がかかりすぎるマスも灰色です。

## Errors

error-no-finished-match = 終了した対局はまだありません。
error-still-playing = 振り返りは対局の終了後にできます。
error-no-moves = 対局 #{$id} には振り返る手がありません。
error-help-while-rated = レート戦や大会の対局が終わるまで、解析・振り返り・問題・エンジン戦は使えません。対局は `/nim 対局一覧` で確認できます。
error-help-with-own-game = あなたが対局中の大会の局面に近すぎます。ほかの局面ならエンジンを使えます。
error-help-with-live-game = このサーバーで進行中のレート戦・大会の局面に近すぎます。終局後にもう一度お試しください。
error-help-with-puzzle = 今日の問題に近すぎます。先に `/nim 問題` で解答してください。今日の問題は公開の場では解析できません。
error-help-with-problem = このサーバーで出題中の問題に近すぎます。答えが公開されてからもう一度お試しください。
error-help-with-practice = 連続チャレンジ・ラッシュ・レースで解答中の問題に近すぎます。先に解答するか、期限（最長30分）までお待ちください。連続チャレンジとラッシュは `/nim 問題` の `モード` から開き直せます。
error-no-plot = その局面は計算範囲外のため、図示できません。
error-share-other-channel = 別のチャンネルで行われた対局です。そのチャンネルで公開するか、対局者に公開してもらってください。
