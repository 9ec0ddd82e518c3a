// Puts the page together, and keeps track of the chosen kernel, heat and access.

const report = JSON.parse(document.getElementById("data").textContent);
const sources = new Map(report.sources.map(({ file, text }) => [file, text.split(/\r?\n/)]));
const chosen = { kernel: null, access: null };

const total = (counters, ...names) => names.reduce((sum, name) => sum + (counters[name] ?? 0), 0);
const sectors = counters => total(counters, "global_load_sectors", "global_store_sectors", "global_atomic_sectors");
const wavefronts = counters => total(counters, "shared_load_wavefronts", "shared_store_wavefronts", "shared_atomic_wavefronts");

const HEATS = {
  "sectors and wavefronts": counters => sectors(counters) + wavefronts(counters) + total(counters, "local_load_sectors", "local_store_sectors"),
  "instructions": counters => total(counters, "instructions"),
  "wasted sectors": counters => total(counters, "global_excess_sectors"),
  "bank conflicts": counters => total(counters, "shared_bank_conflicts"),
  "divergent branches": counters => total(counters, "divergent_branches"),
  "FLOPs": counters => total(counters, "single_flops", "double_flops", "tensor_flops"),
  "constant addresses": counters => total(counters, "constant_addresses"),
  "texture fetches": counters => total(counters, "texture_fetches"),
};
// The lines shown around each that ran.
const CONTEXT = 3;

function drawFigures({ counters, estimate, occupancy, ...kernel }) {
  const tile = (title, value, detail, isBad) => html("div", {}, title, html("b", { class: isBad ? "bad" : "" }, value), detail);
  const requested = total(counters, "global_load_sectors", "global_store_sectors");
  const used = total(counters, "global_load_bytes", "global_store_bytes") / 32 / requested;
  const lanes = counters.active_lanes / Math.max(1, counters.instructions);
  const watched = kernel.sampled ? `; sampled from ${count(kernel.watched_blocks)} blocks` : "";
  show("figures",
    tile("time", `~${time(estimate.seconds)}`, `bound by ${estimate.bound_by}`),
    tile("grid", shape(kernel.grid),
      `blocks of ${shape(kernel.block)}; ${several(kernel.launches, "launch", "launches")}` + watched + (kernel.failed ? "; a thread faulted" : ""), kernel.failed),
    tile("global bytes used", requested ? percent(used) : "none", `of ${several(requested, "sector")}`, used < 0.8),
    tile("bank conflicts", count(counters.shared_bank_conflicts), `in ${several(wavefronts(counters), "wavefront")}`,
      counters.shared_bank_conflicts > wavefronts(counters) / 5),
    tile("active lanes", `${figure(lanes)} of 32`, `${several(counters.divergent_branches, "divergent branch", "divergent branches")}`, lanes < 24),
    tile("occupancy", percent(occupancy.fraction), `limited by ${occupancy.limited_by}`, occupancy.fraction < 0.5));
}

const waste = access => access.cost - access.ideal_cost;
const worstOf = accesses => accesses.reduce((worst, access) => waste(access) > waste(worst) ? access : worst, accesses[0]);
const accessesAt = (file, line) => chosen.kernel.accesses.filter(access => access.file === file && access.line === line);

function drawAdvice(kernel) {
  const card = advice => html("button", { class: "advice", click: () => chooseAccess(worstOf(accessesAt(advice.file, advice.line))) },
    html("b", {}, advice.message), html("span", {}, advice.help));
  show("advice", [...kernel.advice, ...report.advice.filter(advice => advice.kernel === null)].slice(0, 6).map(card));
}

function sourceRow(file, number, line, heat, hottest) {
  const [amount, accesses] = [line ? heat(line.counters) : 0, accessesAt(file, number)];
  const chip = access => html("button", {
    class: isWasteful(access) ? "chip bad" : "chip", "aria-pressed": access === chosen.access,
    click: event => { event.stopPropagation(); chooseAccess(access); },
  }, `${access.space} ${access.action}: ${costOf(access, Number((access.cost / access.requests).toPrecision(3)))}`);
  const [fetches, splits] = ["texture_fetches", "divergent_branches"].map(name => line?.counters[name]);
  const remarks = [fetches && `texture: ${several(fetches, "fetch", "fetches")}`,
    splits && `${count(splits)} of ${count(line.counters.branches)} branches diverge`].filter(Boolean);
  return html("tr", {
    class: [!line && "idle", accesses.length && "touches", accesses.includes(chosen.access) && "chosen"].filter(Boolean).join(" "),
    style: `background: rgb(240 110 30 / ${amount ? 0.06 + 0.4 * amount / hottest : 0})`,
    click: () => chooseAccess(worstOf(accesses)),
  }, html("td", { class: "number" }, number),
    html("td", { class: "code" }, sources.get(file)?.[number - 1], html("div", { class: "chips" }, accesses.map(chip),
      remarks.map(text => html("span", { class: "chip plain" }, text)))),
    html("td", { class: "amount" }, amount > 0 && count(amount)));
}

function drawSource() {
  const [heat, lines] = [HEATS[document.getElementById("heat").value], chosen.kernel.lines ?? []];
  const hottest = most(lines.map(line => heat(line.counters)));
  const table = file => {
    const ran = new Map(lines.filter(line => line.file === file).map(line => [line.line, line]));
    const near = [...ran.keys()].flatMap(number => range(2 * CONTEXT + 1).map(step => number + step - CONTEXT));
    const numbers = distinct(near).filter(number => ran.has(number) || (number >= 1 && number <= sources.get(file)?.length));
    const gap = () => html("tr", { class: "idle" }, html("td", { class: "number" }, "⋮"));
    return html("table", {},
      html("tr", {}, html("th", { colspan: 3, title: file }, file?.split("/").pop() ?? "without a line", !sources.has(file) && " (no source)")),
      numbers.map((number, index) => [index > 0 && number > numbers[index - 1] + 1 && gap(), sourceRow(file, number, ran.get(number), heat, hottest)]));
  };
  const scrolled = document.getElementById("source").scrollTop;
  const source = show("source", [...new Set(lines.map(line => line.file))].filter(file => file !== null).map(table));
  const top = source.querySelector(".chosen")?.offsetTop ?? 0;
  source.scrollTop = top < scrolled || top > scrolled + source.clientHeight - 60 ? top - source.clientHeight / 2 : scrolled;
}

const facts = rows => html("table", { class: "facts" }, rows.map(([name, ...cells]) => html("tr", {}, html("th", {}, name), cells)));
const cell = text => html("td", {}, text);

function drawSpaces({ counters, registers, registers_estimated: isEstimate }) {
  const traffic = (space, unit) => {
    const sum = field => total(counters, ...["load", "store", "atomic"].map(action => `${space}_${action}_${field}`));
    return [space, cell(several(sum("requests"), "request")), cell(several(sum(unit + "s"), unit))];
  };
  show("spaces", facts([
    ["register", cell(`${isEstimate ? "~" : ""}${registers} a thread`), cell("")],
    traffic("local", "sector"),
    traffic("shared", "wavefront"),
    ["constant", cell(several(counters.constant_requests, "request")), cell(several(counters.constant_addresses, "address", "addresses"))],
    ["texture", cell(several(counters.texture_requests, "request")), cell(several(counters.texture_fetches, "fetch", "fetches"))],
    traffic("global", "sector"),
  ]), note(`~${several(counters.instructions, "warp instruction")}: `,
    ["integer", "single", "double", "special", "tensor", "memory", "control", "warp"].filter(kind => counters[`${kind}_instructions`] > 0)
      .map(kind => `${percent(counters[`${kind}_instructions`] / counters.instructions)} ${kind}`).join(", "),
    `. ${several(counters.barriers, "arrival")} at barriers.`));
}

function drawTime({ estimate }) {
  const row = ([part, seconds]) => [part, cell(`~${time(seconds)}`),
    html("td", { class: "meter" }, html("div", { style: `width: ${percent(seconds / estimate.seconds)}` }))];
  show("time", facts(Object.entries(estimate.seconds_for).filter(([, seconds]) => seconds > 0).sort((a, b) => b[1] - a[1]).map(row)),
    note("What each part of the GPU would need alone. They work at once, so the slowest sets the time."));
}

function chooseAccess(access) {
  chosen.access = access ?? chosen.access;
  drawSource();
  drawWarp(chosen.access, report.model);
}

function chooseKernel(kernel) {
  if (!kernel) return;
  Object.assign(chosen, { kernel, access: null });
  show("kernels", report.kernels.map(each => html("button", { "aria-pressed": each === kernel, click: () => chooseKernel(each) },
    each.label, html("small", {}, `~${time(each.estimate.seconds)}`))));
  for (const draw of [drawFigures, drawAdvice, drawBlocks, drawOccupancy, drawSpaces, drawTime]) draw(kernel, report.model);
  drawRoofline(kernel, report.kernels, report.model);
  chooseAccess(worstOf(kernel.accesses));
}

show("model", report.model?.product);
show("warnings", [...report.warnings, report.exit_status !== 0 && `the program's exit status was ${report.exit_status}`]
  .map(warning => warning && html("p", { class: "advice warning" }, warning)));
document.getElementById("streams").hidden = !report.model;
show("heat", Object.keys(HEATS).map(name => html("option", {}, name))).addEventListener("change", drawSource);
document.getElementById("kernel").hidden = !report.kernels.length;
drawTimeline(report, label => chooseKernel(report.kernels.find(kernel => kernel.label === label)));
// `page.html#name` opens at that kernel.
chooseKernel(report.kernels.find(kernel => `#${encodeURIComponent(kernel.kernel)}` === location.hash) ?? report.kernels[0]);
