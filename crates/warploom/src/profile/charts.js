// Blocks on multiprocessors, occupancy curves, the roofline and the timeline.

const product = axes => axes.reduce((a, b) => a * b);
const warpsOf = kernel => Math.ceil(product(kernel.block) / 32);

// Blocks are dealt in turn. A GPU hands each to whichever multiprocessor has room, which comes to much the same.
function drawBlocks(kernel, model) {
  const [blocks, places, each] = [product(kernel.grid), model.multiprocessors, Math.max(1, kernel.occupancy.blocks_per_multiprocessor)];
  const waves = Math.ceil(blocks / (places * each));
  const columns = places <= 16 ? 8 : Math.ceil(Math.sqrt(places * 3.6));
  const [pitch, rows] = [736 / columns, Math.ceil(places / columns)];
  const tall = Math.min(150, 300 / rows);
  const blockHeight = (tall - 14) * warpsOf(kernel) / model.warps_per_multiprocessor;
  const [drawing, caption] = [html("div"), html("span")];
  const multiprocessor = (first, place) => {
    const [x, y] = [place % columns * pitch, Math.floor(place / columns) * tall];
    const held = range(each).map(slot => first + slot * places + place).filter(block => block < blocks);
    return [box(x + 1, y + 1, pitch - 7, tall - 8, COLOURS.empty, { rx: 3, stroke: "#17212f" }, `multiprocessor ${place}`),
      held.map((block, slot) => {
        const top = y + tall - 9 - (slot + 1) * blockHeight;
        return [box(x + 4, top, pitch - 13, blockHeight * 0.86, COLOURS.blue, { rx: 1 }, `block ${block} on multiprocessor ${place}`),
          blockHeight >= 15 && label(x + pitch / 2 - 2, top + blockHeight * 0.43 + 4, String(block), "middle", "inverse small")];
      })];
  };
  const choose = wave => {
    const first = (wave - 1) * places * each;
    caption.textContent = `Wave ${count(wave)} of ${count(waves)}: blocks ${count(first)} to ${count(Math.min(blocks, first + places * each) - 1)}`;
    drawing.replaceChildren(picture(736, rows * tall, range(places).map(place => multiprocessor(first, place))));
  };
  choose(1);
  show("blocks",
    html("p", {}, waves > 1 && html("input", { type: "range", min: 1, max: waves, value: 1, "aria-label": "Wave", style: "float: right",
      input: event => choose(Number(event.target.value)) }), caption),
    drawing,
    note(`Each box is one of ${places} multiprocessors, with room for ${model.warps_per_multiprocessor} warps. `,
      `Each blue bar is a block of ${several(warpsOf(kernel), "warp")}; at most ${each} fit at once.`));
}

function drawOccupancy(kernel, model) {
  const [full, { occupancy }] = [model.warps_per_multiprocessor, kernel];
  const curve = (field, own, title, text, round) => {
    const points = kernel.occupancy_curves[field];
    const quarter = Math.ceil(points.at(-1)[0] / 4 / round) * round;
    const warps = { ticks: range(5).map(tick => tick * full / 4), text: String, title: "warps on a multiprocessor" };
    return chart(480, 230, 36, { ticks: range(5).map(tick => tick * quarter), text, title }, warps, (x, y) => [
      svg("polyline", { class: "curve", points: points.map(([at, resident]) => `${x(at)},${y(resident)}`).join(" ") }),
      svg("circle", { cx: x(own), cy: y(occupancy.fraction * full), r: 7, fill: COLOURS.red, stroke: "#fff", "stroke-width": 2 })]);
  };
  const allowed = Object.entries(occupancy.blocks_allowed_by).map(([limit, blocks]) => `${limit} ${blocks}`).join(", ");
  show("occupancy",
    html("div", { class: "curves" },
      curve("threads", product(kernel.block), "threads in a block", String, 32),
      curve("registers", kernel.registers, "registers a thread", String, 8),
      curve("shared_bytes", kernel.shared_bytes, "KiB of shared memory a block", at => String(at / 1024), 4096)),
    note(`The red point is this kernel. Blocks that each limit allows: ${allowed}.`));
}

function drawRoofline(chosen, kernels, model) {
  const [bandwidth, single, double] = [model.bytes_per_second, model.single_flops_per_second, model.double_flops_per_second];
  const tensor = chosen.counters.tensor_flops > 0 ? model.tensor_flops_per_second : 0;
  const top = Math.ceil(Math.log10(Math.max(single, tensor) * 1.3));
  const decades = (from, to) => range(to - from + 1).map(step => 10 ** (from + step));
  const intensities = { ticks: decades(-2, 3), log: true, text: figure, title: "FLOPs for each byte of memory traffic" };
  const rates = { ticks: decades(Math.min(top - 5, Math.floor(Math.log10(0.01 * bandwidth))), top), log: true, text: flops, title: "" };
  const drawing = chart(736, 340, 104, intensities, rates, (x, y) => {
    const roof = (peak, name, more, drop) => [
      svg("polyline", { class: "curve", ...more, points: [[0.01, 0.01 * bandwidth], [peak / bandwidth, peak], [1000, peak]].map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      label(x(1000) - 4, y(peak) + drop, `${name}: ${flops(peak)}`, "end")];
    const point = kernel => {
      const [cx, cy, isChosen] = [x(kernel.estimate.flops_per_byte ?? 1000), y(kernel.estimate.flops_per_second), kernel === chosen];
      return [svg("circle", { cx, cy, r: isChosen ? 8 : 5, fill: isChosen ? COLOURS.red : COLOURS.grey, stroke: "#fff", "stroke-width": 2 }, svg("title", {}, kernel.label)),
        isChosen && label(cx + (cx > 560 ? -12 : 12), cy + 16, `~${flops(kernel.estimate.flops_per_second)}`, cx > 560 ? "end" : "start", "strong")];
    };
    return [roof(single, "single", {}, -7), double > 0 && roof(double, "double", { "stroke-dasharray": "3 6" }, 17),
      tensor > 0 && roof(tensor, "tensor cores", { "stroke-dasharray": "12 6" }, -7),
      label(x(0.1), y(0.1 * bandwidth) - 44, `memory: ${figure(bandwidth / 1e9)} GB/s`),
      [...kernels.filter(kernel => kernel !== chosen), chosen].filter(kernel => kernel.estimate.flops_per_second > 0).map(point)];
  });
  const { flops_per_second: rate, memory_bytes: moved, seconds } = chosen.estimate;
  show("roofline", drawing, note(rate > 0 ? "Under the slope a kernel waits for memory, and under the flat part for arithmetic."
    : `This kernel does no FLOPs, so it has no point here. It moves ~${figure(moved / seconds / 1e9)} GB/s.`));
}

const KINDS = { kernel: [COLOURS.blue, "kernel"], host_to_device: [COLOURS.green, "to the device"], device_to_host: [COLOURS.amber, "to the host"],
  device_to_device: ["#8250c4", "on the device"], memset: ["#7d8899", "memset"] };
const MOST_BARS = 5000;

function drawTimeline({ timeline, transfers }, choose) {
  const bars = timeline.slice(0, MOST_BARS);
  if (!bars.length) return show("timeline", note("Nothing was asked of the device."));
  const streams = distinct(bars.map(bar => bar.stream));
  const end = most(bars.map(bar => bar.estimated_start + bar.estimated_seconds));
  const x = seconds => 124 + 1336 * seconds / end;
  const bottom = streams.length * 42 + 4;
  const drawBar = bar => {
    const [left, top, [colour, kind]] = [x(bar.estimated_start), 6 + streams.indexOf(bar.stream) * 42, KINDS[bar.kind]];
    const [width, name] = [Math.max(1.5, x(bar.estimated_start + bar.estimated_seconds) - left - 1), bar.label ?? `${bytes(bar.bytes)} ${kind}`];
    return [box(left, top, width, 32, colour, { rx: 3, click: () => choose(bar.label) }, `${[...bar.ranges, name].join(" › ")}: ~${time(bar.estimated_seconds)}`),
      width > 8.5 * name.length && label(left + width / 2, top + 21, name, "middle", "inverse")];
  };
  const totals = Object.entries(KINDS).map(([kind, [colour, name]]) => {
    const moved = transfers.filter(total => total.kind === kind).reduce((sum, total) => sum + total.bytes, 0);
    return (kind === "kernel" || moved > 0) &&
      html("span", { style: "margin-right: 20px" }, html("span", { style: `color: ${colour}` }, "■ "), name, moved > 0 && `: ${bytes(moved)}`);
  });
  show("timeline",
    picture(1500, bottom + 22,
      range(6).map(tick => end * tick / 5).map(at => [svg("line", { x1: x(at), x2: x(at), y1: 0, y2: bottom, class: "grid" }), label(x(at), bottom + 17, `~${time(at)}`)]),
      streams.map((stream, row) => label(0, 27 + row * 42, stream ? `stream ${stream}` : "default stream", "start", "strong")),
      bars.map(drawBar)),
    html("p", {}, totals),
    note("Estimated for this GPU, as if the host took no time between its calls.", bars.length < timeline.length && ` Only the first ${count(MOST_BARS)} are drawn.`));
}
