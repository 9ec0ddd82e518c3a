// Elements, figures and axes. Text from the report only ever becomes a text node.

const COLOURS = { blue: "#2160c4", paleBlue: "#dbe7fb", red: "#d1402a", paleRed: "#fbe0da", green: "#16855a",
  amber: "#e39a12", grey: "#c5ccd8", empty: "#edf0f5" };

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(id, ...children) {
  const element = document.getElementById(id);
  element.replaceChildren();
  return build(element, {}, children);
}

const picture = (width, height, ...children) => svg("svg", { viewBox: `0 0 ${width} ${height}` }, children);
const label = (x, y, text, anchor = "middle", style = "") => svg("text", { x, y, "text-anchor": anchor, class: style }, text);
const box = (x, y, width, height, fill, more = {}, tip = "") =>
  svg("rect", { x, y, width, height, fill, ...more }, tip && svg("title", {}, tip));
const note = (...text) => html("p", { class: "note" }, text);

const range = length => Array.from({ length }, (_, index) => index);
const most = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);
const count = number => number.toLocaleString("en-US");
const several = (number, noun, plural = noun + "s") => `${count(number)} ${number === 1 ? noun : plural}`;
const figure = number => count(Number(number.toPrecision(3)));
const percent = share => `${Math.round(100 * share)}%`;
const shape = axes => axes.slice(0, Math.max(1, axes.findLastIndex(size => size > 1) + 1)).join("×");

function scaled(number, step, [unit, ...larger]) {
  return number >= step && larger.length ? scaled(number / step, step, larger) : `${figure(number)} ${unit}`;
}

const bytes = number => scaled(number, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
const time = seconds => scaled(seconds * 1e6, 1000, ["µs", "ms", "s"]);
const flops = rate => scaled(rate / 1e6, 1000, ["MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"]);

// An axis has `ticks`, of which the first and the last are its ends, their `text`, a `title`, and may be `log`.
function chart(width, height, left, horizontal, vertical, draw) {
  const [right, top, bottom] = [width - 26, 26, height - 44];
  const scale = (axis, from, to) => {
    const warp = axis.log ? Math.log : Number;
    const [low, high] = [warp(axis.ticks[0]), warp(axis.ticks.at(-1))];
    return value => from + (to - from) * Math.min(1, Math.max(0, (warp(value) - low) / (high - low)));
  };
  const [x, y] = [scale(horizontal, left, right), scale(vertical, bottom, top)];
  const rule = (x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2, class: "grid" });
  return picture(width, height,
    horizontal.ticks.map(at => [rule(x(at), top, x(at), bottom), label(x(at), bottom + 18, horizontal.text(at))]),
    vertical.ticks.map(at => [rule(left, y(at), right, y(at)), label(left - 8, y(at) + 4, vertical.text(at), "end")]),
    label((left + right) / 2, height - 6, horizontal.title, "middle", "strong"),
    label(left, 14, vertical.title, "start"),
    draw(x, y));
}
