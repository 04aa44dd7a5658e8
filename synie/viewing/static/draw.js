// Draws what synie.viewing.drawing describes. The user's text only ever goes into textContent.
"use strict";

const ROOT = -1, GAP = 14, ARC_STEP = 19, LANE = 24;
const SIGNS = { missed: "− ", spurious: "+ ", "wrong arc": "✗ " };
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function add(parent, name, text) {
  const element = parent.appendChild(document.createElement(name));
  element.textContent = text ?? "";
  return element;
}

function addShape(parent, name, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text ?? "";
  return element;
}

function caption(mark) {
  return mark.error === "mislabelled" ? `${mark.label} ≠ ${mark.gold}` : (SIGNS[mark.error] ?? "") + mark.label;
}

function arcsOf(drawing, prefersGraph) {
  return (prefersGraph && drawing.graph.length) || !drawing.tree.length ? drawing.graph : drawing.tree;
}

// Each word's column, wide enough for the word and for the labels that must fit over and under it.
function layOutColumns(drawing, arcs, left) {
  const widths = drawing.words.map((word) => textWidth(word, 15) + GAP);
  const widen = (start, end, needed) => {
    const lacking = needed - widths.slice(start, end).reduce((sum, width) => sum + width, 0);
    for (let word = start; lacking > 0 && word < end; word++) widths[word] += lacking / (end - start);
  };
  for (const arc of arcs) widen(arc.end, arc.end + 1, textWidth(caption(arc), 12) + GAP);
  for (const row of drawing.rows) {
    for (const span of row.spans) widen(span.start, span.end, textWidth(caption(span), 12) + GAP);
  }
  const edges = [left];
  for (const width of widths) edges.push(edges.at(-1) + width);
  return edges;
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

function addMark(svg, kind, mark, isWanted) {
  const classes = [kind, mark.error?.replace(" ", "-"), isWanted(mark) ? "" : "faded"];
  const group = addShape(svg, "g", { class: classes.filter(Boolean).join(" ") });
  addShape(group, "title", {}, mark.gold ? `${mark.label}, should be ${mark.gold}` : `${mark.error ?? ""} ${mark.label}`);
  return group;
}

// Returns the height that the arcs take.
function drawArcs(svg, arcs, middle, isWanted) {
  const bounds = (arc) => [Math.min(arc.start, arc.end), Math.max(arc.start, arc.end)];
  const length = (arc) => (arc.start === ROOT ? Infinity : Math.abs(arc.start - arc.end));
  const sorted = [...arcs].sort((a, b) => length(a) - length(b) || 0);
  const levels = stack(sorted.map((arc) => (arc.start === ROOT ? [arc.end - 0.5, arc.end + 0.5] : bounds(arc))), true);
  const base = arcs.length ? (Math.max(...levels) + 1) * ARC_STEP + 10 : 0;
  sorted.forEach((arc, index) => {
    const group = addMark(svg, "arc", arc, isWanted);
    const top = base - (levels[index] + 1) * ARC_STEP;
    const to = middle(arc.end) + (arc.error === "missed" ? 4 : 0);
    const from = arc.start === ROOT ? to : middle(arc.start) + Math.sign(arc.end - arc.start) * 7;
    addShape(group, "path", { d: `M${from},${arc.start === ROOT ? top : base} V${top} H${to} V${base - 5}` });
    addShape(group, "path", { class: "tip", d: `M${to - 3.5},${base - 6} h7 l-3.5,7 z` });
    // A long arc's middle may be off the screen, so its label stays near its dependent.
    const shift = Math.max(-60, Math.min(60, (from - to) / 2));
    addShape(group, "text", { x: to + shift, y: top + 3 }, caption(arc));
  });
  return base;
}

// Returns the height at which the rows end.
function drawRows(svg, rows, edges, top, isWanted) {
  for (const row of rows) {
    const lanes = stack(row.spans.map((span) => [span.start, span.end]), false);
    addShape(svg, "text", { class: "title", x: edges[0] - 8, y: top + 14 }, row.title);
    row.spans.forEach((span, index) => {
      const group = addMark(svg, "span", span, isWanted);
      const [x, y, width] = [edges[span.start] + 2, top + lanes[index] * LANE, edges[span.end] - edges[span.start] - 4];
      addShape(group, "rect", { x, y, width, height: 20, rx: 4 });
      addShape(group, "text", { x: x + Math.min(width / 2, 300), y: y + 14 }, caption(span));
    });
    top += (Math.max(0, ...lanes) + 1) * LANE + 4;
  }
  return top;
}

function drawSentence(parent, drawing, prefersGraph, isWanted) {
  const arcs = arcsOf(drawing, prefersGraph);
  const left = Math.max(0, ...drawing.rows.map((row) => textWidth(row.title, 12) + GAP));
  const edges = layOutColumns(drawing, arcs, left);
  const middle = (word) => (edges[word] + edges[word + 1]) / 2;
  const frame = add(parent, "div");
  frame.className = "sentence";
  const svg = addShape(frame, "svg", { role: "img", "aria-label": drawing.words.join(" "), width: edges.at(-1) + 2 });
  const base = drawArcs(svg, arcs, middle, isWanted);
  drawing.words.forEach((word, index) => addShape(svg, "text", { class: "word", x: middle(index), y: base + 17 }, word));
  svg.setAttribute("height", drawRows(svg, drawing.rows, edges, base + 28, isWanted));
}

function drawRecord(parent, drawing, prefersGraph = false, isWanted = () => true) {
  const section = add(parent, "section");
  add(section, "h2", drawing.title);
  for (const side of [drawing, drawing.pair]) if (side) drawSentence(section, side, prefersGraph, isWanted);
  if (drawing.label) add(section, "p", `label: ${caption(drawing.label)}`);
}
