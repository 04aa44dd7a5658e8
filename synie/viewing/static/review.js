
// The page of `synie view`. The address holds all of its state, and `show` draws the page from the address alone.
const PAGE = 25, MOST_CONFUSED = 40, ANY_ERROR = "any error";
const ERRORS = [ANY_ERROR, "missed", "spurious", "mislabelled", "wrong arc"];
const FILTERS = ["error", "label", "text", "id", "cell"];
const folded = (text) => text.normalize("NFC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ");
const records = data.map((drawing) => ({
  drawing,
  marks: marksOf(drawing),
  text: folded([drawing, drawing.pair].flatMap((side) => (side ? [side.text, side.words.join(" ")] : [])).join("\0")),
  id: folded(drawing.id),
}));

// A model wrote the layers that have scores, and perhaps those that differ from the gold file. The rest were copied.
const everyMark = records.flatMap((record) => record.marks);
const layers = [...new Set(everyMark.map((mark) => mark.layer))].sort((a, b) => (a in LAYER_NAMES) - (b in LAYER_NAMES));
const scored = new Set(data.flatMap((drawing) => drawing.scored));
const compared = new Set(data.flatMap((drawing) => drawing.compared));
const differing = new Set(everyMark.filter((mark) => mark.error).map((mark) => mark.layer));
const usualLayers = [scored, differing, new Set(layers)].map((chosen) => layers.filter((layer) => chosen.has(layer))).find((names) => names.length) ?? [];
const isCopied = (layer) => compared.has(layer) && !differing.has(layer) && !usualLayers.includes(layer);

// A mark's label in the gold file and in the prediction. It has null on the side that lacks it.
const goldLabel = (mark) => (mark.error === "spurious" || mark.error === "wrong arc" ? null : mark.gold ?? mark.label);
const predictedLabel = (mark) => (mark.error === "missed" ? null : mark.label);
const cellOf = (mark) => JSON.stringify([mark.layer, goldLabel(mark), predictedLabel(mark)]);

// The labels by which a mark is found under a kind of error. As in the scores, a wrong label is one miss and one excess.
function labelsUnder(error, mark) {
  if (mark.error === "mislabelled" && error === "missed") return [mark.gold];
  if (mark.error === "mislabelled" && error === "spurious") return [mark.label];
  const fits = !error || mark.error === error || (error === ANY_ERROR && mark.error);
  return fits ? [mark.label, ...(mark.gold === null ? [] : [mark.gold])] : [];
}

function isMatch(mark, { error, label, cell }) {
  const labels = labelsUnder(error, mark);
  return (label ? labels.includes(label) : labels.length > 0) && (!cell || cellOf(mark) === cell);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const state = Object.fromEntries([...FILTERS, "table"].map((key) => [key, address.get(key) ?? ""]));
  const shown = address.has("show") ? address.getAll("show") : usualLayers;
  return { ...state, page: Math.max(1, parseInt(address.get("page")) || 1), layers: new Set(shown) };
}

function go(changes, replaces = false) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries({ page: "", ...changes })) {
    address.delete(key);
    for (const item of Array.isArray(value) ? value : value ? [value] : []) address.append(key, item);
  }
  history[replaces ? "replaceState" : "pushState"](null, "", `#${address}`);
  show();
}

function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function fillMenu(menu, nothing, counts, chosen) {
  menu.replaceChildren(new Option(nothing, ""));
  if (chosen && !counts.some(([value]) => value === chosen)) counts.push([chosen, 0]);
  for (const [value, count] of counts) {
    if (value && (count || value === chosen)) menu.add(new Option(`${value} (${count.toLocaleString("en")})`, value));
  }
  menu.value = chosen;
}

function drawConfusion(parent, layer, marks, chosen) {
  const cells = counted(marks.map(cellOf));
  const wrong = counted(marks.filter((mark) => mark.error).flatMap((mark) => [goldLabel(mark), predictedLabel(mark)]));
  wrong.delete(null);
  const labels = [...wrong.keys()].sort((a, b) => wrong.get(b) - wrong.get(a)).slice(0, MOST_CONFUSED);
  const remark = !labels.length ? ": no errors" : wrong.size > MOST_CONFUSED ? `: the ${MOST_CONFUSED} labels with the most errors` : "";
  add(parent, "p", (LAYER_NAMES[layer] ?? layer) + remark);
  if (!labels.length) return;
  const table = add(add(parent, "div", "", { className: "scrolls" }), "table", "", { className: "confusion" });
  const header = add(table, "tr");
  add(header, "td");
  for (const label of [null, ...labels]) add(add(header, "th", "", { scope: "col" }), "span", label ?? "nothing");
  for (const gold of [null, ...labels]) {
    const row = add(table, "tr");
    add(row, "th", gold ?? "nothing", { scope: "row" });
    for (const predicted of [null, ...labels]) {
      const cell = JSON.stringify([layer, gold, predicted]), holder = add(row, "td", "", { className: gold === predicted ? "right" : "" });
      if (!cells.has(cell)) continue;
      const onclick = () => go({ cell: cell === chosen ? "" : cell, error: "", label: "" });
      add(holder, "button", cells.get(cell), { onclick, title: cellName(cell), ariaPressed: cell === chosen });
    }
  }
}

function cellName(cell) {
  const [, gold, predicted] = JSON.parse(cell);
  return `gold ${gold ?? "nothing"}, predicted ${predicted ?? "nothing"}`;
}

function drawRecord(parent, drawing, room, view) {
  const section = add(parent, "section");
  add(section, "h2", drawing.title);
  const sentences = [drawing, drawing.pair].flatMap((side) => (side ? sentencesOf(side, view) : []));
  for (const sentence of sentences) drawSentence(section, sentence, room, view);
  if (drawing.label && view.layers.has("label")) {
    add(section, "p", `label: ${caption(drawing.label)}`, { className: isCopied("label") ? "copied" : drawing.label.error ?? "" });
  }
}

// The menus and the table count the marks that the other filters leave.
function showControls(state, marks) {
  for (const key of ["text", "id"]) if (byId(key).value !== state[key]) byId(key).value = state[key];
  for (const box of byId("layers").elements) box.checked = state.layers.has(box.value);
  const errors = ERRORS.map((error) => [error, marks.filter((mark) => isMatch(mark, { ...state, error })).length]);
  const labels = counted(marks.filter((mark) => isMatch(mark, { cell: state.cell })).flatMap((mark) => labelsUnder(state.error, mark)));
  fillMenu(byId("error"), "any or none", errors, state.error);
  fillMenu(byId("label"), "any", [...labels].sort(([a], [b]) => a.localeCompare(b)), state.label);
  byId("clear").disabled = !FILTERS.some((key) => state[key]);

  const places = [...byId("tables").querySelectorAll(".scrolls")].map((table) => [table.scrollLeft, table.scrollTop]);
  byId("confusion").open = Boolean(state.table);
  byId("tables").replaceChildren();
  for (const layer of layers.filter((layer) => state.table && state.layers.has(layer) && compared.has(layer) && !isCopied(layer))) {
    drawConfusion(add(byId("tables"), "div"), layer, marks.filter((mark) => mark.layer === layer), state.cell);
  }
  byId("tables").querySelectorAll(".scrolls").forEach((table, index) => table.scrollTo(...(places[index] ?? [0, 0])));
}

function show() {
  const state = readAddress(), picksMarks = state.error || state.label || state.cell;
  const [text, id] = [folded(state.text), folded(state.id).trim()];
  const searched = records.filter((record) => record.text.includes(text) && record.id.includes(id));
  const isWanted = (mark) => state.layers.has(mark.layer) && isMatch(mark, state);
  const found = picksMarks ? searched.filter((record) => record.marks.some(isWanted)) : searched;
  const marks = searched.flatMap((record) => record.marks).filter((mark) => state.layers.has(mark.layer));
  showControls(state, marks);

  const pages = Math.max(1, Math.ceil(found.length / PAGE)), page = Math.min(state.page, pages), first = (page - 1) * PAGE;
  const shown = found.slice(first, first + PAGE), room = byId("records").clientWidth, matches = marks.filter(isWanted);
  byId("records").replaceChildren();
  for (const { drawing } of shown) drawRecord(byId("records"), drawing, room, { layers: state.layers, isCopied, isWanted: picksMarks ? isWanted : null });
  const cell = state.cell && matches.length ? ` (${cellName(state.cell)})` : "";
  byId("marks").textContent = picksMarks && found.length ? `, with ${matches.length} ${matches.length === 1 ? "match" : "matches"}${cell}` : "";
  for (const place of ["", "-below"]) {
    byId(`count${place}`).textContent = found.length ? `${first + 1} to ${first + shown.length} of ${found.length} records` : "No record matches";
    for (const [name, other] of [["previous", page - 1], ["next", page + 1]]) {
      const onclick = () => {
        go({ page: other > 1 ? other : "" });
        if (place) byId(name).parentElement.scrollIntoView();
      };
      Object.assign(byId(name + place), { onclick, disabled: other < 1 || other > pages });
    }
  }
  byId("count-below").parentElement.hidden = pages === 1;
}

for (const layer of layers) {
  const origin = isCopied(layer) ? " (copied from the gold file)" : compared.size && !compared.has(layer) ? " (not checked: the gold file has none)" : "";
  const label = add(byId("layers"), "label");
  add(label, "input", "", { type: "checkbox", value: layer });
  label.append(` ${LAYER_NAMES[layer] ?? layer}${origin}`);
}
byId("layers").hidden = !layers.length;
byId("key").hidden = byId("error").parentElement.hidden = byId("confusion").hidden = !compared.size;

// All the keys typed into one search are one step for the Back button.
let typingIn = null;
byId("filters").addEventListener("input", ({ target }) => {
  const shown = [...byId("layers").elements].filter((box) => box.checked).map((box) => box.value);
  const change = target.type === "checkbox" ? { show: shown.length ? shown : [""] } : { [target.id]: target.value };
  go(target.tagName === "SELECT" ? { ...change, cell: "" } : change, target === typingIn);
  typingIn = target.type === "search" ? target : null;
});
byId("filters").addEventListener("focusout", () => (typingIn = null));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => go(Object.fromEntries(FILTERS.map((key) => [key, ""]))));
byId("confusion").firstElementChild.addEventListener("click", (event) => {
  event.preventDefault();
  const { table, page } = readAddress();
  go({ table: table ? "" : "open", page: page > 1 ? page : "" }, true);
});
addEventListener("popstate", () => {
  typingIn = null;
  show();
});
onNewWidth(show);
show();
