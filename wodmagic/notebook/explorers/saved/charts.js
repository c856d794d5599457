// The charts that depend on what a reader sets or pins. They are those of render/charts, part for part, and
// tests/browser/test_saved_explorer.py holds them alike. An amount is null, or has a `value` and maybe a `fraction`.

const AXIS_LETTERS = 40;
const MOST_COLUMNS = 32;
const MOST_DOTS = 60;
const MOST_FLAGS = 3;
const GREY = "rgba(128,128,128,0.35)";
const FLAG = 0.12;

const safe = (text) => `${text}`.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const length = (share) => `${(100 * share).toFixed(1)}%`;
const across = (at, of) => (at + 0.5) / of;
const range = (length) => Array.from({ length }, (_, at) => at);
const each = (list, draw) => list.map(draw).join("");
const colourOf = (series) => colours[series % colours.length];
const shapeOf = (series) => signs[series % signs.length];
const signOf = (series) => `<span style="color:${colourOf(series)}">${shapeOf(series)}</span>`;
const valuesOf = (lines) => lines.flat().filter(Boolean).map(({ value }) => value);

function part(names, inner = "", style = "", element = "span", attributes = {}) {
  const more = each(Object.entries(attributes), ([name, value]) => ` ${name}="${safe(value)}"`);
  return `<${element} class="${names.replace(/\S+/g, "wodc-$&")}" style="${style}"${more}>${inner}</${element}>`;
}

// Figures. A half rounds up in size.

function rounded(number, places) {
  const size = Math.floor(Math.abs(number) * 10 ** places + 0.5 + 1e-7) / 10 ** places;
  return (size && Math.sign(number) * size).toLocaleString("en-US", { minimumFractionDigits: places });
}

function percent(chance) {
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  if (chance < 0.0001) return "<0.01%";
  if (chance > 0.9999) return ">99.99%";
  return `${rounded(100 * chance, chance >= 0.001 && chance <= 0.999 ? 1 : 2)}%`;
}

function wholePercent({ value }) {
  if (value > 0 && value < 0.01) return "<1%";
  return value > 0.99 && value < 1 ? ">99%" : `${rounded(100 * value, 0)}%`;
}

function figure(amount, chances = true) {
  if (!amount) return "–";
  return chances ? percent(amount.value) : rounded(amount.value, 2).replace(/\.00$/, "");
}

function inFull(amount, chances = true) {
  if (!amount) return "not an outcome here";
  return amount.fraction ? `${amount.fraction} = ${figure(amount, chances)}` : figure(amount, chances);
}

function level(value, chances) {
  const short = Number((chances ? 100 * value : value).toPrecision(6));
  return chances ? `${short}%` : short.toLocaleString("en-US");
}

// What charts share

function picture(title, drawing, said) {
  return `<div role="img" aria-label="${safe([title, ...said].filter(Boolean).join("; ").slice(0, 1500))}">${drawing}</div>`;
}

function titled(title, keys, inner) {
  const heading = title ? part("heading", safe(title), "", "div") : "";
  const legend = keys.length ? part("legend", keys.map((key) => `<span>${key}</span>`).join(" "), "", "div") : "";
  return part("figure", heading + legend + inner, "", "div");
}

function scale(values, chances) {
  const low = Math.min(0, ...values);
  const high = Math.max(...values, chances ? 0.004 : 1);
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 2.5, 5, 10].find((times) => unit * times >= rough * 0.999);
  const first = Math.floor(low / step);
  return range(Math.ceil(high / step - 1e-9) + 1 - first).map((at) => (first + at) * step);
}

function gridline(tick, up, chances) {
  return part("rule", part("level", level(tick, chances)), `bottom:${length(up)}`);
}

function axis(labels, name, mark) {
  const letters = labels.length * (Math.max(...labels.map((label) => label.length)) + 1);
  const roomy = Math.ceil(letters / (2 * AXIS_LETTERS));
  const every = roomy * Math.ceil(letters / (roomy * AXIS_LETTERS));
  const worded = labels.length <= 8 && labels.some((label) => /\p{L}/u.test(label));
  const ticks = each(labels, (label, at) => {
    const steps = at - (mark ?? 0);
    let text = safe(label);
    if (at === mark) text = part("here", text);
    else if (worded) text = part("word", text);
    if (worded) return part("tick", text, `left:${length(at / labels.length)};width:${length(1 / labels.length)}`);
    return steps % roomy ? "" : part(steps % every ? "tick extra" : "tick", text, `left:${length(across(at, labels.length))}`);
  });
  return part("axis", ticks, "", "div") + (name ? part("measure", safe(name), "", "div") : "");
}

// Bars. Each row has a `label`, and `amounts` with one for each series.

const keysOf = (series) => series.map((name, at) => `${signOf(at)} ${safe(name)}`);
const saidOf = (rows) => rows.map(({ label, amounts }) => `${label} ${amounts.map((one) => figure(one)).join(" and ")}`);

function bars({ title, series, rows }) {
  const several = rows[0].amounts.length > 1;
  let size = rows.length * rows[0].amounts.length <= 6 ? " few" : "";
  if (!several && rows.length <= 3) size = " fewest";
  const drawn = each(rows, ({ label, colour, total, line = null, pinned, amounts }) => {
    const own = line === null ? colour : colourOf(line);
    const lines = each(amounts, (amount, at) => {
      const fill = part("fill", "", `width:${length(amount?.value ?? 0)};background:${several ? colourOf(at) : own}`);
      const value = part("value", (several ? `${signOf(at)} ` : "") + safe(figure(amount)), `width:${several ? 64 : 50}px`);
      const track = part(several || total ? "track slim" : "track", fill);
      return part("bar", track + value, "", "span", { title: `${label}: ${inFull(amount)}` });
    });
    const inner = part("name", (line === null ? "" : `${signOf(line)} `) + safe(label)) + part("lines", lines);
    return part((several || total ? "row apart" : "row") + size, inner, (total ? "font-weight:700;" : "") + (pinned ? "opacity:0.65" : ""), "div");
  });
  return titled(title, keysOf(series), picture(title, drawn, saidOf(rows)));
}

// The chance of the numbers from `low` up to `stop`. Outside its weights, a distribution has only traces.
function within({ least, most, first, grain, units, weights }, low, stop) {
  const place = (number) => Math.min(Math.max(Math.ceil((number - first) / grain), 0), weights.length);
  const inside = weights.slice(low <= least ? 0 : place(low), place(stop));
  const value = inside.reduce((sum, weight) => sum + weight, 0) / units;
  if (value > 0.99999) return { value: low <= least && stop > most && value >= 1 ? 1 : 0.99999 };
  return { value: inside.length || stop <= least || low > most ? value : 1e-12 };
}

// Where the bins that all these distributions share begin, and how wide they are.
function bins(spreads) {
  const grain = Math.max(...spreads.map((spread) => spread.grain));
  const low = grain * Math.floor(Math.min(...spreads.map((spread) => spread.low)) / grain);
  const high = Math.max(...spreads.map((spread) => spread.high));
  const step = grain * Math.ceil((Math.floor((high - low) / MOST_COLUMNS) + 1) / grain);
  return { step, starts: range(Math.floor((high - low) / step) + 1).map((at) => low + at * step) };
}

// Columns that are lit or grey keep the bins that they were lit for, if the weights are fine enough for those.
function binned(spreads, lighting) {
  let { step, starts } = bins(spreads);
  if (lighting.length > 1 && spreads[0].grain === 1) {
    starts = lighting.map(([start]) => start);
    step = starts[1] - starts[0];
  }
  return starts.map((start, at) => {
    const low = at ? start : Math.min(...spreads.map(({ least }) => least));
    const stop = at < starts.length - 1 ? start + step : Math.max(...spreads.map(({ most }) => most)) + 1;
    let label = `${low}–${stop - 1}`;
    if (stop - low === 1) label = `${low}`;
    else if (low < start) label = `≤${stop - 1}`;
    else if (stop > start + step) label = `≥${low}`;
    const lit = (lighting.findLast(([from]) => from < start + step / 2) ?? lighting[0])?.[1] ?? true;
    return { label, lit, amounts: spreads.map((spread) => within(spread, low, stop)) };
  });
}

function histogram({ title, series, spreads, lighting = [] }) {
  const rows = binned(spreads, lighting);
  const top = Math.max(...valuesOf(rows.map(({ amounts }) => amounts))) || 1;
  const columns = rows.length * spreads.length;
  const ticks = scale([top], true).filter((tick) => tick > 0 && tick <= top);
  const slots = each(rows, ({ label, lit, amounts }) => {
    const inner = each(amounts, ({ value }, at) => {
      const share = part(columns <= 12 ? "share" : "share extra", `${rounded(100 * value, 0)}%`);
      const style = `height:${length(value && Math.max(value / top, 0.005))};background:${lit ? colourOf(at) : GREY}`;
      return part("column", columns <= 22 && value >= 0.005 ? share : "", style);
    });
    const said = amounts.map((amount, at) => `${series[at] ?? ""} ${label}: ${inFull(amount)}`.trim());
    return part("slot", inner, "", "span", { title: said.join("; ") });
  });
  const plot = part("plot columns", each(ticks, (tick) => gridline(tick, tick / top, true)) + slots, "", "div");
  const drawing = picture("Chance", plot + axis(rows.map(({ label }) => label), title), saidOf(rows));
  return titled("Chance", keysOf(series), part("frame", drawing, `max-width:${64 * rows.length + 40}px`, "div"));
}

// Curves. A point is shares of the plot, from its left and its bottom.

function band(points, colour) {
  const moved = (share, pixels) => (Math.abs(pixels) > 0.25 ? `calc(${length(share)} + ${pixels.toFixed(1)}px)` : length(share));
  const edge = (side) =>
    points.map(({ x, y }, at) => {
      const before = points[at - 1] ?? points[at];
      const after = points[at + 1] ?? points[at];
      const slope = Math.atan2(after.y - before.y, 2 * (after.x - before.x));
      return `${moved(x, side * Math.sin(slope))} ${moved(1 - y, side * Math.cos(slope))}`;
    });
  return part("line", "", `color:${colour};clip-path:polygon(${[...edge(-1.3), ...edge(1.3).reverse()]})`);
}

function bands(points, series) {
  const runs = [[]];
  for (const point of points) point ? runs.at(-1).push(point) : runs.push([]);
  return each(runs, (run) => (run.length ? band(run, colourOf(series)) : ""));
}

function leaning(points, at) {
  const [before, after] = [points[at - 1] ?? points[at], points[at + 1] ?? points[at]];
  if (Math.abs(after.y - before.y) <= 0.9 * (after.x - before.x) || at === 0 || at === points.length - 1) return "";
  return after.y > before.y ? " rising" : " falling";
}

function flags({ xs, lines, chances, mark }, points) {
  const x = across(mark, xs.length);
  const [toward, side] = x < 0.6 ? [1, `left:${length(x)}`] : [-1, `right:${length(1 - x)}`];
  const here = range(lines.length).filter((series) => points[series][mark]);
  const heightOf = (series, at = mark) => (points[series][at] ?? points[series][mark]).y;
  const rise = here.reduce((sum, series) => sum + heightOf(series, mark + toward) - heightOf(series), 0);
  const upward = here.toSorted((one, other) => heightOf(one) - heightOf(other));
  const heights = [];
  for (const series of upward) {
    heights.push(Math.max(heightOf(series) + (rise > 0 ? -FLAG : FLAG) / 2, (heights.at(-1) ?? -FLAG / 2) + FLAG));
  }
  return each(here, (series) => {
    const at = upward.indexOf(series);
    const y = Math.min(heights[at], 1.04 - FLAG * (here.length - 1 - at));
    const text = (lines.length > 1 ? `${signOf(series)} ` : "") + safe(figure(lines[series][mark], chances));
    return part("flag backed", text, `${side};bottom:${length(y)};border-color:${colourOf(series)}`);
  });
}

function plotOf(chart) {
  const { series, xs, xName, lines, chances, mark = null, aim = null } = chart;
  const ticks = scale([...valuesOf(lines), aim ?? 0], chances);
  const up = (value) => (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
  const points = lines.map((line) => line.map((one, at) => one && { x: across(at, xs.length), y: up(one.value) }));
  const place = ({ x, y }) => `left:${length(x)};bottom:${length(y)}`;
  let drawn = each(ticks, (tick) => gridline(tick, up(tick), chances));
  if (aim !== null) {
    const present = points[0].filter(Boolean);
    const side = present[0]?.y > present.at(-1)?.y ? "right:4px" : "left:4px";
    drawn += part("aim", part("goal", `aim ${level(aim, chances)}`, side), `bottom:${length(up(aim))}`);
  }
  if (mark !== null) drawn += part("mark", "", `left:${length(across(mark, xs.length))}`);
  drawn += each(points, bands);
  drawn += each(points, (line, one) =>
    each(line, (point, at) => {
      if (!point || (at - (mark ?? 0)) % Math.ceil(xs.length / MOST_DOTS)) return "";
      const usual = xs.length > 24 ? "dot dense" : "dot";
      const title = `${series[one] ?? ""}, ${xName} ${xs[at]}: ${inFull(lines[one][at], chances)}`;
      return part(at === mark ? "dot marked" : usual, shapeOf(one), `${place(point)};color:${colourOf(one)}`, "span", { title });
    }),
  );
  const every = Math.ceil(xs.length / 7);
  drawn += each(lines.length === 1 ? lines[0] : [], (amount, at) => {
    if (!amount || (xs.length - 1 - at) % every || (mark !== null && Math.abs(at - mark) < (xs.length > 5 ? 0.32 * xs.length : 1))) return "";
    const text = chances && xs.length > 5 ? wholePercent(amount) : figure(amount, chances);
    return part(`point${leaning(points[0], at)}`, safe(text), place(points[0][at]));
  });
  if (mark !== null && lines.length <= MOST_FLAGS) drawn += flags(chart, points);
  return part("plot", drawn, "", "div");
}

// One that is `clicked` has a button over each x.
function curve(chart) {
  const { title, series, xs, xName, lines, chances, mark = null, clicked } = chart;
  const saidAt = (at) => `${xName} ${xs[at]}: ${lines.map((line, one) => `${series[one]} ${figure(line[at], chances)}`.trim()).join(", ")}`;
  const said = lines.map((line, one) => `${series[one] ?? ""}: ${xs.map((x, at) => `${x} ${figure(line[at], chances)}`).join(", ")}`);
  if (mark !== null) said.unshift(`marked at ${saidAt(mark)}`);
  const keys = (lines.length > 1 ? series : []).map((name, one) => {
    const there = mark !== null && lines.length > MOST_FLAGS ? ` <b>${safe(figure(lines[one][mark], chances))}</b>` : "";
    return `<span style="color:${colourOf(one)}">━${shapeOf(one)}━</span> ${safe(name)}${there}`;
  });
  let inner = picture(title, plotOf(chart) + axis(xs, xName, mark), said);
  if (clicked) {
    const button = (_, at) =>
      `<button type="button" title="${safe(saidAt(at))}" data-at="${at}" tabindex="${at === mark ? 0 : -1}" aria-current="${at === mark}"></button>`;
    inner += part("stops", each(xs, button), "", "div", { role: "toolbar", "aria-label": `Set ${xName}` });
  }
  return titled(title, keys, part("frame", inner, "", "div"));
}

function atLeast({ title, series, spreads }) {
  const { starts } = bins(spreads);
  const lines = spreads.map((spread) => starts.map((start) => within(spread, start, Infinity)));
  return curve({ title: "", series, xs: starts.map(String), xName: title, lines, chances: true });
}

