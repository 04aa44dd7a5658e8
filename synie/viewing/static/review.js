
// The page of `synie view`. The address holds all of its state, and `show` draws the page from the address alone.
const PAGE = 25, MOST_CONFUSED = 40, ANY_ERROR = "any error";
const ERRORS = [ANY_ERROR, "missed", "spurious", "mislabelled", "wrong arc", "not checked"];
const FILTERS = ["error", "label", "text", "id", "cell"];
const folded = (text) => text.normalize("NFC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ");
const isChecked = (mark) => mark.error !== "not checked", isWrong = (mark) => mark.error && isChecked(mark);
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
const hasGold = compared.size > 0 || !everyMark.every(isChecked);
const differing = new Set(everyMark.filter(isWrong).map((mark) => mark.layer));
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
  const fits = !error || mark.error === error || (error === ANY_ERROR && isWrong(mark));
  return fits ? [mark.label, ...(mark.gold === null ? [] : [mark.gold])] : [];
}

function isMatch(mark, { error, label, cell }) {
  const labels = labelsUnder(error, mark);
  return (label ? labels.includes(label) : labels.length > 0) && (!cell || (isChecked(mark) && cellOf(mark) === cell));
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const state = Object.fromEntries([...FILTERS, "table"].map((key) => [key, address.get(key) ?? ""]));
  const shown = address.has("show") ? address.getAll("show") : usualLayers;
  return { ...state, page: Math.max(1, parseInt(address.get("page")) || 1), layers: new Set(shown) };
}

function go(changes, replaces = false) {
  changeAddress({ page: "", ...changes }, replaces);
  show();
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

// The runs of words that hold the searched text. Places count all but spaces, on which a text and its words agree.
function hitsIn(side, text) {
  const dense = (string) => string.replaceAll(" ", ""), words = side.words.map(folded), hits = new Map();
  const owners = words.flatMap((word, index) => Array(dense(word).length).fill(index)), letters = dense(words.join(""));
  for (const spelling of [words.join(" "), folded(side.text)].filter((spelling) => dense(spelling) === letters)) {
    let place = 0;
    for (const before of spelling.split(text).slice(0, -1)) {
      const first = owners[(place += dense(before).length)];
      hits.set(first, owners[(place += dense(text).length) - 1] + 1);
    }
  }
  return [...hits];
}

// A document shows only the sentences that the filters found. A button stands for each run of the others.
function drawSide(parent, side, room, view) {
  const content = contentOf(side, view), hits = view.text.trim() ? hitsIn(side, view.text) : [];
  const wanted = view.isWanted ? marksOf({ ...side, pair: null }).filter(view.isWanted) : [];
  const places = hits.length ? hits : wanted.map((mark) => (mark.layer in LAYER_NAMES ? [mark.end, mark.end + 1] : [mark.start, mark.end]));
  const draw = (holder, [start, end]) => drawSentence(holder, within(content, start, end), room, { ...view, hits });
  let skipped = null;
  for (const bounds of sentenceBounds(side)) {
    if (!places.some(([start, end]) => start < end) || places.some(([start, end]) => start < bounds[1] && bounds[0] < end)) {
      skipped = null;
      draw(parent, bounds);
      continue;
    }
    if (!skipped) {
      const holder = add(parent, "div", "", { tabIndex: -1 }), run = [];
      const onclick = () => {
        holder.replaceChildren();
        for (const other of run) draw(holder, other);
        holder.focus({ preventScroll: true });
      };
      skipped = { run, button: add(holder, "button", "", { className: "link", onclick }) };
    }
    skipped.button.textContent = `Show ${plural(skipped.run.push(bounds), "other sentence")}`;
  }
}

function drawRecord(parent, drawing, room, view) {
  const section = add(parent, "section");
  add(section, "h2", drawing.title);
  for (const side of [drawing, drawing.pair].filter(Boolean)) drawSide(section, side, room, view);
  if (drawing.label && view.layers.has("label")) {
    const className = isCopied("label") ? "copied" : drawing.label.error?.replace(" ", "-") ?? "";
    add(section, "p", `label: ${caption(drawing.label)}`, { className });
  }
}

// Goes to the hit after the current one, or with a `step` of -1 to the one before it. The pages turn as needed.
function goToHit(step) {
  const drawn = () => [...document.querySelectorAll(".hit:not(.later)")], turn = byId(step > 0 ? "next" : "previous");
  const current = document.querySelector(".hit.current");
  let next = current ? drawn().indexOf(current) + step : 0;
  if (current && !drawn()[next] && !turn.disabled) {
    turn.click();
    next = step > 0 ? 0 : -1;
  }
  const hits = drawn(), hit = hits.at(next % hits.length);
  document.querySelector(".hit.current")?.classList.remove("current");
  hit?.classList.add("current");
  hit?.scrollIntoView({ block: "nearest" });
  byId("hit").textContent = hit ? `${hits.indexOf(hit) + 1} of ${plural(hits.length, "hit")}${byId("count-below").parentElement.hidden ? "" : " on this page"}` : "";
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
    drawConfusion(add(byId("tables"), "div"), layer, marks.filter((mark) => mark.layer === layer && isChecked(mark)), state.cell);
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
  for (const { drawing } of shown) drawRecord(byId("records"), drawing, room, { layers: state.layers, isCopied, isWanted: picksMarks ? isWanted : null, text });
  const cell = state.cell && matches.length ? ` (${cellName(state.cell)})` : "";
  byId("marks").textContent = picksMarks && found.length ? `, with ${plural(matches.length, "match")}${cell}` : "";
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
  byId("hit").textContent = "";
  byId("hits").hidden = !document.querySelector(".hit");
}

for (const layer of layers) {
  const origin = isCopied(layer) ? " (copied from the gold file)" : hasGold && !compared.has(layer) ? " (not checked: the gold file has none)" : "";
  const label = add(byId("layers"), "label");
  add(label, "input", "", { type: "checkbox", value: layer });
  label.append(` ${LAYER_NAMES[layer] ?? layer}${origin}`);
}
byId("layers").hidden = !layers.length;
byId("key").hidden = byId("error").parentElement.hidden = !hasGold;
byId("confusion").hidden = !compared.size;

// All the keys typed into one search are one step for the Back button.
let typingIn = null;
document.addEventListener("input", ({ target }) => {
  const shown = [...byId("layers").elements].filter((box) => box.checked).map((box) => box.value);
  const change = target.type === "checkbox" ? { show: shown.length ? shown : [""] } : { [target.id]: target.value };
  go(target.tagName === "SELECT" ? { ...change, cell: "" } : change, target === typingIn);
  typingIn = target.type === "search" ? target : null;
  if (target.id === "text") goToHit(1);
});
byId("text").addEventListener("keydown", (event) => event.key === "Enter" && goToHit(event.shiftKey ? -1 : 1));
byId("hit-before").onclick = () => goToHit(-1);
byId("hit-after").onclick = () => goToHit(1);
document.addEventListener("focusout", () => (typingIn = null));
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
goToHit(1);
