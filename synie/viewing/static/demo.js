
// The page of `synie serve`. `data` describes the model, and `answer` is the server's latest.
const input = byId("input"), predicted = data.layers ?? [], marked = {};
let answer = null, latestRequest = 0;

function say(problem) {
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
}

// Only what starts as a JSON object does is taken for one, so "{name} sold it" is text.
const isJson = (text) => /^\s*\{\s*"/.test(text);

function addSpanChoice(end, { characters: [start, stop], types }) {
  const line = add(byId("spans"), "p");
  const button = add(line, "button", `Use as the ${end}`, { type: "button", id: `mark-${end}` });
  const shown = add(line, "output", "", { id: end }), type = add(line, "select", "", { hidden: !types.length, ariaLabel: `The ${end}'s type` });
  for (const name of types) type.add(new Option(name));
  marked[end] = { shown, type, start, text: input.value.slice(start, stop) };
  button.addEventListener("click", () => {
    const text = input.value.slice(input.selectionStart, input.selectionEnd);
    say(text.trim() ? "" : `Select the ${end}'s words in the box first.`);
    if (text.trim()) Object.assign(marked[end], { start: input.selectionStart, text });
    followSpans();
  });
}

// After an edit, a span moves with its words, or is dropped if they are gone.
function followSpans() {
  for (const span of Object.values(marked)) {
    if (!input.value.startsWith(span.text, span.start)) span.start = input.value.indexOf(span.text);
    if (span.start < 0) Object.assign(span, { start: 0, text: "" });
    span.shown.textContent = span.text || "nothing selected yet";
  }
}

function request() {
  const text = input.value, query = new URLSearchParams();
  if (!text.trim()) throw new RangeError("The box is empty. Type or paste some text first.");
  if (isJson(text)) return ["draw", text];
  if (data.warning) throw new RangeError(data.warning);
  if (data.pair && !byId("pair").value.trim()) throw new RangeError("This model compares two texts. Type the second one too.");
  for (const [end, span] of Object.entries(marked)) {
    if (!span.text) throw new RangeError(`Select the ${end}'s words in the box, and press "Use as the ${end}".`);
    // The server counts code points, where JavaScript counts an emoji as two.
    const start = [...text.slice(0, span.start)].length;
    query.set(end, [start, start + [...span.text].length, span.type.value || []].flat().join(":"));
  }
  return [`draw?${query}`, JSON.stringify({ text, pair: data.pair ? { text: byId("pair").value } : undefined })];
}

async function fetchAnswer() {
  const [address, body] = request();
  const response = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => {
    throw new RangeError("The server did not answer. Check that synie serve is still running, and try again.");
  });
  const content = await response.json().catch(() => ({}));
  if (!response.ok) throw new RangeError(content.detail ?? `The server failed with status ${response.status}. Its log says why.`);
  return content;
}

function drawReading(parent, frames) {
  const cards = add(parent, "div", "", { className: "frames" });
  for (const frame of frames) {
    const card = add(cards, "dl", "", { className: "pairs" });
    for (const { question, text, role, description, unsure } of frame.lines) {
      add(card, "dt", question);
      const value = add(card, "dd");
      add(value, question === "did what" ? "b" : "span", text);
      value.append(" ");
      add(value, "small", description ? `${description} (${role})` : role);
      if (unsure) add(value, "small", "The model is unsure of this.", { className: "unsure" });
    }
  }
}

function drawSentences() {
  if (!answer) return;
  const layers = new Set([...predicted, "graph"]), parent = byId("records"), room = parent.clientWidth;
  layers[byId("tree").checked ? "add" : "delete"]("heads");
  const view = { layers, meanings: data.roles };
  parent.replaceChildren();
  if (answer.label && layers.has("label")) {
    const { label, score } = answer.record;
    add(parent, "p", `Label: ${Number.isFinite(label) ? +label.toFixed(3) : label}${score === undefined ? "" : `, with probability ${score.toFixed(2)}`}`, { className: "verdict" });
  }
  for (const { subject, object, label, score } of layers.has("relations") ? answer.record.relations ?? [] : []) {
    add(parent, "p", `${subject.text} → ${object.text}: ${label}, with probability ${score.toFixed(2)}`, { className: "verdict" });
  }
  const findable = predicted.filter((layer) => Array.isArray(answer.record[layer]) && answer.record[layer].every((item) => typeof item === "object"));
  for (const side of [answer, answer.pair].filter(Boolean)) {
    for (const sentence of sentencesOf(side, view)) {
      const section = add(parent, "section"), holds = (word) => sentence.start <= word && word < sentence.end;
      const frames = layers.has("frames") ? (side.frames ?? []).filter((frame) => holds(frame.predicate)) : [];
      if (frames.length) drawReading(section, frames);
      drawSentence(section, sentence, room, view);
      const lacking = findable.filter((layer) => !side.rows.some((row) => row.layer === layer && row.spans.some((span) => holds(span.start))));
      if (lacking.length) add(section, "p", lacking.map((layer) => `${layer[0].toUpperCase()}${layer.slice(1)}: none found.`).join(" "), { className: "note" });
    }
  }
}

function drawTable(holder, { name, rows: [columns, ...rows] }) {
  holder.querySelector("summary").textContent = `The table of ${name}`;
  const table = holder.querySelector("table");
  table.replaceChildren();
  const header = add(table, "tr");
  for (const column of columns) add(header, "th", column);
  for (const cells of rows) {
    const row = add(table, "tr");
    cells.forEach((cell, index) => {
      const text = String(columns[index] === "score" ? cell?.toFixed(2) ?? "" : cell ?? "");
      add(row, "td", shortened(text, 40), { title: text });
    });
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
  byId("json").querySelector("pre").textContent = recordText();
}

// One field on each line, and one item on each line of a list of objects.
function recordText() {
  const written = (value) =>
    Array.isArray(value) && value.some((item) => item?.constructor === Object)
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  return `{\n${Object.entries(answer.record).map(([key, value]) => `  ${JSON.stringify(key)}: ${written(value)}`).join(",\n")}\n}\n`;
}

async function copy(button, text) {
  const note = button.parentElement.querySelector("[role=status]");
  try {
    await navigator.clipboard.writeText(text);
    note.textContent = "Copied.";
  } catch {
    note.textContent = "The browser does not let this page copy. Download it, or select the text below.";
  }
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

byId("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  const number = ++latestRequest, setBusy = (isBusy) => {
    byId("status").textContent = isBusy ? "Working…" : "";
    byId("answer").ariaBusy = byId("predict").disabled = isBusy;
  };
  setBusy(true);
  const [found, problem] = await fetchAnswer().then((content) => [content, ""], (error) => [null, error.message]);
  if (number !== latestRequest) return;
  answer = found;
  setBusy(false);
  say(problem);
  showAnswer();
});
for (const box of [input, byId("pair")]) {
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      byId("ask").requestSubmit();
    }
  });
}
input.addEventListener("input", followSpans);
byId("tree").addEventListener("change", drawSentences);
byId("copy-table").onclick = ({ target }) => copy(target, answer.table.tsv);
byId("copy-json").onclick = ({ target }) => copy(target, recordText());
// The byte-order mark tells Excel that the file is in UTF-8.
byId("save-table").onclick = () => save(`${answer.table.name}.csv`, `\ufeff${answer.table.csv}`);
byId("save-json").onclick = () => save("record.json", recordText());
onNewWidth(drawSentences);

if (data.tasks) {
  byId("model").append("This page tries out the model ", add(byId("model"), "b", data.model), `, which does ${new Intl.ListFormat("en-GB").format(data.tasks)}.`);
  if (predicted.includes("frames")) byId("model").prepend("Paste some text, and see who did what to whom. ");
}
Object.assign(byId("warning"), { textContent: data.warning ?? "", hidden: !data.warning });
input.value = data.warning ? JSON.stringify(data.example) : data.example ?? "";
byId("pair").value = data.pair ?? "";
byId("pair").parentElement.hidden = !data.pair;
byId("spans").hidden = !data.spans;
for (const [end, choice] of Object.entries(data.spans ?? {})) addSpanChoice(end, choice);
followSpans();
byId("tree").checked = predicted[0] === "heads";
for (const [role, meaning] of Object.entries(data.roles ?? {})) {
  add(byId("roles").querySelector("dl"), "dt", role);
  add(byId("roles").querySelector("dl"), "dd", meaning);
}
byId("roles").hidden = !predicted.includes("frames");
byId("describe").hidden = !data.could_describe;
byId("api").open = location.hash === "#api";
byId("curl").textContent = `curl -d '${JSON.stringify(data.request ?? {})}' ${new URL("predict", location.href)}`;
