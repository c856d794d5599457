// No rule is known here: each setting's odds were worked out beforehand. It follows drawing.js and charts.js.

const MOST_PINS = 3;
const byId = (id) => document.getElementById(id);

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const kept = await unpacked(byId("data").textContent);
const { controls, forms, colours, signs } = kept;
for (const layer of kept.layers) for (let at = 1; at < layer.length; at++) layer[at] += layer[at - 1];
const total = controls.reduce((count, { captions }) => count * captions.length, 1);
const pinned = range(kept.names.length - total).map((at) => total + at);
let along = controls[kept.curve.along];
let pins = [];

// What packing.py made of each kind of block

function amountOf(packed) {
  if (packed === null) return null;
  if (typeof packed === "number") return { value: packed / 200000 };
  const [top, bottom] = packed.split("/");
  return { value: top / bottom, fraction: packed };
}

function spreadOf([least, shape]) {
  const [mean, low, high, most, first, grain, units, ...weights] = kept.shapes[shape];
  const places = { low: least + low, high: least + high, most: least + most, first: least + first };
  return { least, mean: least + amountOf(mean).value, ...places, grain, units, weights };
}

const ofSpreads = ([title, series, lighting], figures) => ({ title, series, lighting, spreads: figures.map(spreadOf) });
const READERS = {
  histogram: ofSpreads,
  atLeast: ofSpreads,
  divider: () => ({}),
  bars: ([title, series, rows], figures) => ({
    title,
    series,
    rows: rows.map(([label, colour, total, line], at) => ({ label, colour, total, line, amounts: figures[at].map(amountOf) })),
  }),
  curve: ([title, series, xs, xName, chances, mark, aim], figures) => {
    return { title, series, xs, xName, chances, mark, aim, lines: figures.map((line) => line.map(amountOf)) };
  },
  html: (frame, [figures]) => {
    const numbers = figures.split(" ");
    return { text: each(frame.split("\0"), (words, at) => words + (numbers[at] ?? "")) };
  },
};
const PAINTERS = { histogram, atLeast, bars, curve, divider: () => "<hr>", html: ({ text }) => text };
const painted = (blocks) => each(blocks, (block) => PAINTERS[block.kind](block));

function blocksOf(setting) {
  const pieces = kept.layers.map((layer) => kept.pieces[layer[setting]]).filter(Boolean);
  return pieces.map(([kind, form, figures]) => ({ kind, ...READERS[kind](forms[form], figures) }));
}

// A setting is a number, whose digits are the places of the controls.

function settingWith(moved, place) {
  return controls.reduce((before, control) => before * control.captions.length + (control === moved ? place : control.at), 0);
}

function saidOfSetting(setting) {
  let left = setting;
  const said = controls.toReversed().map(({ name, captions }) => {
    const caption = captions[left % captions.length];
    left = Math.floor(left / captions.length);
    return `${name} ${caption}`;
  });
  return said.reverse();
}

// By their phrases if those differ, or else by the controls that do.
function namesOf(settings) {
  const phrases = settings.map((setting) => kept.names[setting]);
  if (phrases.every(Boolean) && new Set(phrases).size === settings.length) return phrases;
  const said = settings.filter((setting) => setting < total).map(saidOfSetting);
  const differs = (_, at) => said.length === 1 || said.some((other) => other[at] !== said[0][at]);
  return settings.map((setting, at) => (setting < total ? saidOfSetting(setting).filter(differs).join(", ") : phrases[at] || "pinned"));
}

// Pins

const sharable = (block) => Boolean(block.rows ?? block.spreads);

// A label that only some charts have comes after the one that it follows there.
function sharedRows(charts) {
  const labels = [];
  for (const { rows } of charts.toSorted((one, other) => other.rows.length - one.rows.length)) {
    rows.forEach(({ label }, at) => labels.includes(label) || labels.splice(labels.indexOf(rows[at - 1]?.label) + 1, 0, label));
  }
  return labels.map((label) => {
    const found = charts.map(({ rows }) => rows.find((row) => row.label === label));
    const amounts = found.flatMap((row, at) => row?.amounts ?? charts[at].rows[0].amounts.map(() => null));
    return { label, total: found.some((row) => row?.total), amounts };
  });
}

// Bars that have the colours of the curve's lines keep them, so each setting has rows of its own.
function keyedRows(charts, names) {
  const named = (row, at) => ({ ...row, label: `${row.label}, ${names[at].replace(/ (\S+)(,|$)/g, "\u00a0$1$2")}`, pinned: at < charts.length - 1 });
  return charts.flatMap(({ rows }, at) => rows.map((row) => named(row, at))).sort((one, other) => one.line - other.line);
}

// The headline of a setting, if that is a chance, which a chart of numbers does not show.
function chanceSaid(setting) {
  const holder = Object.assign(document.createElement("template"), { innerHTML: painted(blocksOf(setting).filter(({ text }) => text)) });
  const said = holder.content.querySelector(".wod-headline")?.textContent;
  return said?.includes("%") ? `: ${said}` : "";
}

// One chart of all these settings, unless theirs are in sections, of different kinds or of too many series.
function together(settings) {
  const charts = settings.map(blocksOf).map((blocks) => !blocks.some(({ kind }) => kind === "divider") && blocks.find(sharable));
  const [first] = charts;
  if (!charts.every((chart) => chart && chart.kind === first.kind && chart.title.split(":")[0] === first.title.split(":")[0])) return null;
  const names = namesOf(settings);
  if (charts.every(({ rows }) => rows?.every(({ line }) => line !== null))) return { ...first, rows: keyedRows(charts, names) };
  const alone = (at) => (first.spreads ? names[at] + chanceSaid(settings[at]) : names[at]);
  const series = charts.flatMap((chart, at) => (chart.series.length > 1 ? chart.series.map((one) => `${one}, ${names[at]}`) : [alone(at)]));
  if (series.length > colours.length) return null;
  const shared = { kind: first.kind, title: first.title.split(":")[0], series };
  if (first.rows) return { ...shared, rows: sharedRows(charts) };
  const spreads = charts.flatMap((chart) => chart.spreads);
  return { ...shared, spreads, series: series.map((name, at) => `${name} (mean ${rounded(spreads[at].mean, 2)})`) };
}

function drawOdds() {
  const present = settingWith();
  const others = pins.filter((pin) => pin !== present);
  const blocks = blocksOf(present);
  const shared = others.length && together([...others, present]);
  if (shared) blocks.splice(blocks.findIndex(sharable), 1);
  const names = namesOf([...others, present]);
  const apart = (pin, at) => `<section><h2>Pinned: ${safe(names[at])}</h2>${painted(blocksOf(pin))}</section>`;
  redraw(byId("chart"), painted(blocks));
  redraw(byId("pins"), shared ? painted([shared]) : each(others, apart));
  byId("unpin").hidden = !pins.length;
}

// The curve

// A line that only falls would first reach the aim at its start, so there it is the last place that counts.
function aimSaid({ series, xs, xName, lines, aim }) {
  return each(lines, (line, one) => {
    const whose = lines.length > 1 ? `${signOf(one)} ${safe(series[one])}: ` : "";
    const values = valuesOf(line);
    const falls = values.at(-1) < values[0] && values.every((value, at) => !at || value <= values[at - 1]);
    const reaches = (amount) => amount?.value >= aim;
    const at = falls ? line.findLastIndex(reaches) : line.findIndex(reaches);
    if (at < 0) return `<p>${whose}<b>${level(aim, true)} is not reached</b> along ${safe(xName)}.</p>`;
    const said = `is the ${falls ? "last" : "first"} to reach ${level(aim, true)}: it gives ${safe(figure(line[at]))}`;
    return `<p>${whose}<b>${safe(`${xName} ${xs[at]}`)}</b> ${said}.</p>`;
  });
}

function drawCurve() {
  const settings = along.captions.map((_, at) => settingWith(along, at));
  const series = [settingWith(), ...settings].map((setting) => forms[kept.lines[setting]]).find((names) => names.length);
  const lines = series?.map((_, one) => settings.map((setting) => amountOf(kept.figures[setting][one] ?? null)));
  const xs = along.captions.map((caption) => caption.replace(/^([+-]?\d+) .*/, "$1"));
  const chart = { ...kept.curve, series, lines, xs, xName: along.name, mark: along.at, clicked: true };
  const focused = byId("curve").contains(document.activeElement);
  redraw(byId("curve"), series ? `${curve(chart)}<div>${chart.aim === null ? "" : aimSaid(chart)}</div>` : "");
  if (focused) byId("curve").querySelector("[aria-current=true]")?.focus({ preventScroll: true });
  for (const button of byId("along").querySelectorAll("button")) button.ariaPressed = controls[button.value] === along;
}

// The controls, and the address that holds them

function draw() {
  for (const { input, kind, captions, at } of controls) {
    if (kind === "switch") input.checked = at === 1;
    else input.value = at;
    if (kind !== "slider") continue;
    input.ariaValueText = input.nextSibling.textContent = captions[at];
    input.style.setProperty("--filled", length(at / (captions.length - 1 || 1)));
  }
  drawOdds();
  if (along) drawCurve();
}

// Some browsers refuse an address that changes as often as a slider does, so it is then written later.
let addressing;
function changed() {
  draw();
  const address = new URLSearchParams(controls.map(({ name, captions, at }) => [name, captions[at]]));
  if (pins.length || pinned.length) address.set("pinned", pins.join(" "));
  if (along !== controls[kept.curve.along]) address.set("curve along", along.name);
  clearTimeout(addressing);
  const write = () => history.replaceState(null, "", `#${address}`);
  try {
    write();
  } catch {
    addressing = setTimeout(write, 10000);
  }
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    const typed = address.get(control.name);
    let at = control.captions.indexOf(typed);
    if (at < 0) at = control.captions.findIndex((caption) => caption.startsWith(`${typed} `));
    control.at = at < 0 ? control.start : at;
  }
  along &&= controls.find(({ name }) => name === address.get("curve along")) ?? controls[kept.curve.along];
  pins = (address.get("pinned")?.split(" ").filter(Boolean) ?? pinned).map(Number).filter((pin) => pin in kept.names);
  draw();
}

function whenPressed(id, handle) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    handle(button);
    changed();
  });
}

controls.forEach((control, at) => {
  control.input = byId(`control-${at}`);
  control.input.addEventListener("input", () => {
    control.at = Number(control.kind === "switch" ? control.input.checked : control.input.value);
    changed();
  });
});
whenPressed("curve", (button) => (along.at = Number(button.dataset.at)));
whenPressed("along", (button) => (along = controls[button.value]));
whenPressed("pin", () => (pins = [...new Set([...pins, settingWith()])].slice(-MOST_PINS)));
whenPressed("unpin", () => (pins = []));
byId("curve").addEventListener("keydown", stepAlongCurve);
addEventListener("hashchange", readAddress);
readAddress();
