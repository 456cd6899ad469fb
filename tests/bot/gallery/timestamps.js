// @ts-check

/**
 * Discord's absolute timestamp styles.
 * @type {Record<string, Intl.DateTimeFormatOptions>}
 */
const ABSOLUTE_STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};

/**
 * Each unit of relative time, with its length in seconds.
 * @type {[Intl.RelativeTimeFormatUnit, number][]}
 */
const RELATIVE_UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

/**
 * Sets the text of each `<time>` under `root`, in the document's language.
 * @param {ParentNode} root
 * @param {number} now The Unix time to which the style `R` is relative.
 */
export function updateTimestamps(root, now) {
  const locale = document.documentElement.lang;
  for (const element of root.querySelectorAll("time")) {
    const [seconds, style] = [Number(element.dataset.seconds), element.dataset.style ?? "f"];
    const offset = seconds - now;
    const [unit, length] = RELATIVE_UNITS.find(([, length]) => Math.abs(offset) >= length) ?? ["second", 1];
    const text = style === "R"
      ? new Intl.RelativeTimeFormat(locale).format(Math.round(offset / length), unit)
      : new Date(seconds * 1000).toLocaleString(locale, ABSOLUTE_STYLES[style]);
    if (element.textContent !== text) element.textContent = text;
  }
}
