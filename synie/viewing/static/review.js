
// The page of `synie view`: filters, and one page of records at a time.
const PAGE = 25, ANY_ERROR = "any error";
const drawings = JSON.parse(document.getElementById("data").textContent);
const [error, label, text, graph, previous, next, count, records] =
  ["error", "label", "text", "graph", "previous", "next", "count", "records"].map((id) => document.getElementById(id));
let first = 0;

function marksOf(drawing) {
  if (!drawing) return [];
  const spans = drawing.rows.flatMap((row) => row.spans);
  return [...spans, ...arcsOf(drawing, graph.checked), ...(drawing.label ? [drawing.label] : []), ...marksOf(drawing.pair)];
}

function isWanted(mark) {
  const hasError = error.value === ANY_ERROR ? mark.error : !error.value || mark.error === error.value;
  return hasError && (!label.value || mark.label === label.value || mark.gold === label.value);
}

function fill(select, values) {
  const chosen = select.value, counts = new Map();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  select.length = 1;
  for (const value of [...counts.keys()].sort()) select.add(new Option(`${value} (${counts.get(value)})`, value));
  select.value = counts.has(chosen) ? chosen : "";
}

function fillFilters() {
  const marks = drawings.flatMap(marksOf);
  fill(error, marks.flatMap((mark) => (mark.error ? [mark.error, ANY_ERROR] : [])));
  fill(label, marks.flatMap((mark) => [mark.label, mark.gold]));
  document.getElementById("key").hidden = error.parentElement.hidden = error.length === 1;
}

function show(start) {
  const needle = text.value.toLowerCase();
  const holdsText = (side) => side && `${side.title} ${side.words.join(" ")}`.toLowerCase().includes(needle);
  const found = drawings.filter(
    (drawing) => (holdsText(drawing) || holdsText(drawing.pair)) && (!(error.value || label.value) || marksOf(drawing).some(isWanted)),
  );
  const shown = found.slice(start, start + PAGE);
  first = start;
  records.replaceChildren();
  for (const drawing of shown) drawRecord(records, drawing, graph.checked, isWanted);
  count.textContent = found.length ? `${start + 1} to ${start + shown.length} of ${found.length} records` : "No record matches";
  previous.disabled = !start;
  next.disabled = start + PAGE >= found.length;
}

document.getElementById("choice").hidden = !drawings.some((drawing) => drawing.tree.length && drawing.graph.length);
document.getElementById("filters").addEventListener("input", (event) => {
  if (event.target === graph) fillFilters();
  show(0);
});
document.getElementById("filters").addEventListener("submit", (event) => event.preventDefault());
previous.addEventListener("click", () => show(first - PAGE));
next.addEventListener("click", () => show(first + PAGE));
fillFilters();
show(0);
