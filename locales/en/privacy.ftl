## Commands

command-privacy-name = privacy
command-privacy = Export or erase your data, or refuse challenges

## Messages

button-export = Export my data
button-refuse-challenges = Refuse challenges
button-allow-challenges = Allow challenges
button-erase = Erase me
privacy = **Your data**
    The bot stores your Discord id, your name in each server where you play, your matches, ratings and tournament places, your lesson and puzzle progress, and which pings you asked for. It cannot read messages.
privacy-accepting = Members can challenge you.
privacy-refusing = Nobody can challenge you.
privacy-export = Everything that the bot stores about you.
privacy-too-large = Your data is too large to send through Discord. Ask whoever runs this bot for it.
privacy-erase-prompt = Erase your data in every server? You forfeit your matches in progress. Past matches stay for your opponents' ratings, without your name or id. This cannot be undone.
    -# Your id is still kept if an admin has barred you, while you refuse challenges, and until the daily limits and any open event that you entered have ended. A one-way hash of it is kept, so that a backup cannot bring your data back.
privacy-erased = Your data has been erased.
