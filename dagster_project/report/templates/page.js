// The page reads without this: it adds the switches, the table of neighborhoods, hover text, and unfolding for print.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const switches = ["city", "model", "question"].map(byId);
const [city, model, question] = switches;
const tooltip = byId("tooltip");
const { strings, layers } = JSON.parse(byId("hover").textContent);
const SVG = "http://www.w3.org/2000/svg";

const allows = (select, value) => !select.value || !value || select.value === value;
const labelOf = (select, value) => [...select.options].find((option) => option.value === value).text;
const viewBoxOf = (tile) => `0 0 ${tile.dataset.width} ${tile.dataset.height}`;
const outlineOf = ([x, y, path], radius) => strings[path] || `M${x - radius} ${y}a${radius} ${radius} 0 1 0 0 -0.01Z`;

const PAGE = 10;
const places = JSON.parse(byId("places").textContent);
const plain = (text) => text.normalize("NFD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();
let shownCount = PAGE;

function placeRow([ownCity, ownModel, template, name, share, ...rest]) {
  const row = make("tr");
  const add = (className, textContent) => row.appendChild(make("td", { className, textContent }));
  add("text", name).append(make("small", { textContent: labelOf(city, ownCity) }));
  add("model", labelOf(model, ownModel)).append(make("small", { textContent: question.hidden ? "" : template }));
  add("n", share?.toFixed(0) ?? "n/a");
  for (const number of rest.slice(0, -1)) add("n", number?.toFixed(2).replace("-", "−") ?? "n/a");
  const replies = rest.at(-1);
  const folded = make("details", { textContent: replies });
  folded.prepend(make("summary", { textContent: `${replies.slice(0, 70).replace(/\s+/g, " ")}…` }));
  add("reply", "").append(replies.length > 100 ? folded : replies);
  return row;
}

function listPlaces() {
  if (!byId("finder")) return;
  const wanted = plain(byId("search").value);
  const found = places.filter((place) => switches.every((select, at) => allows(select, place[at])) && plain(place[3]).includes(wanted));
  all("#finder tbody")[0].replaceChildren(...found.slice(0, shownCount).map(placeRow));
  byId("found").textContent = found.length ? `${Math.min(shownCount, found.length)} of ${found.length} shown` : "No such neighborhood.";
  byId("further").hidden = found.length <= shownCount;
}

// A row without a value goes last, in either direction.
function sortPlaces({ target }) {
  const at = target.dataset.sorts;
  const sign = target.parentElement.ariaSort === "ascending" ? -1 : 1;
  for (const heading of all("#finder th")) heading.ariaSort = null;
  target.parentElement.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  places.sort(({ [at]: a }, { [at]: b }) => (a === null) - (b === null) || sign * (typeof a === "string" ? compare(a, b) : a - b));
  listPlaces();
}

// A panel about all the models stays whole, and the marks of those not chosen fade.
function fade(tile) {
  tile.querySelector(".faded")?.remove();
  const subjects = JSON.parse(tile.dataset.subjects);
  const others = layers[tile.dataset.layer].filter((_, at) => !allows(model, subjects[at][0]) || !allows(question, subjects[at][1]));
  const veil = tile.appendChild(document.createElementNS(SVG, "svg"));
  veil.setAttribute("class", "faded");
  veil.setAttribute("viewBox", viewBoxOf(tile));
  veil.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", others.map((target) => outlineOf(target, 11)).join(""));
}

// With many models, a figure starts with one row of panels for each city.
const ROW = 3;
function abridge(button) {
  const tiles = all(".tile[data-models]:not([hidden])", button.previousElementSibling);
  const isLong = new Set(tiles.map((tile) => tile.dataset.models)).size > 2 * ROW;
  const seen = {};
  for (const tile of tiles) {
    seen[tile.dataset.city] = (seen[tile.dataset.city] ?? 0) + 1;
    tile.classList.toggle("beyond", isLong && !button.dataset.isPressed && seen[tile.dataset.city] > ROW);
  }
  button.textContent = `Show all ${tiles.length} panels`;
  button.hidden = !isLong || Boolean(button.dataset.isPressed);
}

function applySwitches() {
  const chosen = model.selectedOptions[0].dataset.id;
  for (const element of all("[data-city], [data-models], [data-template]")) {
    const { city: ownCity, models, template } = element.dataset;
    const isOtherModel = chosen && models && !models.split(" ").includes(chosen);
    element.hidden = Boolean(isOtherModel) || !allows(city, ownCity) || !allows(question, template);
  }
  for (const body of all(".exhibit tbody")) body.hidden = !body.querySelector("tr:not(.group, [hidden])");
  for (const rule of all(".tiles hr")) {
    const cities = all(".tile:not([hidden])", rule.parentElement).map((tile) => tile.dataset.city);
    rule.hidden = Boolean(city.value) || cities.length <= Math.max(2, new Set(cities).size);
  }
  for (const card of all(".card:not([hidden]), #others:has(.card:not([hidden]))")) card.open ||= Boolean(chosen);
  for (const others of all("#others")) others.hidden = !others.querySelector(".card:not([hidden])");
  for (const notes of all(".footnotes")) {
    const cited = all("tbody:not([hidden]) tr:not([hidden]) sup", notes.parentElement).map((marks) => marks.textContent).join();
    for (const [at, note] of all("li", notes).entries()) note.hidden = !cited.includes(`(${at + 1})`);
  }
  all(".more").forEach(abridge);
  // Not in CSS: Chromium does not always work out `:has(:nth-child(5 of …))` anew when a tile is hidden.
  for (const tiles of all(".tiles")) {
    const many = tiles.closest("#figure-verdicts") ? 3 : 5;
    tiles.style.setProperty("--columns", all(".tile:not([hidden])", tiles).length < many ? 2 : 3);
  }
  all("[data-subjects]").forEach(fade);
  for (const note of all(".nothing")) {
    note.hidden = Boolean(note.parentElement.querySelector(".tile:not([hidden]), tbody:not([hidden])"));
  }
  listPlaces();
}

// A switch changes the height of all that lies above, so the first thing on the screen that stays is held in its place.
function switchInPlace() {
  const top = (element) => element.getBoundingClientRect().top;
  const edge = all(".bar")[0].offsetHeight;
  const landmarks = all("main :is(h1, h2, h3, p, summary, figcaption, .tile, .exhibit tr)").filter((element) => element.checkVisibility());
  const below = landmarks.map((element) => [element, top(element)]).filter(([, y]) => y >= edge);
  const exhibit = all(".exhibit").find((element) => element.checkVisibility() && element.getBoundingClientRect().bottom > edge && top(element) < edge);
  applySwitches();
  const [held, before] = below.find(([element, y]) => element.checkVisibility() && (y < innerHeight || !exhibit)) ?? [exhibit, edge];
  if (held && scrollY) scrollBy(0, top(held) - before);
  const choice = new URLSearchParams(switches.filter((select) => select.value).map((select) => [select.id, select.value]));
  history.replaceState(null, "", Object.assign(new URL(location), { search: choice }));
}

const REACH = 18;
const highlight = document.createElementNS(SVG, "svg");
const outline = highlight.appendChild(document.createElementNS(SVG, "path"));
const geometry = document.createElement("canvas").getContext("2d");

// The area under the pointer, or else the nearest point within reach.
function targetAt(targets, x, y, scale) {
  const area = targets.find(([, , path]) => strings[path] && geometry.isPointInPath(new Path2D(strings[path]), x, y, "evenodd"));
  const distance = (target) => Math.hypot(target[0] - x, target[1] - y);
  const nearest = targets.reduce((best, target) => (distance(target) < distance(best) ? target : best));
  return area ?? (distance(nearest) <= REACH * scale ? nearest : null);
}

function hideTooltip() {
  tooltip.hidden = true;
  highlight.remove();
}

function showTooltip(event) {
  const tile = event.target.closest?.("[data-layer]");
  if (!tile) return hideTooltip();
  const box = tile.getBoundingClientRect();
  const scale = tile.dataset.width / box.width;
  const target = targetAt(layers[tile.dataset.layer], (event.clientX - box.left) * scale, (event.clientY - box.top) * scale, scale);
  if (!target) return hideTooltip();
  const lines = target.slice(3);
  highlight.setAttribute("viewBox", viewBoxOf(tile));
  outline.setAttribute("d", outlineOf(target, 13));
  tile.append(highlight);
  tooltip.replaceChildren(...lines.map((line) => make("div", { textContent: strings[line] })));
  tooltip.hidden = false;
  const above = event.clientY - tooltip.offsetHeight - 14;
  tooltip.style.left = `${Math.max(8, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 24))}px`;
  tooltip.style.top = `${above < 8 ? event.clientY + 20 : above}px`;
}

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded.push(...all("details:not([open])"));
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
  unfolded = [];
});
addEventListener("pointermove", showTooltip);
addEventListener("pointerdown", showTooltip);
addEventListener("scroll", hideTooltip, { passive: true });
for (const button of all(".more")) {
  button.addEventListener("click", () => {
    button.dataset.isPressed = "true";
    abridge(button);
  });
}
for (const link of all("nav a")) link.addEventListener("click", () => (byId(link.hash.slice(1)).open = true));
for (const button of all("[data-sorts]")) button.addEventListener("click", sortPlaces);
byId("search")?.addEventListener("input", listPlaces);
byId("further")?.addEventListener("click", () => {
  shownCount += 5 * PAGE;
  listPlaces();
});
for (const select of switches) {
  select.value = new URLSearchParams(location.search).get(select.id) ?? "";
  // The address may name a model that this report no longer has.
  select.selectedIndex = Math.max(0, select.selectedIndex);
  select.addEventListener("change", switchInPlace);
}
applySwitches();
// A browser may restore the switches' values when the reader comes back to the page.
addEventListener("pageshow", applySwitches);
for (const element of all(".switches, #finder")) element.hidden = false;
