// @ts-check
// Search, filters, copying and the keyboard. The page can be read without it.

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const rows = [...byId("list").querySelectorAll("details")].map((element, place) => ({
  element,
  place,
  kind: element.dataset.kind ?? "",
  marks: element.dataset.marks?.split(" ") ?? [],
  count: Number(element.dataset.count),
  last: element.dataset.last ?? "",
  title: element.querySelector(".title")?.textContent ?? "",
  words: "",
}));
/** @typedef {typeof rows[number]} Row */

/** @type {Record<string, string>} */
const KINDS = { note: "Notes", decision: "Decisions", waiting: "Items", diary: "Diary" };
/** @type {Record<string, (one: Row, other: Row) => number>} */
const ORDERS = {
  place: (one, other) => one.place - other.place,
  count: (one, other) => other.count - one.count,
  last: (one, other) => other.last.localeCompare(one.last),
  title: (one, other) => one.title.localeCompare(other.title),
};
/** The kinds and the marks whose buttons are pressed. @type {Set<string>} */
const chosen = new Set();

/** What a row is found by: not our labels or commands, which every row has. @param {Row} row */
function wordsOf(row) {
  const parts = () => [...row.element.querySelectorAll(".title, .text, dd")];
  return (row.words ||= folded(parts().map((part) => part.textContent).join(" ")));
}

/** A row must be of any chosen kind, and have every chosen mark and every word. */
function applyFilters() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const kinds = [...chosen].filter((name) => name in KINDS);
  const marks = [...chosen].filter((name) => !(name in KINDS));
  let shown = 0;
  for (const row of rows) {
    const fits =
      (kinds.length === 0 || kinds.includes(row.kind)) &&
      marks.every((mark) => row.marks.includes(mark)) &&
      words.every((word) => wordsOf(row).includes(word));
    row.element.hidden = !fits;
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

function addFilterButtons() {
  const marks = new Set(rows.flatMap((row) => row.marks).filter(Boolean).sort());
  for (const name of [...Object.keys(KINDS), ...marks]) {
    const count = rows.filter((row) => row.kind === name || row.marks.includes(name)).length;
    if (count === 0) continue;
    const button = Object.assign(document.createElement("button"), { type: "button", value: name });
    const label = KINDS[name] ?? (name === "unrecalled" ? "never recalled" : name.replace("-", " "));
    button.append(label, Object.assign(document.createElement("span"), { textContent: `${count}` }));
    button.addEventListener("click", () => {
      if (!chosen.delete(name)) chosen.add(name);
      applyFilters();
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

/** @param {string} hash Such as `#entry-3`. */
function reveal(hash) {
  const row = rows.find(({ element }) => `#${element.id}` === hash);
  if (!row) return;
  if (row.element.hidden) clearFilters();
  row.element.open = true;
  row.element.scrollIntoView();
  row.element.querySelector("summary")?.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target === byId("search");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("order")) return;
  /** @type {Record<string, () => void>} */
  const keys = isTyping
    ? { Escape: clearFilters, ArrowDown: () => move(1), Enter: () => move(1) }
    : { Escape: clearFilters, "/": () => byId("search").select(), j: () => move(1), k: () => move(-1), t: switchTheme };
  if (event.key in keys) {
    event.preventDefault();
    keys[event.key]();
    if (event.key === "/") byId("search").focus();
  }
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target).closest(".command, a.subject");
  if (target instanceof HTMLAnchorElement) {
    event.preventDefault();
    reveal(target.hash);
  } else if (target instanceof HTMLElement) {
    copy(target);
  }
}

addFilterButtons();
applyFilters();
byId("search").addEventListener("input", applyFilters);
byId("order").addEventListener("change", applyOrder);
byId("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
