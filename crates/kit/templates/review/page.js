// @ts-check
// Search, filters, links, copying and the keyboard. The page can be read without it.

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** Without capitals or accents, and with each letter in its place. @param {string} text */
function folded(text) {
  const plain = (/** @type {string} */ letter) => {
    const base = letter.normalize("NFD").replace(/\p{M}/gu, "");
    return base.length === letter.length ? base : letter;
  };
  return text.replace(/[^\0-\x7f]/gu, plain).toLowerCase();
}
/** @param {string} text */
const oneLine = (text) => text.normalize("NFC").replace(/\s+/g, " ").trim();

const rows = [...byId("list").querySelectorAll("details")].map((element, place) => ({
  element,
  place,
  kind: element.dataset.kind ?? "",
  marks: element.dataset.marks?.split(" ") ?? [],
  count: Number(element.dataset.count),
  last: element.dataset.last ?? "",
  title: element.querySelector(".title")?.textContent ?? "",
  text: "",
  words: "",
}));
/** @typedef {typeof rows[number]} Row */

/** @type {Record<string, string>} */
const KINDS = { note: "Notes", decision: "Decisions", waiting: "Open items", diary: "Diary" };
/** @type {Record<string, string>} */
const LABELS = { ...KINDS, week: "This week", unrecalled: "never recalled" };
/** An excerpt has this many characters on each side of the hit. */
const EXCERPT = 60;
/** @type {Record<string, (one: Row, other: Row) => number>} */
const ORDERS = {
  place: (one, other) => one.place - other.place,
  count: (one, other) => other.count - one.count,
  last: (one, other) => other.last.localeCompare(one.last),
  title: (one, other) => one.title.localeCompare(other.title),
};
/** The kinds and the marks whose buttons are pressed. @type {Set<string>} */
const chosen = new Set();

/** What a row is found by: the user's words, and none of our labels or commands. @param {Row} row */
function wordsOf(row) {
  if (!row.words) {
    const parts = [...row.element.querySelectorAll(".text, .own")].map((part) => part.textContent);
    const file = row.element.querySelector(".file")?.textContent?.split("/").pop();
    row.text = oneLine([row.title, ...parts, file].join(" · "));
    row.words = folded(row.text);
  }
  return row.words;
}

/** The words of the search, and its phrases in quotes. */
function searchTerms() {
  const terms = folded(oneLine(byId("search").value)).matchAll(/["“”„]([^"“”]*)["“”]?|[^\s"“”„]+/g);
  return [...terms].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
}

/** Shows where the first term is that the title lacks. @param {Row} row @param {string[]} terms */
function showExcerpt(row, terms) {
  const excerpt = /** @type {Element} */ (row.element.querySelector(".excerpt"));
  const term = terms.find((term) => !folded(oneLine(row.title)).includes(term));
  if (!term) return excerpt.replaceChildren();
  const [start, end] = [row.words.indexOf(term), row.words.indexOf(term) + term.length];
  const from = Math.max(start - EXCERPT, Math.min(start, oneLine(row.title).length + 3));
  const before = row.text.slice(from, start);
  const after = row.text.slice(end, end + EXCERPT);
  excerpt.replaceChildren(
    before.length < EXCERPT ? before : before.replace(/^\S*\s|^/, "…"),
    Object.assign(document.createElement("mark"), { textContent: row.text.slice(start, end) }),
    after.length < EXCERPT ? after : after.replace(/\s\S*$|$/, "…"),
  );
}

/** A row must be of any chosen kind, and have every chosen mark and every term. */
function applyFilters() {
  const terms = searchTerms();
  const kinds = [...chosen].filter((name) => name in KINDS);
  const marks = [...chosen].filter((name) => !(name in KINDS));
  let shown = 0;
  for (const row of rows) {
    const fits =
      (kinds.length === 0 || kinds.includes(row.kind)) &&
      marks.every((mark) => row.marks.includes(mark)) &&
      terms.every((term) => wordsOf(row).includes(term));
    row.element.hidden = !fits;
    if (fits) showExcerpt(row, terms);
    shown += Number(fits);
  }
  for (const button of byId("filters").querySelectorAll("button")) {
    button.ariaPressed = String(chosen.has(button.value));
  }
  byId("shown").textContent = shown < rows.length ? `${shown} of ${rows.length}` : `${shown}`;
  byId("nothing").hidden = shown > 0;
}

function clearFilters() {
  chosen.clear();
  byId("search").value = "";
  applyFilters();
}

/** A list of "This week" that is too long for its place becomes a filter. */
function markLongLists() {
  for (const link of document.querySelectorAll("a")) {
    const name = `${link.hash.replace("#show-", "")}-this-week`;
    for (const place of link.dataset.entries?.split(" ") ?? []) rows[Number(place)].marks.push(name);
  }
}

function addFilterButtons() {
  const marks = rows.flatMap((row) => row.marks).filter(Boolean).sort();
  for (const name of new Set(["week", ...Object.keys(KINDS), ...marks])) {
    const count = rows.filter((row) => row.kind === name || row.marks.includes(name)).length;
    if (count === 0) continue;
    const button = Object.assign(document.createElement("button"), { type: "button", value: name });
    const label = LABELS[name] ?? name.replaceAll("-", " ");
    button.append(label, Object.assign(document.createElement("span"), { textContent: `${count}` }));
    button.addEventListener("click", () => {
      if (!chosen.delete(name)) chosen.add(name);
      applyFilters();
      saveView();
    });
    byId("filters").append(button);
  }
}

function applyOrder() {
  const sorted = rows.toSorted(ORDERS[byId("order").value]);
  byId("nothing").before(...sorted.map((row) => row.element));
}

/** @param {number} step 1 for the next entry, -1 for the one before. */
function move(step) {
  const shown = [...byId("list").querySelectorAll("details")].filter((row) => !row.hidden);
  const at = shown.findIndex((row) => row.contains(document.activeElement));
  shown[at < 0 ? 0 : at + step]?.querySelector("summary")?.focus();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? usual) === "dark" ? "light" : "dark";
  remember("theme", dataset.theme);
}

/** Keeps a choice for the next page too, if the browser lets it. @param {string} key @param {string} value */
function remember(key, value) {
  try {
    localStorage.setItem(`memkit-${key}`, value);
  } catch {}
}

function restoreChoices() {
  try {
    const [theme, order] = ["theme", "order"].map((key) => localStorage.getItem(`memkit-${key}`));
    if (theme) document.documentElement.dataset.theme = theme;
    if (order && order in ORDERS) byId("order").value = order;
  } catch {}
  if (byId("order").value !== "place") applyOrder();
}

/** Keeps the search, the filters and what is open in the history, for Back and for a reload. */
function saveView() {
  const open = rows.filter((row) => row.element.open).map((row) => row.place);
  history.replaceState({ search: byId("search").value, chosen: [...chosen], open }, "");
}

/** Shows the view that the history has, or else what the address names. */
function restoreView() {
  const view = history.state;
  if (!view) return follow(location.hash);
  byId("search").value = view.search;
  chosen.clear();
  for (const name of view.chosen) chosen.add(name);
  for (const row of rows) row.element.open = view.open.includes(row.place);
  applyFilters();
}

/** @param {HTMLElement} button */
async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? button.textContent ?? "");
    byId("toast").textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(button);
    byId("toast").textContent = "Selected: copy it with your keyboard";
  }
  setTimeout(() => (byId("toast").textContent = ""), 1500);
}

/** @param {string} hash Such as `#entry-3` or `#show-learned`. The browser follows the others. */
function follow(hash) {
  const row = rows.find(({ element }) => `#${element.id}` === hash);
  if (row) {
    if (row.element.hidden) clearFilters();
    row.element.open = true;
    row.element.scrollIntoView();
    row.element.querySelector("summary")?.focus({ preventScroll: true });
  } else if (hash.startsWith("#show-")) {
    clearFilters();
    chosen.add(`${hash.replace("#show-", "")}-this-week`);
    byId("entries").scrollIntoView();
  }
  applyFilters();
  saveView();
}

function startSearch() {
  byId("entries").scrollIntoView();
  byId("search").focus();
  byId("search").select();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target === byId("search");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("order")) return;
  /** @type {Record<string, () => void>} */
  const keys = isTyping
    ? { Escape: clearFilters, ArrowDown: () => move(1), Enter: () => move(1) }
    : { Escape: clearFilters, "/": startSearch, j: () => move(1), k: () => move(-1), t: switchTheme };
  if (event.key in keys) {
    event.preventDefault();
    keys[event.key]();
    saveView();
  }
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target).closest(".command, a");
  if (target instanceof HTMLAnchorElement) {
    // A link to the address that is shown already is no step in the history.
    if (target.href === location.href) follow(target.hash);
  } else if (target instanceof HTMLElement) {
    copy(target);
  }
}

markLongLists();
addFilterButtons();
restoreChoices();
restoreView();
byId("search").addEventListener("input", () => (applyFilters(), saveView()));
byId("order").addEventListener("change", () => (applyOrder(), remember("order", byId("order").value)));
byId("list").addEventListener("toggle", saveView, { capture: true });
byId("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
window.addEventListener("popstate", restoreView);
