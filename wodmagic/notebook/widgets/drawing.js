// Puts new HTML in place of old, and moves its charts from the one to the other. A saved page uses it too.
// The HTML always holds the true figures. Motion is laid over it, and leaves nothing behind.

const GLIDE = { duration: 280, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };
const FILL_TIME = 1000;
const FILL_STEPS = 12;
// The parts that move, and what of their style does.
const MOVING = {
  ".wodc-fill:not(.wodc-rolled), .wodc-layer": ["width"],
  ".wodc-column": ["height"],
  ".wodc-line": ["clipPath"],
  ".wodc-dot, .wodc-point": ["left", "bottom"],
  ".wodc-mark, .wodc-flag": ["left", "right", "bottom"],
};
const glides = new WeakMap();

// Only what differs is replaced, so that the browser lays out and paints less.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.tagName || old.tagName !== fresh.tagName || old.childNodes.length !== fresh.childNodes.length) {
    old.replaceWith(fresh);
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  [...fresh.childNodes].forEach((child, at) => patch(old.childNodes[at], child));
}

function styled(style, properties) {
  return Object.fromEntries(properties.filter((name) => style[name]).map((name) => [name, style[name]]));
}

// Where each such part is on the screen, which may be halfway to where it belongs.
function places(body, selector, properties) {
  return [...body.querySelectorAll(selector)].map((part) => {
    const own = styled(part.style, properties);
    if (glides.get(part)?.playState !== "running" || !part.computedStyleMap) return own;
    const now = part.computedStyleMap();
    return Object.fromEntries(Object.keys(own).map((name) => [name, `${now.get(name.replace("P", "-p"))}`]));
  });
}

// A bar that is new grows from nothing. Anything else that is new is simply there.
function glide(body, selector, properties, before) {
  const parts = body.querySelectorAll(selector);
  const grows = ["width", "height"].includes(properties[0]);
  parts.forEach((part, at) => {
    glides.get(part)?.cancel();
    if (!before.length || (!grows && before.length !== parts.length)) return;
    const from = before[at] ?? { [properties[0]]: "0%" };
    const to = styled(part.style, properties);
    const alike = `${Object.keys(from)}` === `${Object.keys(to)}`;
    if (alike && `${Object.values(from)}` !== `${Object.values(to)}`) glides.set(part, part.animate([from, to], GLIDE));
  });
}

function sampleIn(body) {
  return [...body.querySelectorAll(".wodc-rolled")].map((bar) => bar.closest("[title]").title).join();
}

// Each bar of a sample rises by uneven steps, as its rolls come in.
function fill(body) {
  for (const bar of body.querySelectorAll(".wodc-rolled")) {
    const side = bar.style.height ? "height" : "width";
    const sums = [0];
    while (sums.length <= FILL_STEPS) sums.push(sums.at(-1) + 0.3 + Math.random());
    const frames = sums.map((sum) => ({ [side]: `${(parseFloat(bar.style[side]) * sum) / sums.at(-1)}%` }));
    glides.get(bar)?.cancel();
    glides.set(bar, bar.animate(frames, FILL_TIME));
  }
}

function redraw(body, html) {
  const moves = body.hasChildNodes() && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const moving = moves ? Object.entries(MOVING) : [];
  const before = moving.map(([selector, properties]) => places(body, selector, properties));
  const sample = sampleIn(body);
  const fresh = body.cloneNode();
  fresh.innerHTML = html;
  if (body.childNodes.length !== fresh.childNodes.length) body.replaceChildren(...fresh.childNodes);
  else [...fresh.childNodes].forEach((child, at) => patch(body.childNodes[at], child));
  moving.forEach(([selector, properties], at) => glide(body, selector, properties, before[at]));
  if (moves && sampleIn(body) !== sample) fill(body);
}

// On a curve's buttons, these keys do as they do on a slider.
function stepAlongCurve(event) {
  const stops = event.target.closest(".wodc-stops");
  if (!stops) return;
  const next = {
    ArrowLeft: event.target.previousSibling,
    ArrowRight: event.target.nextSibling,
    Home: stops.firstChild,
    End: stops.lastChild,
  }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  next?.focus();
  next?.click();
}

