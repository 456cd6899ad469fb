// @ts-check
// The command input and its suggestion list. The server parses and completes the text.

import { getElement, sendAction, showError } from "./common.js";

/** @typedef {{ label: string, description: string, text: string }} Suggestion */
/** @typedef {{ has_command: boolean, hint: string, suggestions: Suggestion[] }} Completion */

const input = getElement("command", HTMLInputElement);
const panel = getElement("completion", HTMLElement);
const list = getElement("suggestions", HTMLElement);

/** @type {Completion} */
const NO_COMPLETION = { has_command: false, hint: "", suggestions: [] };
let completion = NO_COMPLETION;
/** The highlighted suggestion, or -1. */
let selectedIndex = -1;
/** Settles when `completion` matches the input's text. */
let pendingUpdate = Promise.resolve();
let requestCount = 0;

/** @param {Completion} next */
function showCompletion(next) {
  completion = next;
  getElement("hint", HTMLElement).textContent = next.hint;
  list.replaceChildren(...next.suggestions.map(({ label, description, text }, index) => {
    const item = Object.assign(document.createElement("div"), { id: `suggestion-${index}`, role: "option" });
    item.append(label, Object.assign(document.createElement("small"), { textContent: description }));
    item.onclick = () => setCommandText(text);
    return item;
  }));
  panel.hidden = !next.hint && next.suggestions.length === 0;
  input.ariaExpanded = String(next.suggestions.length > 0);
  list.scrollTop = 0;
  selectSuggestion(-1);
}

function hideCompletion() {
  requestCount++;
  showCompletion(NO_COMPLETION);
}

/** @param {number} index */
function selectSuggestion(index) {
  selectedIndex = index;
  [...list.children].forEach((item, itemIndex) => (item.ariaSelected = String(itemIndex === index)));
  input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  list.children[index]?.scrollIntoView({ block: "nearest" });
}

function updateCompletion() {
  showError("");
  if (!input.value.trim()) return hideCompletion();
  selectSuggestion(-1);
  const requestNumber = ++requestCount;
  pendingUpdate = sendAction({ type: "suggest", text: input.value }).then((result) => {
    if (requestNumber === requestCount) showCompletion(result ?? NO_COMPLETION);
  });
}

/** @param {string} text Replaces the input's text. The input gets the focus. */
export function setCommandText(text) {
  input.value = text;
  input.focus();
  input.scrollLeft = input.scrollWidth;
  updateCompletion();
}

/** Accepts the highlighted suggestion, or else the first. */
async function acceptSuggestion() {
  await pendingUpdate;
  const suggestion = completion.suggestions[Math.max(selectedIndex, 0)];
  if (suggestion) setCommandText(suggestion.text);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const count = completion.suggestions.length;
  // An input method uses these keys while it converts text.
  if (event.isComposing || panel.hidden) return;
  if (event.key === "Escape") hideCompletion();
  else if (count === 0) return;
  else if (event.key === "ArrowDown") selectSuggestion((selectedIndex + 1) % count);
  else if (event.key === "ArrowUp") selectSuggestion((Math.max(selectedIndex, 0) + count - 1) % count);
  else if (event.key === "Tab" && !event.shiftKey) acceptSuggestion();
  else if (event.key === "Enter" && selectedIndex >= 0) acceptSuggestion();
  else return;
  event.preventDefault();
}

/** @param {(text: string) => Promise<boolean>} runCommand Returns whether `text` was sent. */
export function initializeComposer(runCommand) {
  input.oninput = input.onclick = updateCompletion;
  input.onkeydown = handleKey;
  input.onblur = hideCompletion;
  // A press on a suggestion must not take the focus from the input.
  panel.onmousedown = (event) => event.preventDefault();
  getElement("composer", HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    await pendingUpdate;
    if (!completion.has_command && completion.suggestions.length > 0) return acceptSuggestion();
    const text = input.value;
    if (!text.trim()) return setCommandText("/");
    input.value = "";
    hideCompletion();
    if (!(await runCommand(text))) input.value ||= text;
  };
}
