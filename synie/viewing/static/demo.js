
// The page of `synie serve` for a model that gives no events. `data` describes the model, and `answer` is the server's latest.
const marked = {};
let answer = null, asked = null, textBefore = input.value;

// The server takes in every word that a span touches, so a span shows whole words. Scripts with no case have no spaces either.
function wholeWords({ start, stop }) {
  const isLetter = (place) => /[\p{LC}\p{N}\p{M}]/u.test(input.value[place] ?? "");
  while (start < stop && isLetter(start) && isLetter(start - 1)) start--;
  while (start < stop && isLetter(stop - 1) && isLetter(stop)) stop++;
  return [start, stop];
}

function addSpanChoice(end, { characters, types, type }) {
  const line = add(byId("spans"), "p");
  const button = add(line, "button", `Use as the ${end}`, { type: "button", id: `mark-${end}` });
  const shown = add(line, "output", "", { id: end });
  const menu = add(line, "select", "", { id: `${end}-type`, hidden: types.length < 2, ariaLabel: `The ${end}'s type` });
  for (const name of types.length > 1 ? ["", ...types] : types) menu.add(new Option(name || "choose its type", name));
  const [start, stop] = input.value === data.example ? characters : [0, 0];
  if (stop && type) menu.value = type;
  marked[end] = { shown, menu, start, stop };
  button.addEventListener("click", () => {
    const { selectionStart: start, selectionEnd: stop } = input, text = input.value.slice(start, stop);
    say(text.trim() ? "" : `Select the ${end}'s words in the box first.`);
    if (!text.trim()) return;
    if (text.trim() !== shown.textContent.trim()) menu.selectedIndex = 0;
    Object.assign(marked[end], { start, stop });
    showInput();
  });
}

// A span moves with an edit before it, and is dropped by one inside it. The caret tells where an edit ended.
function followEdit() {
  const [old, text] = [textBefore, (textBefore = input.value)];
  let head = 0, tail = 0;
  while (tail < Math.min(old.length, text.length - input.selectionEnd) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (head < Math.min(old.length, text.length) - tail && old[head] === text[head]) head++;
  for (const span of Object.values(marked)) {
    const shift = text.length - old.length;
    if (old.length - tail <= span.start) Object.assign(span, { start: span.start + shift, stop: span.stop + shift });
    else if (head < span.stop) Object.assign(span, { start: 0, stop: 0 });
  }
}

const question = () => JSON.stringify([input.value, byId("pair").value, Object.values(marked).map((span) => [wholeWords(span), span.menu.value])]);

function showInput() {
  for (const span of Object.values(marked)) span.shown.textContent = input.value.slice(...wholeWords(span)) || "nothing selected yet";
  markStale(Boolean(answer) && asked !== question());
}

function request() {
  const text = input.value, query = new URLSearchParams();
  if (!text.trim()) throw new Error("The box is empty. Type or paste some text first.");
  if (isJson(text)) return ["draw", text];
  if (data.warning) throw new Error(data.warning);
  if (data.pair && !byId("pair").value.trim()) throw new Error("This model compares two texts. Type the second one too.");
  for (const [end, span] of Object.entries(marked)) {
    if (span.start === span.stop) throw new Error(`Select the ${end}'s words in the box, and press "Use as the ${end}".`);
    if (span.menu.length && !span.menu.value) throw new Error(`Choose the ${end}'s type. This model goes by it.`);
    // The server counts code points, where JavaScript counts an emoji as two.
    const places = wholeWords(span).map((place) => [...text.slice(0, place)].length);
    query.set(end, [places, span.menu.value || []].flat().join(":"));
  }
  return [`draw?${query}`, JSON.stringify({ text, pair: data.pair ? { text: byId("pair").value } : undefined })];
}

function drawSentences() {
  if (!answer) return;
  const layers = new Set([...data.layers, "graph"]), parent = byId("records"), room = parent.clientWidth;
  layers[byId("tree").checked ? "add" : "delete"]("heads");
  const view = { layers, key: data.key }, record = JSON.parse(answer.json);
  parent.replaceChildren();
  if (answer.label && layers.has("label")) {
    const { label, score } = record, shown = Number.isFinite(label) && !Number.isInteger(label) ? +label.toFixed(3) : answer.label.label;
    add(parent, "p", `Label: ${shown}${score === undefined ? "" : `, with probability ${score.toFixed(2)}`}`, { className: "verdict" });
  }
  for (const { subject, object, label, score } of layers.has("relations") ? record.relations ?? [] : []) {
    add(parent, "p", `${subject.text} → ${object.text}: ${label}, with probability ${score.toFixed(2)}`, { className: "verdict" });
  }
  const findable = data.layers.filter((layer) => Array.isArray(record[layer]) && record[layer].every((item) => typeof item === "object"));
  for (const side of [answer, answer.pair].filter(Boolean)) {
    const content = contentOf(side, view);
    for (const [start, end] of sentenceBounds(side)) {
      const section = add(parent, "section"), holds = (span) => start <= span.start && span.start < end;
      drawSentence(section, within(content, start, end), room, view);
      const lacking = findable.filter((layer) => !side.rows.some((row) => row.layer === layer && row.spans.some(holds)));
      if (lacking.length) add(section, "p", lacking.map((layer) => `${layer[0].toUpperCase()}${layer.slice(1)}: none found.`).join(" "), { className: "note" });
    }
  }
  drawKey(byId("key").lastChild, data.key, marksOf(answer).filter((mark) => layers.has(mark.layer)));
  byId("key").hidden = !byId("key").lastChild.hasChildNodes();
}

function drawTable(holder, { name, rows: [columns, ...rows] }) {
  holder.querySelector("summary").textContent = `The table of ${name}`;
  const table = holder.querySelector("table");
  table.replaceChildren();
  const header = add(table, "tr");
  for (const column of columns) add(header, "th", column);
  for (const cells of rows) {
    const row = add(table, "tr");
    for (const text of cells) add(row, "td", shortened(text, 40), { title: text });
  }
}

function showAnswer() {
  byId("answer").hidden = !answer;
  byId("records").replaceChildren();
  for (const note of byId("answer").querySelectorAll("[role=status]")) note.textContent = "";
  if (!answer) return;
  byId("tree-choice").hidden = !answer.tree.length;
  drawSentences();
  byId("table").hidden = !(answer.table?.rows.length > 1);
  if (answer.table) drawTable(byId("table"), answer.table);
  byId("json").querySelector("pre").textContent = answer.json;
}

byId("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  const sent = question(), found = await ask(request);
  if (found === undefined) return;
  [answer, asked] = [found, sent];
  showAnswer();
  showInput();
});
input.addEventListener("input", followEdit);
byId("ask").addEventListener("input", showInput);
byId("tree").addEventListener("change", drawSentences);
byId("copy-table").onclick = ({ target }) => copy(target.parentElement.lastChild, answer.table.tsv);
byId("copy-json").onclick = ({ target }) => copy(target.parentElement.lastChild, answer.json);
byId("save-table").onclick = () => saveCsv(answer.table.name, answer.table.csv);
byId("save-json").onclick = () => save("record.json", answer.json);
onNewWidth(drawSentences);

byId("tasks").textContent = new Intl.ListFormat("en-GB").format(data.tasks);
for (const [end, choice] of Object.entries(data.spans ?? {})) addSpanChoice(end, choice);
showInput();
byId("tree").checked = data.layers[0] === "heads";
