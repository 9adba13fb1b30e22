// What the figures say under the pointer, and the fading of the models that are not chosen.
const tooltip = byId("tooltip");
const { strings, layers } = JSON.parse(byId("hover").textContent);
const SVG = "http://www.w3.org/2000/svg";
const viewBoxOf = (tile) => `0 0 ${tile.dataset.width} ${tile.dataset.height}`;
const outlineOf = ([x, y, path], radius) => strings[path] || `M${x - radius} ${y}a${radius} ${radius} 0 1 0 0 -0.01Z`;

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
