// @ts-check
import { once } from "node:events";
import { Client, Events, PermissionFlagsBits } from "discord.js";

/**
 * Returns a discord.js client that is connected to the mock Discord at `DISCORD_API_URL`.
 *
 * The process's arguments are the guild's id, its first channel id and its number of channels.
 */
export async function connectClient() {
  const api = new URL("/api", process.env.DISCORD_API_URL);
  if (api.hostname !== "127.0.0.1") throw new Error("DISCORD_API_URL must be on 127.0.0.1");
  // The default global limit is 50 requests a second, from which Discord exempts interactions.
  const client = new Client({ intents: [], rest: { api: api.href, globalRequestsPerSecond: Infinity } });
  await Promise.all([once(client, Events.ClientReady), client.login(process.env.DISCORD_TOKEN)]);

  // The mock sends no GUILD_CREATE, so add what that event would have cached.
  const [id, firstChannelId, channelCount] = process.argv.slice(2);
  const createChannel = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    ({ id: String(Number(firstChannelId) + index), type: 0 });
  // @ts-expect-error `_add` is private.
  client.guilds._add({
    id,
    channels: Array.from({ length: Number(channelCount) }, createChannel),
    roles: [{ id, permissions: String(PermissionFlagsBits.Administrator) }],
    members: [{ user: { id: client.user?.id }, roles: [] }],
  });
  return client;
}
