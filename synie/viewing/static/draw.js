// Draws what synie.viewing.drawings describes. The user's text only ever goes into textContent.
"use strict";

const ROOT = -1, GAP = 12, ARC_STEP = 19, LANE = 24, LONGEST_TITLE = 11;
const SIGNS = { missed: "− ", spurious: "+ ", "wrong arc": "✗ ", "not checked": "? " };
const LAYER_NAMES = { heads: "tree", graph: "semantic graph" };
const data = JSON.parse(document.getElementById("data").textContent);
const ruler = document.createElement("canvas").getContext("2d"), measured = new Map();
const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// Puts a page's state into its address. A list gives its key several times, and an empty value removes the key.
function changeAddress(changes, replaces) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) {
    address.delete(key);
    for (const item of Array.isArray(value) ? value : value ? [value] : []) address.append(key, item);
  }
  history[replaces ? "replaceState" : "pushState"](null, "", `#${address}`);
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The byte-order mark tells Excel that the file is in UTF-8.
const saveCsv = (name, text) => save(`${name}.csv`, `\ufeff${text}`);

async function copy(note, text) {
  try {
    await navigator.clipboard.writeText(text);
    note.textContent = "Copied.";
  } catch {
    note.textContent = "The browser does not let this page copy. Download it instead.";
  }
}

function textWidth(text, size) {
  const key = `${size} ${text}`;
  if (!measured.has(key)) {
    ruler.font = `${size}px system-ui, sans-serif`;
    measured.set(key, ruler.measureText(text).width);
  }
  return measured.get(key);
}

function add(parent, name, text, properties = {}) {
  const element = parent.appendChild(document.createElement(name));
  element.textContent = text ?? "";
  return Object.assign(element, properties);
}

function addShape(parent, name, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text ?? "";
  return element;
}

// Calls `redraw` when the page gets another width, since lines are broken to fit it.
function onNewWidth(redraw) {
  let width = document.body.clientWidth;
  new ResizeObserver(() => {
    if (width !== (width = document.body.clientWidth)) requestAnimationFrame(redraw);
  }).observe(document.body);
}

function caption(mark) {
  return mark.error === "mislabelled" ? `${mark.label} ≠ ${mark.gold}` : (SIGNS[mark.error] ?? "") + mark.label;
}

// Every mark of a record and of its pair, each of which is told its layer.
function marksOf(drawing) {
  if (!drawing) return [];
  const groups = [
    ...drawing.rows.map((row) => [row.layer, row.spans]),
    ["label", drawing.label ? [drawing.label] : []], ["graph", drawing.graph], ["heads", drawing.tree],
  ];
  const tagged = groups.flatMap(([layer, marks]) => marks.map((mark) => Object.assign(mark, { layer })));
  return [...tagged, ...marksOf(drawing.pair)];
}

// What lies over and under the words from `start` to `end`. A span that goes on beyond them is cut to fit.
// An arc is drawn where it ends, and names its head if that is on another line.
function within(content, start, end) {
  const holds = (word) => start <= word && word < end;
  const rows = content.rows.map((row) => ({
    title: row.title,
    boxes: row.boxes
      .filter((box) => box.start < end && start < box.end)
      .map((box) => ({ ...box, start: Math.max(start, box.start), end: Math.min(end, box.end), isLater: box.isLater || box.start < start })),
  }));
  const arcs = content.arcs.filter((arc) => holds(arc.mark.end)).map(({ mark }) => {
    const isElsewhere = mark.start !== ROOT && !holds(mark.start);
    const text = caption(mark) + (isElsewhere ? ` of ${shortened(content.words[mark.start], LONGEST_TITLE)}` : "");
    return { mark, text, isUpright: isElsewhere || mark.start === ROOT };
  });
  return { words: content.words, start, end, arcs, rows: rows.filter((row) => row.boxes.length) };
}

const boxText = (box) => (box.isLater ? "… " : "") + caption(box.mark);

// Each word's column, wide enough for the word and for the labels that must fit over and under it.
function columnWidths(line) {
  const widths = line.words.slice(line.start, line.end).map((word) => textWidth(word, 15) + GAP);
  const widen = (start, end, text) => {
    const lacking = textWidth(text, 12) + GAP - sum(widths.slice(start - line.start, end - line.start));
    for (let word = start; lacking > 0 && word < end; word++) widths[word - line.start] += lacking / (end - start);
  };
  for (const arc of line.arcs) widen(arc.mark.end, arc.mark.end + 1, arc.text);
  for (const row of line.rows) for (const box of row.boxes) widen(box.start, box.end, boxText(box));
  return widths;
}

// The sentence as lines of as many words as fit. Labels change with the break, so the longest is tried first.
function breakLines(sentence, room) {
  const lines = [];
  for (let start = sentence.start; start < sentence.end; start = lines.at(-1).end) {
    let end = start + 1, used = textWidth(sentence.words[start], 15) + GAP;
    while (end < sentence.end && (used += textWidth(sentence.words[end], 15) + GAP) <= room) end++;
    let line = within(sentence, start, end);
    while (line.end > start + 1 && sum(columnWidths(line)) > room) line = within(line, start, line.end - 1);
    lines.push(line);
  }
  return lines;
}

// The lowest level at which each interval overlaps no other. With `nested`, it also lies above those within it.
function stack(intervals, nested) {
  const placed = [];
  for (const interval of intervals) {
    const taken = placed.filter(([start, end]) => start < interval[1] && interval[0] < end).map((other) => other[2]);
    let level = nested ? Math.max(-1, ...taken) + 1 : 0;
    while (taken.includes(level)) level++;
    placed.push([...interval, level]);
  }
  return placed.map((interval) => interval[2]);
}

function addMark(svg, kind, mark, view) {
  const classes = [
    kind, mark.error?.replace(" ", "-"), mark.layer === "graph" && "semantic",
    mark.layer === "frames" && mark.label === "V" && "predicate",
    view.isCopied?.(mark.layer) && "copied", view.isWanted?.(mark) === false && "faded",
  ];
  const group = addShape(svg, "g", { class: classes.filter(Boolean).join(" ") });
  const meanings = view.key?.[mark.layer]?.labels ?? {}, meaning = Object.hasOwn(meanings, mark.label) ? `: ${meanings[mark.label]}` : "";
  addShape(group, "title", {}, mark.gold ? `${mark.label}, should be ${mark.gold}` : `${mark.error ?? ""} ${mark.label}${meaning}`);
  return group;
}

// Returns the height that the arcs take.
function drawArcs(svg, arcs, middle, view) {
  const bounds = ({ mark, isUpright }) =>
    isUpright ? [mark.end - 0.5, mark.end + 0.5] : [Math.min(mark.start, mark.end), Math.max(mark.start, mark.end)];
  const length = ({ mark, isUpright }) => (isUpright ? Number.MAX_VALUE : Math.abs(mark.start - mark.end));
  const sorted = [...arcs].sort((a, b) => length(a) - length(b));
  const levels = stack(sorted.map(bounds), true);
  const base = arcs.length ? (Math.max(...levels) + 1) * ARC_STEP + 10 : 0;
  sorted.forEach(({ mark, text, isUpright }, index) => {
    const group = addMark(svg, "arc", mark, view);
    const top = base - (levels[index] + 1) * ARC_STEP;
    const to = middle(mark.end) + (mark.error === "missed" ? 4 : 0);
    const from = isUpright ? to : middle(mark.start) + Math.sign(mark.end - mark.start) * 7;
    addShape(group, "path", { d: `M${from},${isUpright ? top : base} V${top} H${to} V${base - 5}` });
    addShape(group, "path", { class: "tip", d: `M${to - 3.5},${base - 6} h7 l-3.5,7 z` });
    // A long arc's label stays near its dependent.
    addShape(group, "text", { x: to + Math.max(-60, Math.min(60, (from - to) / 2)), y: top + 3 }, text);
  });
  return base;
}

// Returns the height at which the rows end.
function drawRows(svg, rows, edge, left, top, view) {
  for (const row of rows) {
    const lanes = stack(row.boxes.map((box) => [box.start, box.end]), false);
    addShape(svg, "text", { class: "title", x: left - 6, y: top + 14 }, row.title);
    row.boxes.forEach((box, index) => {
      const group = addMark(svg, "span", box.mark, view);
      const [x, y, width] = [edge(box.start) + 2, top + lanes[index] * LANE, edge(box.end) - edge(box.start) - 4];
      addShape(group, "rect", { x, y, width, height: 20, rx: 4 });
      addShape(group, "text", { x: x + width / 2, y: y + 14 }, boxText(box));
    });
    top += (Math.max(0, ...lanes) + 1) * LANE + 2;
  }
  return top;
}

function drawLine(parent, line, left, view) {
  const edges = [left], words = line.words.slice(line.start, line.end);
  for (const width of columnWidths(line)) edges.push(edges.at(-1) + width);
  const edge = (word) => edges[word - line.start], middle = (word) => (edge(word) + edge(word + 1)) / 2;
  const svg = addShape(parent, "svg", { role: "img", "aria-label": words.join(" "), width: Math.ceil(edges.at(-1)) });
  const base = drawArcs(svg, line.arcs, middle, view);
  for (const [first, last] of (view.hits ?? []).filter(([first, last]) => first < line.end && line.start < last)) {
    const [x, right] = [edge(Math.max(first, line.start)) + 2, edge(Math.min(last, line.end)) - 2];
    addShape(svg, "rect", { class: first < line.start ? "hit later" : "hit", x, y: base + 1, width: right - x, height: 22, rx: 3 });
  }
  words.forEach((word, index) => addShape(svg, "text", { class: "word", x: middle(line.start + index), y: base + 17 }, word));
  svg.setAttribute("height", drawRows(svg, line.rows, edge, left, base + 26, view) + 8);
}

// What a drawing has of the layers in `view.layers`. If `view.isWanted` picks marks, it has only their rows.
function contentOf(drawing, view) {
  marksOf(drawing);
  const rows = drawing.rows.filter((row) => view.layers.has(row.layer) && (!view.isWanted || row.spans.some(view.isWanted)));
  const boxesOf = (mark) => [[mark.start, mark.end], ...mark.more].map(([start, end], part) => ({ mark, start, end, isLater: part > 0 }));
  return {
    words: drawing.words,
    rows: rows.map((row) => ({ title: shortened(row.title, LONGEST_TITLE), boxes: row.spans.flatMap(boxesOf) })),
    arcs: [...drawing.tree, ...drawing.graph].filter((mark) => view.layers.has(mark.layer)).map((mark) => ({ mark })),
  };
}

const sentenceBounds = (drawing) => drawing.bounds.slice(1).map((end, index) => [drawing.bounds[index], end]);

// What the labels of these marks mean. `key` is what synie.viewing.glossary gives.
function drawKey(parent, key, marks) {
  parent.replaceChildren();
  for (const [layer, { about, labels }] of Object.entries(key)) {
    const used = new Set(marks.filter((mark) => mark.layer === layer).map((mark) => mark.label));
    if (!used.size) continue;
    add(parent, "p", about);
    const list = add(parent, "dl", "", { className: `pairs key-${layer}` });
    for (const [label, meaning] of Object.entries(labels).filter(([label]) => used.has(label))) {
      add(list, "dt", label);
      add(list, "dd", meaning);
    }
  }
}

// `room` is the width in pixels. Asking the page for it here would lay the page out again for every sentence.
function drawSentence(parent, sentence, room, view) {
  const left = Math.max(0, ...sentence.rows.map((row) => textWidth(row.title, 12) + 8));
  const frame = add(parent, "div", "", { className: "sentence" });
  for (const line of breakLines(sentence, room - left - 2)) drawLine(frame, line, left, view);
}
