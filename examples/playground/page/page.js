// @ts-check
// Polls the server for the selected channel, and handles its components, links and modals.

import { getElement, selection, sendAction, showError } from "./common.js";
import { initializeComposer, setCommandText } from "./composer.js";
import { updateTimestamps } from "./timestamps.js";

/**
 * @typedef {object} View
 * @property {number} now The bot's Unix time.
 * @property {"en" | "ja"} language
 * @property {string[]} members
 * @property {string} channel_id
 * @property {{ id: string, label: string, last_message_id: string | null }[]} channels
 * @property {{ id: string, html: string }[]} messages The server has escaped all text in `html`.
 */

const POLL_INTERVAL_MS = 400;
const PLACEHOLDERS = { en: "Type / for commands", ja: "「/」でコマンドを入力" };
const FOCUSABLE = "button:enabled:not(.sheet *), a";

const scroller = getElement("scroller", HTMLElement);
const messageList = getElement("messages", HTMLElement);
const channelList = getElement("channels", HTMLElement);
const memberSelect = getElement("member", HTMLSelectElement);
const commandInput = getElement("command", HTMLInputElement);
const modal = getElement("modal", HTMLDialogElement);

/** @type {WeakMap<Element, string>} The HTML from which each message's element was created. */
const sourceHtml = new WeakMap();
/** @type {Map<string, string | null>} The last message seen, by member index and channel id. */
const lastReadIds = new Map();
let pendingRefresh = Promise.resolve();

/**
 * @param {string | undefined} id
 * @returns {HTMLElement | null}
 */
function findMessage(id) {
  return messageList.querySelector(`[data-id="${id}"]`);
}

/** @param {View} view */
function renderChannels(view) {
  while (channelList.children.length > view.channels.length) channelList.lastElementChild?.remove();
  view.channels.forEach(({ id, label, last_message_id }, index) => {
    const button = channelList.children[index] ?? channelList.appendChild(document.createElement("button"));
    const [key, isCurrent] = [`${selection.member_index}/${id}`, id === view.channel_id];
    if (isCurrent) lastReadIds.set(key, last_message_id);
    if (button.textContent !== label) button.textContent = label;
    button.setAttribute("data-channel", id);
    button.ariaCurrent = String(isCurrent);
    button.classList.toggle("unread", last_message_id !== (lastReadIds.get(key) ?? null));
  });
}

/**
 * Replaces `previous` with `next`. The focus moves to the control at the same index.
 * @param {HTMLElement} previous
 * @param {HTMLElement} next
 */
function replaceMessage(previous, next) {
  const focused = document.activeElement;
  const hadFocus = previous.contains(focused);
  const index = [...previous.querySelectorAll(FOCUSABLE)].findIndex((control) => control === focused);
  previous.replaceWith(next);
  const control = next.querySelectorAll(FOCUSABLE)[index];
  // Enter must not activate a different button, such as Resign in place of Accept.
  const isEquivalent = control instanceof HTMLElement
    && (control.textContent === focused?.textContent || control.matches(".menu"));
  if (hadFocus) (isEquivalent ? control : next).focus({ preventScroll: true });
}

/** @param {View["messages"]} messages Only those that changed are replaced. */
function renderMessages(messages) {
  const ids = new Set(messages.map(({ id }) => id));
  for (const element of [...messageList.children]) {
    if (!ids.has(element.getAttribute("data-id") ?? "")) element.remove();
  }
  messages.forEach(({ id, html }, index) => {
    const previous = findMessage(id);
    if (previous && sourceHtml.get(previous) === html) return;
    const next = document.createRange().createContextualFragment(html).querySelector("article");
    if (!next) throw new TypeError(`message ${id} has no article`);
    sourceHtml.set(next, html);
    if (previous) replaceMessage(previous, next);
    else messageList.insertBefore(next, messageList.children[index] ?? null);
  });
}

function isScrolledToEnd() {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
}

function scrollToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

/** Fetches and renders the view, after any refresh that is in progress. */
function refreshView() {
  return (pendingRefresh = pendingRefresh.then(loadView, loadView));
}

async function loadView() {
  const requestedSelection = JSON.stringify(selection);
  /** @type {View | null} */
  const view = await sendAction({ type: "get_view" });
  if (!view || requestedSelection !== JSON.stringify(selection)) return;
  const wasAtEnd = isScrolledToEnd();
  const previousHeight = scroller.scrollHeight;
  selection.channel_id = view.channel_id;
  document.documentElement.lang = view.language;
  commandInput.placeholder = commandInput.ariaLabel = PLACEHOLDERS[view.language];
  view.members.forEach((label, index) => {
    const option = memberSelect.options[index] ?? memberSelect.appendChild(new Option());
    if (option.text !== label) option.text = label;
  });
  getElement("introduction", HTMLElement).hidden = view.channel_id !== view.channels[0].id;
  renderChannels(view);
  renderMessages(view.messages);
  for (const time of document.querySelectorAll("#toolbar time")) time.setAttribute("data-seconds", String(view.now));
  updateTimestamps(document, view.now);
  if (wasAtEnd && scroller.scrollHeight !== previousHeight) scrollToEnd();
}

/**
 * Sends an interaction, and shows the modal or the new message that answers it.
 * @param {import("./common.js").Action} action
 * @returns {Promise<boolean>} Whether the bot responded.
 */
async function sendInteraction(action) {
  showError("");
  const lastId = messageList.lastElementChild?.getAttribute("data-id");
  const result = await sendAction(action);
  if (result?.modal) showModal(result.modal, result.html, action.message_id);
  await refreshView();
  const last = messageList.lastElementChild;
  if (last instanceof HTMLElement && last.dataset.id !== lastId) {
    last.scrollIntoView();
    if (action.message_id) last.focus({ preventScroll: true });
  }
  return result !== null;
}

/**
 * @param {unknown} definition The modal as the bot sent it.
 * @param {string} html Its title and fields.
 * @param {unknown} messageId The message from which it was opened, if any.
 */
function showModal(definition, html, messageId) {
  const form = getElement("modal-form", HTMLFormElement);
  getElement("modal-fields", HTMLElement).innerHTML = html;
  form.onsubmit = () => {
    const values = Object.fromEntries(new FormData(form));
    sendInteraction({ type: "submit_modal", message_id: messageId, modal: definition, values });
  };
  modal.showModal();
}

/**
 * @param {string} channelId
 * @param {string} [messageId] The message to scroll to, instead of the last.
 */
async function openChannel(channelId, messageId) {
  selection.channel_id = channelId;
  showError("");
  await refreshView();
  scrollToEnd();
  findMessage(messageId)?.focus();
  channelList.querySelector("[aria-current=true]")?.scrollIntoView({ inline: "nearest" });
}

document.onclick = async (event) => {
  const selector = "[data-custom-id], [data-command], [data-channel], [data-advance]";
  const target = event.target instanceof Element && event.target.closest(selector);
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  const sheet = target.closest(".sheet");
  if (sheet instanceof HTMLElement) sheet.hidePopover();
  const { customId, command, channel, message, advance } = target.dataset;
  if (command) setCommandText(`${command} `);
  else if (channel) await openChannel(channel, message);
  else if (advance) await sendAction({ type: "advance_clock", seconds: Number(advance) }).then(refreshView);
  else {
    const [message_id, value] = [target.closest("article")?.dataset.id, target.getAttribute("value")];
    await sendInteraction({ type: "use_component", message_id, custom_id: customId, value });
  }
};

document.onkeydown = (event) => {
  const focused = document.activeElement;
  if (focused?.closest(".sheet") && ["ArrowDown", "ArrowUp"].includes(event.key)) {
    const sibling = event.key === "ArrowDown" ? focused.nextElementSibling : focused.previousElementSibling;
    if (sibling instanceof HTMLButtonElement) sibling.focus();
    event.preventDefault();
  } else if (event.key === "/" && !(focused instanceof HTMLInputElement) && !modal.open) {
    setCommandText("/");
    event.preventDefault();
  }
};

// A chart has no height until it loads.
messageList.addEventListener("load", ({ target }) => {
  if (target instanceof HTMLImageElement && target.closest("article") === messageList.lastElementChild) {
    target.scrollIntoView({ block: "nearest" });
  }
}, { capture: true });

memberSelect.onchange = () => {
  selection.member_index = memberSelect.selectedIndex;
  return openChannel(selection.channel_id);
};
getElement("modal-cancel", HTMLButtonElement).onclick = () => modal.close();
initializeComposer((text) => sendInteraction({ type: "run_command", text }));

while (true) {
  await refreshView();
  await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
}
