// @ts-check
// The npm package discord-tictactoe, which stores nothing and whose board is nine buttons.

import TicTacToe from "discord-tictactoe";
import { connectClient } from "./client.js";

const game = new TicTacToe({ command: "play", gameExpireTime: 3600 });
// Start each game without a challenge. Only moves are measured.
// @ts-expect-error `bot` is private.
const { manager } = game.bot.command;
manager.requestDuel = manager.createGame;
// @ts-expect-error The package's types use discord.js's CommonJS declaration of `Client`.
game.attach(await connectClient());
console.log("ready");
