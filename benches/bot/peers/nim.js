// @ts-check
// A minimal distributive Nim bot. Like dnim, it syncs each move to SQLite before it responds, and
// lists every move in menus. It has no clocks, ratings, translations or retries.

import { DatabaseSync } from "node:sqlite";
import { Events, MessageFlags } from "discord.js";
import { connectClient } from "./client.js";

/** @typedef {{ players: string[], heaps: number[], revision: number }} Match */

const [NAMES, STONES] = ["ABC", ["🔵", "🟠", "🟢"]];
const database = new DatabaseSync("nim.db");
database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE matches (id TEXT PRIMARY KEY, state TEXT)");
const selectMatch = database.prepare("SELECT state FROM matches WHERE id = ?");
const upsertMatch = database.prepare("INSERT INTO matches VALUES (?, ?) ON CONFLICT DO UPDATE SET state = excluded.state");

/** @type {(heaps: number[]) => { title: string, moves: [label: string, heaps: number[]][] }[]} */
function listMenus(heaps) {
  const takes = heaps.map((size, heap) => ({
    title: `${STONES[heap]} Take from ${NAMES[heap]}: 1–${size}`,
    moves: Array.from({ length: size }, (_, index) => [`Take ${index + 1}`, heaps.with(heap, size - index - 1)]),
  }));
  const source = heaps.indexOf(Math.max(...heaps));
  const [first, second] = [0, 1, 2].filter((heap) => heap !== source);
  const distributions = new Map();
  for (let count = 0; !heaps.includes(0) && count <= heaps[source]; count++) {
    const rest = heaps[source] - count;
    const next = heaps.with(source, 0).with(first, heaps[first] + count).with(second, heaps[second] + rest);
    distributions.set(Math.min(next[first], next[second]), [`${NAMES[first]}+${count} ${NAMES[second]}+${rest}`, next]);
  }
  const distribute = { title: `${STONES[source]} Distribute ${NAMES[source]}`, moves: [...distributions.values()] };
  return [...takes, distribute].filter(({ moves }) => moves.length > 0);
}

/** @type {(id: string, match: Match) => { flags: MessageFlags.IsComponentsV2, components: any[] }} */
function saveAndRender(id, match) {
  upsertMatch.run(id, JSON.stringify(match));
  const { players, heaps, revision } = match;
  const stones = heaps.map((size, heap) => `**${NAMES[heap]} · ${size}**\n${STONES[heap].repeat(size)}`);
  const content = `\`(${heaps.join(", ")})\`\n${stones.join("\n")}\n### ▶ <@${players[revision % 2]}> to move`;
  const menus = listMenus(heaps).map(({ title, moves }, menu) => ({ type: 1, components: [{
    type: 3, custom_id: `${id}:${revision}:${menu}`, placeholder: title,
    options: moves.map(([label, next], index) => ({ label: `${label} → (${next.join(", ")})`, value: String(index) })),
  }] }));
  const buttons = ["Type a move", "Resign", "🌐"].map((label) => ({ type: 2, style: 2, label, custom_id: `${id}:${label}` }));
  const components = [{ type: 10, content }, ...menus, { type: 1, components: buttons }];
  return { flags: MessageFlags.IsComponentsV2, components: [{ type: 17, components }] };
}

(await connectClient()).on(Events.InteractionCreate, async (interaction) => {
  if (interaction.isChatInputCommand()) {
    const players = [interaction.user.id, interaction.options.getUser("opponent", true).id];
    await interaction.reply(saveAndRender(interaction.id, { players, heaps: [23, 24, 25], revision: 0 }));
  } else if (interaction.isStringSelectMenu()) {
    const [id, revision, menu] = interaction.customId.split(":");
    /** @type {Match} */
    const match = JSON.parse(String(selectMatch.get(id)?.state));
    if (match.revision !== Number(revision) || match.players[match.revision % 2] !== interaction.user.id) return;
    const [, heaps] = listMenus(match.heaps)[Number(menu)].moves[Number(interaction.values[0])];
    await interaction.update(saveAndRender(id, { ...match, heaps, revision: match.revision + 1 }));
  }
});
console.log("ready");
