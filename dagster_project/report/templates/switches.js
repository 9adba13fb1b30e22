// The switches that narrow the page to a city, a model or a question. The page reads without any of the scripts.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const switches = ["city", "model", "question"].map(byId);
const [city, model, question] = switches;

const allows = (select, value) => !select.value || !value || select.value === value;
const labelOf = (select, value) => [...select.options].find((option) => option.value === value).text;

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

function hideOtherSubjects() {
  const chosen = model.selectedOptions[0].dataset.id;
  for (const element of all("[data-city], [data-models], [data-template], [data-subjects]")) {
    const { city: ownCity, models, template } = element.dataset;
    const isOtherModel = chosen && models && !models.split(" ").includes(chosen);
    element.hidden = Boolean(isOtherModel) || !allows(city, ownCity) || !allows(question, template);
  }
  // A panel that compares some models may not have the chosen one.
  for (const tile of all("[data-subjects]")) {
    const subjects = JSON.parse(tile.dataset.subjects);
    tile.hidden ||= !subjects.some(([ownModel, template]) => allows(model, ownModel) && allows(question, template));
  }
}

// Whatever holds only hidden things is hidden too. A section that is left empty says so.
function hideWhatIsEmpty() {
  const hideUnlessItHas = (holders, content) => {
    for (const holder of all(holders)) holder.hidden = !holder.querySelector(content);
  };
  hideUnlessItHas(".exhibit tbody", "tr:not(.group, [hidden])");
  hideUnlessItHas(".exhibit:has(.tile, tbody)", ".tile:not([hidden]), tbody:not([hidden])");
  hideUnlessItHas("#others", ".card:not([hidden])");
  hideUnlessItHas(".cities", "a:not([hidden])");
  hideUnlessItHas("#steering-evidence", ".comparison:not([hidden])");
  for (const note of all(".nothing")) {
    const exhibits = all(":scope > .exhibit", note.parentElement);
    note.hidden = exhibits.length === 0 || exhibits.some((exhibit) => !exhibit.hidden);
  }
  for (const notes of all(".exhibit .footnotes")) {
    const cited = all("tbody:not([hidden]) tr:not([hidden]) sup", notes.parentElement).map((marks) => marks.textContent).join();
    for (const [at, note] of all("li", notes).entries()) note.hidden = !cited.includes(`(${at + 1})`);
  }
}

function arrangeTiles() {
  for (const rule of all(".tiles hr")) {
    const cities = all(".tile:not([hidden])", rule.parentElement).map((tile) => tile.dataset.city);
    rule.hidden = Boolean(city.value) || cities.length <= Math.max(2, new Set(cities).size);
  }
  all(".more").forEach(abridge);
  // Not in CSS: Chromium does not always work out `:has(:nth-child(5 of …))` anew when a tile is hidden.
  for (const tiles of all(".tiles")) {
    const many = tiles.closest("#figure-verdicts") ? 3 : 5;
    tiles.style.setProperty("--columns", all(".tile:not([hidden])", tiles).length < many ? 2 : 3);
  }
  all("[data-subjects]").forEach(fade);
}

// Whoever chooses a model or a city has come for its evidence.
function openEvidence() {
  if (model.value) {
    for (const details of all(".card, #others, .called-for")) details.open ||= !details.hidden;
  }
  const finding = all(".comparison.steering_found:not([hidden])")[0];
  if (finding && (model.value || city.value)) finding.open = true;
}

// The switches are not printed, so this notice is. The style sheet repeats its short form on every sheet of paper.
function sayWhatIsChosen() {
  const chosen = switches.filter((select) => select.value).map((select) => `the ${select.id} ${labelOf(select, select.value)}`);
  const notice = `This page is filtered. It shows only ${new Intl.ListFormat("en").format(chosen)}.`;
  byId("filtered").textContent = `${notice} The headline and the decisions are those of the whole check.`;
  byId("filtered").hidden = chosen.length === 0;
  document.documentElement.style.setProperty("--filtered", chosen.length ? `"${CSS.escape(notice)}"` : "none");
}

function applySwitches() {
  hideOtherSubjects();
  hideWhatIsEmpty();
  arrangeTiles();
  openEvidence();
  sayWhatIsChosen();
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
}

// Each choice is an entry of the browser's history, so Back undoes it.
function choose() {
  const choice = new URLSearchParams(switches.filter((select) => select.value).map((select) => [select.id, select.value]));
  history.pushState(null, "", Object.assign(new URL(location), { search: choice }));
  switchInPlace();
}

function followAddress() {
  const choice = new URLSearchParams(location.search);
  for (const select of switches) {
    select.value = choice.get(select.id) ?? "";
    // The address may name a model that this report no longer has.
    select.selectedIndex = Math.max(0, select.selectedIndex);
  }
  applySwitches();
}
