// @ts-check
// The selected member and channel, the API client, and DOM helpers.

/** @typedef {{ type: string, [field: string]: unknown }} Action One of `Action` in `session.rs`. */

export const selection = { member_index: 0, channel_id: "" };

/**
 * Returns the element with `id`, which must be an instance of `type`.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return element;
}

/** @param {string} text The error to show above the composer, or "" to hide it. */
export function showError(text) {
  getElement("error", HTMLElement).textContent = text;
}

/**
 * Runs `action` as the selected member. Returns its result, or shows the error and returns null.
 * @param {Action} action
 * @returns {Promise<any>}
 */
export async function sendAction(action) {
  const body = JSON.stringify({ ...selection, action });
  const response = await fetch("/api", { method: "POST", body }).catch(() => null);
  getElement("offline", HTMLElement).hidden = response !== null;
  if (!response) return null;
  const result = response.ok ? await response.json() : { error: await response.text() };
  if (result.error === undefined) return result;
  showError(result.error);
  return null;
}
