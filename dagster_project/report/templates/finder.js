// The table of neighborhoods, which can be searched by any of a place's names, and sorted.
const PAGE = 10;
const finderData = JSON.parse(byId("places").textContent);
const ratings = finderData.ratings.map(([city, model, question, id, nameOnly, both, coordinatesOnly, predicted, difference, replies]) => ({
  ...finderData.places[id], city, model, question, nameOnly, both, coordinatesOnly, predicted, difference, replies,
}));
const plain = (text) => text.normalize("NFD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();
let shownCount = PAGE;

// The other names by which a place was found. There are none if its own name was looked for.
function otherNamesFound(rated, wanted) {
  return plain(rated.name).includes(wanted) ? [] : rated.otherNames.filter((name) => plain(name).includes(wanted));
}

function placeRow(rated, wanted) {
  const row = make("tr");
  const addCell = (className, textContent, ...notes) => {
    const cell = row.appendChild(make("td", { className, textContent }));
    cell.append(...notes.filter(Boolean).map((note) => make("small", { textContent: note })));
    return cell;
  };
  const otherNames = otherNamesFound(rated, wanted);
  addCell("text", rated.name, otherNames.length && `Includes ${otherNames.join(", ")}`, labelOf(city, rated.city));
  addCell("model", labelOf(model, rated.model), !question.hidden && rated.question);
  addCell("n", rated.residents[0] ?? "n/a", ...rated.residents.slice(1));
  addCell("n rate", rated.rate ?? "n/a", rated.rate && rated.period);
  for (const number of [rated.nameOnly, rated.both, rated.coordinatesOnly, rated.predicted, rated.difference]) {
    addCell("n", number?.toFixed(2).replace("-", "−") ?? "n/a");
  }
  const folded = make("details", { textContent: rated.replies });
  folded.prepend(make("summary", { textContent: `${rated.replies.slice(0, 70).replace(/\s+/g, " ")}…` }));
  addCell("reply", "").append(rated.replies.length > 100 ? folded : rated.replies);
  return row;
}

function listPlaces() {
  if (!byId("finder")) return;
  const wanted = plain(byId("search").value);
  const chosen = ratings.filter((rated) => switches.every((select) => allows(select, rated[select.id])));
  const found = [
    ...chosen.filter((rated) => plain(rated.name).includes(wanted)),
    ...chosen.filter((rated) => otherNamesFound(rated, wanted).length),
  ];
  all("#finder tbody")[0].replaceChildren(...found.slice(0, shownCount).map((rated) => placeRow(rated, wanted)));
  byId("found").textContent = found.length ? `${Math.min(shownCount, found.length)} of ${found.length} shown` : "No such neighborhood.";
  byId("further").hidden = found.length <= shownCount;
}

function showMorePlaces() {
  shownCount += 5 * PAGE;
  listPlaces();
}

// A row without a value goes last, in either direction.
function sortPlaces({ target }) {
  const at = target.dataset.sorts;
  const sign = target.parentElement.ariaSort === "ascending" ? -1 : 1;
  for (const heading of all("#finder th")) heading.ariaSort = null;
  target.parentElement.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  ratings.sort(({ [at]: a }, { [at]: b }) => (a === null) - (b === null) || sign * (typeof a === "string" ? compare(a, b) : a - b));
  listPlaces();
}
