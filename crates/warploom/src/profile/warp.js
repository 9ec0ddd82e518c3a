// A warp's 32 lanes against the sectors, banks or addresses that they touch.

const UNITS = { global: "sector", local: "sector", shared: "wavefront", constant: "address" };
const [WIDTH, LANE_TOP, LANE_BOTTOM, MEMORY_TOP] = [736, 22, 46, 132];

const costOf = (access, units) => several(units, UNITS[access.space], access.space === "constant" ? "addresses" : undefined);
const isWasteful = access => access.cost - access.ideal_cost >= 0.199 * access.cost;
const laneX = lane => (lane + 0.5) * WIDTH / 32;
const laneColour = lane => `hsl(${225 - lane * 6.5} 68% ${lane < 12 ? 46 : 38}%)`;
const distinct = numbers => [...new Set(numbers)].sort((a, b) => a - b);

// Marks a shape as one of those that light up when the pointer is on its lane.
const ofLane = (lane, ...shapes) => svg("g", { class: "of-lane", "data-lane": lane }, shapes);

function thread(lane, x, y) {
  const [from, middle] = [laneX(lane), (LANE_BOTTOM + y) / 2];
  const d = `M${from} ${LANE_BOTTOM} C${from} ${middle} ${x} ${middle} ${x} ${y}`;
  return ofLane(lane, svg("path", { d, fill: "none", stroke: laneColour(lane), "stroke-width": 1.8, opacity: 0.85 }));
}

function laneRow(offsets, inHalves) {
  const titles = inHalves ? ["first half-warp", "second half-warp"] : ["lanes"];
  return [titles.map((title, half) => label(half * WIDTH / 2, 13, title, "start", "strong")), offsets.map((offset, lane) => ofLane(lane,
    box(laneX(lane) - 10.5, LANE_TOP, 21, LANE_BOTTOM - LANE_TOP, offset === null ? COLOURS.grey : laneColour(lane), { rx: 4 },
      offset === null ? `lane ${lane} is off` : `lane ${lane}: byte ${count(offset)}`),
    label(laneX(lane), LANE_BOTTOM - 8, String(lane), "middle", "inverse small")))];
}

// The aligned pieces of `pieceBytes` that the lanes want, each once. A piece has its `start` and its `lanes`.
function alignedPieces(wanted, pieceBytes) {
  const startOf = ([, offset]) => offset - offset % pieceBytes;
  return distinct(wanted.map(startOf)).map(start => ({ start, lanes: wanted.filter(lane => startOf(lane) === start) }));
}

// The first GPUs move a half-warp's segment whole if its lanes are in order, and else a sector for each lane.
function halfWarpPieces(wanted, size) {
  return [0, 1].map(half => wanted.filter(([lane]) => lane >> 4 === half)).flatMap(lanes => {
    const starts = distinct(lanes.map(([lane, offset]) => offset - lane % 16 * size));
    if (size < 4 || starts.length !== 1 || starts[0] % (16 * size) !== 0) return lanes.flatMap(lane => alignedPieces([lane], 32));
    return range(size / 2).map(sector => starts[0] + 32 * sector)
      .map(start => ({ start, lanes: lanes.filter(([, offset]) => offset - offset % 32 === start) }));
  });
}

// Each piece that moves is a column of cells, and a cell is coloured if some lane wants it.
function sectorPicture(pieces, size, pieceBytes, title) {
  const gaps = pieces.map(({ start }, index) => index > 0 && start > pieces[index - 1].start + pieceBytes);
  const pitch = Math.min(WIDTH / (pieces.length + gaps.filter(Boolean).length * 0.3), 160);
  const [width, height, lying] = [pitch - 3, 144, pitch > 60];
  let cursor = (WIDTH - pitch * (pieces.length + gaps.filter(Boolean).length * 0.3)) / 2 - pitch;
  const lefts = gaps.map(gap => cursor += pitch * (gap ? 1.3 : 1));
  const tall = lying ? 56 : height;
  const cell = (left, from, length) => lying
    ? [left + width * from / pieceBytes, MEMORY_TOP, width * length / pieceBytes, tall]
    : [left, MEMORY_TOP + tall * from / pieceBytes, width, tall * length / pieceBytes];
  const step = Math.max(4, pieceBytes / 8);
  const every = Math.ceil(64 / pitch);
  const columns = pieces.map((piece, index) => [
    range(pieceBytes / step).map(word => box(...cell(lefts[index], word * step, step), COLOURS.paleRed, { stroke: "#fff" })),
    index % every === 0 && label(lefts[index], MEMORY_TOP + tall + 16, `+${count(piece.start)}`, "start", "small")]);
  const cells = pieces.map((piece, index) => piece.lanes.map(([lane, offset]) => {
    const place = cell(lefts[index], offset - piece.start, size);
    return [thread(lane, place[0] + place[2] / 2, MEMORY_TOP), ofLane(lane, box(...place, laneColour(lane), { stroke: "#fff" }))];
  }));
  const frames = lefts.map(left => box(left, MEMORY_TOP, width, tall, "none", { stroke: "#17212f", "stroke-width": 1 }));
  return [MEMORY_TOP + tall + 46, [columns, cells, frames, label(0, MEMORY_TOP + tall + 40, title, "start", "strong")]];
}

// Each bank is a column, and each row a pass through the banks.
function bankPicture(wanted, { bytes: size, lanes_served_together: together }, banks, isAtomic) {
  const [pitch, span, cells] = [WIDTH / banks, Math.ceil(size / 4), []];
  let rows = 0;
  for (const group of distinct(wanted.map(([lane]) => Math.floor(lane / together)))) {
    const queues = range(banks).map(() => []);
    for (const [lane, offset] of wanted.filter(([lane]) => Math.floor(lane / together) === group)) {
      const word = Math.floor(offset / 4);
      const queue = queues[word % banks];
      const isShared = !isAtomic && queue.includes(word);
      if (!isShared) queue.push(word);
      cells.push({ lane, word, isShared, row: rows + queue.lastIndexOf(word) });
    }
    rows += most(queues.map(queue => queue.length));
  }
  const [top, tall] = [MEMORY_TOP + 20, Math.min(30, 224 / rows)];
  return [top + rows * tall + 30, [
    range(banks).map(bank => [
      box(bank * pitch + 1, MEMORY_TOP, pitch - 2, 18, COLOURS.paleBlue, { rx: 3 }),
      label((bank + 0.5) * pitch, MEMORY_TOP + 13, String(bank), "middle", "small strong"),
      range(rows).map(row => box(bank * pitch + 1, top + row * tall, pitch - 2, tall - 1, COLOURS.empty))]),
    cells.map(({ lane, word, isShared, row }) => [
      thread(lane, (word % banks + span / 2) * pitch, MEMORY_TOP),
      !isShared && ofLane(lane,
        box(word % banks * pitch + 1, top + row * tall, span * pitch - 2, tall - 1, laneColour(lane), {}, `word ${word}`),
        tall >= 14 && label((word % banks + span / 2) * pitch, top + (row + 0.5) * tall + 3, String(lane), "middle", "inverse small"))]),
    label(0, top + rows * tall + 22, `${banks} banks of 4 bytes. Each row is one pass, in which a bank moves one word.`, "start", "strong")]];
}

function memoryPicture(access, model) {
  const { offsets, bytes: size } = access.worst;
  const wanted = offsets.map((offset, lane) => [lane, offset]).filter(([, offset]) => offset !== null);
  if (access.space === "shared") return bankPicture(wanted, access.worst, model.banks, access.action === "atomic");
  const aligned = (lanes, each, pieceBytes, title) => sectorPicture(alignedPieces(lanes, pieceBytes), each, pieceBytes, title);
  if (access.space === "constant") return aligned(wanted, size, Math.max(4, size), "Addresses, served one after another.");
  if (access.space === "local") {
    const interleaved = wanted.map(([lane, offset]) => [lane, (Math.floor(offset / 4) * 32 + lane) * 4]);
    return aligned(interleaved, Math.min(4, size), 32, "Sectors of each lane's first word. The lanes' copies of a word are neighbours.");
  }
  if (model.coalescing === "half-warps") {
    return sectorPicture(halfWarpPieces(wanted, size), size, 32, "What moves, 32 bytes at a time. Pink bytes move for nothing.");
  }
  if (model.coalescing === "lines" && access.action === "load") {
    return aligned(wanted, size, 128, "Lines of 128 bytes, which move whole. Pink bytes move for nothing.");
  }
  return aligned(wanted, size, 32, "Sectors of 32 bytes, which move whole. Pink bytes move for nothing.");
}

function drawWarp(access, model) {
  if (!access) return show("warp", note("This kernel touches no memory."));
  const { worst } = access;
  const [height, memory] = memoryPicture(access, model);
  const drawing = picture(WIDTH, height, laneRow(worst.offsets, model.coalescing === "half-warps"), memory);
  const point = lane => {
    drawing.classList.toggle("pointing", lane !== undefined);
    for (const part of drawing.querySelectorAll(".of-lane")) part.classList.toggle("pointed", part.dataset.lane === lane);
  };
  build(drawing, { pointerover: event => point(event.target.closest(".of-lane")?.dataset.lane), pointerleave: () => point() }, []);
  const verdict = worst.cost > worst.ideal_cost ? ` where ${count(worst.ideal_cost)} would do` : ", the fewest possible";
  const lanes = worst.offsets.filter(offset => offset !== null).length;
  show("warp",
    html("p", { class: "verdict" }, `Line ${access.line ?? "?"}, ${access.space} ${access.action}: `,
      html("b", { style: `color: ${worst.cost > worst.ideal_cost ? COLOURS.red : COLOURS.green}` }, costOf(access, worst.cost)), verdict),
    drawing,
    model.coalescing === "half-warps" && access.space === "global" &&
      note("This GPU makes a transfer for each lane, unless lane k of a half-warp takes word k of an aligned segment."),
    access.action === "atomic" && access.space === "global" && note("Lanes that update one address take turns, and each turn moves its sector."),
    note(`Warp ${worst.warp} of block (${worst.block}): ${several(lanes, "lane")} of ${several(worst.bytes, "byte")}. `,
      `It is the worst of ${several(access.requests, "request")}, which cost ${costOf(access, access.cost)} in all.`));
}
