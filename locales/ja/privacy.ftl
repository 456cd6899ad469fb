## Commands

command-privacy-name = プライバシー
command-privacy = データの書き出し・消去、申し込みの拒否

## Messages

button-export = データを書き出す
button-refuse-challenges = 申し込みを拒否する
button-allow-challenges = 申し込みを受け付ける
button-erase = 自分のデータを消去
privacy = **あなたのデータ**
    このボットは、Discord ID、対局したサーバーでの表示名、対局・レート・大会の成績、レッスンと問題の進み具合、通知の設定を保存します。メッセージを読むことはできません。
privacy-accepting = 現在、対局の申し込みを受け付けています。
privacy-refusing = 現在、対局の申し込みを拒否しています。
privacy-export = ボットが保存しているあなたのデータです。
privacy-too-large = データが大きすぎてDiscordでは送れません。ボットの運営者にご依頼ください。
privacy-erase-prompt = すべてのサーバーであなたのデータを消去しますか？進行中の対局は負けになります。過去の対局は、相手のレートのために名前とIDを除いて残ります。元には戻せません。
    -# レート戦への参加を禁止されている場合と、申し込みを拒否している間は、IDが残ります。1日あたりの上限の集計と、参加中の大会や問題が終わるまでの間も残ります。また、バックアップからデータが戻らないように、IDのハッシュ値（元に戻せない値）を保存します。
privacy-erased = あなたのデータを消去しました。
