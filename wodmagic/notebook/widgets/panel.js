// Shows the kernel's HTML and tells the kernel what was clicked. Every decision is the kernel's. It follows drawing.js.

async function copy(button) {
  const source = button.parentElement.querySelector(".wod-copy");
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    window.getSelection().selectAllChildren(source);
    button.textContent = "Selected";
  }
}

// JupyterLab and Notebook 7 have a notebook behind the widget. Other front ends do not.
function notebookOf(model) {
  return model.widget_manager?.context;
}

// A reopened page has forgotten its display ids, so the saved twin is found as the output before the widget's own.
function saveTwin(model) {
  const { model: id, data } = model.get("twin");
  const cells = notebookOf(model)?.model?.cells;
  for (let at = 0; id && cells && at < cells.length; at++) {
    const outputs = cells.get(at).outputs;
    for (let place = 1; outputs && place < outputs.length; place++) {
      const twin = outputs.get(place - 1);
      const own = outputs.get(place).data["application/vnd.jupyter.widget-view+json"]?.model_id === id;
      if (own && twin.data["text/html"] !== data["text/html"]) twin.setData({ data });
    }
  }
}

function initialize({ model }) {
  model.on("change:twin", () => saveTwin(model));
}

// Once its kernel is gone a card could only swallow clicks. Without its class, the twin shows in its place.
function giveWayWithKernel(model, el) {
  const session = notebookOf(model)?.sessionContext;
  const retire = () => {
    el.classList.remove("wod-live");
    el.inert = true;
  };
  const onStatus = (_, status) => ["restarting", "autorestarting", "terminating", "dead"].includes(status) && retire();
  const onKernel = (_, change) => change.oldValue && retire();
  session?.statusChanged.connect(onStatus);
  session?.kernelChanged.connect(onKernel);
  const classic = model.widget_manager?.notebook?.events;
  const endings = "kernel_restarting.Kernel kernel_autorestarting.Kernel kernel_killed.Kernel kernel_dead.Kernel";
  classic?.on(endings, retire);
  return () => {
    classic?.off(endings, retire);
    session?.statusChanged.disconnect(onStatus);
    session?.kernelChanged.disconnect(onKernel);
  };
}

// A button that is replaced or moved while it is held down would lose its click, so drawing waits for the release.
function betweenPresses(body, draw) {
  const listening = new AbortController();
  let held = false;
  let waiting = false;
  const drawUnlessHeld = () => {
    waiting = held;
    if (!held) draw();
  };
  const hold = (event) => {
    held = Boolean(event.target.closest("button")) && (event.button === 0 || event.key === " ");
  };
  const release = () => {
    held = false;
    if (waiting) setTimeout(() => waiting && drawUnlessHeld());
  };
  for (const start of ["pointerdown", "keydown"]) body.addEventListener(start, hold);
  for (const end of ["pointerup", "pointercancel", "keyup", "contextmenu"]) {
    window.addEventListener(end, release, { capture: true, signal: listening.signal });
  }
  window.addEventListener("blur", release, { signal: listening.signal });
  return { draw: drawUnlessHeld, stop: () => listening.abort() };
}

// The second click of a double click is on the same button, or on whatever has been drawn in its place.
// A browser also counts a quick click on a neighbour as a second one.
function repeats(event, button, last) {
  if (event.detail < 2 || !last) return false;
  const { left, right, top, bottom } = last.place;
  const inPlace = event.clientX >= left && event.clientX < right && event.clientY >= top && event.clientY < bottom;
  return inPlace || button.dataset.key === last.key;
}

const ASKING = ".wod-question";
const MAIN = ".wod-moves .wod-main";

function foldKey(fold) {
  return fold.firstChild.dataset.key ?? fold.firstChild.textContent;
}

// What has the keyboard, if that is inside this panel. A panel never takes it from anywhere else.
function focusIn(body) {
  const active = document.activeElement;
  if (!body.contains(active)) return null;
  return {
    key: active.dataset.key,
    typing: active.matches("input"),
    onMain: active.matches(MAIN),
    opening: active.matches('.wod-seat .wod-name[aria-pressed="false"]'),
    asking: Boolean(body.querySelector(ASKING)),
  };
}

// The box of the tools that are open below a name. Under a finger, it would bring up a keyboard that hides them.
function amountBelow(name) {
  if (!name?.matches(".wod-name") || !matchMedia("(pointer: fine)").matches) return null;
  return name.closest(".wod-seat")?.querySelector(".wod-tools input");
}

// A question takes the keyboard, and gives it back to the main button. Tools that open take it for their amount.
function refocus(body, was) {
  const answer = body.querySelector(`${ASKING} input`);
  if (answer && !(was.asking && was.typing)) return answer.focus();
  let next = [...body.querySelectorAll("[data-key]")].find((each) => each.dataset.key === was.key);
  if (!answer && (was.asking || was.onMain)) next = body.querySelector(MAIN);
  else if (was.opening) next = amountBelow(next) ?? next;
  if (next || was.key !== undefined || !body.contains(document.activeElement)) {
    body.tabIndex = -1;
    (next ?? body).focus({ preventScroll: true });
  }
}

// After one initiative, the next that is still to be given.
function focusNextTotal(body, input) {
  const unset = [...body.querySelectorAll(".wod-unset input")];
  if (unset.includes(input)) (unset[unset.indexOf(input) + 1] ?? body.querySelector(MAIN)).focus();
}

function render({ model, el }) {
  const body = document.createElement("div");
  const voice = document.createElement("div");
  voice.className = "wod-voice";
  voice.setAttribute("aria-live", "polite");
  el.classList.add("wod-live");
  el.append(body, voice);

  function entries() {
    return Object.fromEntries([...body.querySelectorAll("input")].map((input) => [input.dataset.entry, input.value]));
  }

  let sent = {};
  function send(act) {
    sent = entries();
    model.send({ act, typed: sent, seen: model.get("clicks") });
  }

  // What has been typed since the click is for the next one.
  function clear({ used }) {
    for (const input of body.querySelectorAll("input")) {
      if (input.dataset.entry !== used) continue;
      input.value = sent[used] && input.value.startsWith(sent[used]) ? input.value.slice(sent[used].length) : "";
    }
  }

  // A fold that names a click is worked out when it is opened.
  function askForOpenFolds() {
    for (const fold of body.querySelectorAll("details[open][data-act]")) {
      model.send({ act: fold.dataset.act });
      delete fold.dataset.act;
    }
  }

  function draw() {
    const focused = focusIn(body);
    const folds = new Map([...body.querySelectorAll("details")].map((fold) => [foldKey(fold), fold.open]));
    const typed = entries();
    redraw(body, model.get("html"));
    for (const input of body.querySelectorAll("input")) input.value = typed[input.dataset.entry] ?? "";
    for (const fold of body.querySelectorAll("details")) {
      fold.open = folds.get(foldKey(fold)) ?? false;
    }
    if (focused) refocus(body, focused);
    askForOpenFolds();
  }

  const drawing = betweenPresses(body, () => {
    draw();
    voice.textContent = model.get("spoken");
  });

  let last = null;
  body.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button && repeats(event, button, last)) return;
    last = button && { key: button.dataset.key, place: button.getBoundingClientRect() };
    if (!button || button.getAttribute("aria-disabled") === "true") return;
    if (button.dataset.copy) copy(button);
    else send(button.dataset.act);
    // Safari does not focus a button that is clicked.
    if (!body.contains(document.activeElement) && event.isTrusted) button.focus({ preventScroll: true });
    if (!body.querySelector(ASKING)) amountBelow(button)?.focus({ preventScroll: true });
  });
  body.addEventListener("keydown", stepAlongCurve);
  body.addEventListener("toggle", askForOpenFolds, true);
  // JupyterLab would take Enter and Space for its own cell commands.
  body.dataset.lmSuppressShortcuts = "true";
  body.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") event.stopPropagation();
    if (event.key !== "Enter") return;
    // A key that is held down must not answer a question that nobody has read.
    if (event.repeat && event.target.closest(".wod-moves")) return event.preventDefault();
    if (!event.target.matches("input")) return;
    event.preventDefault();
    if (!event.target.dataset.enter) return event.target.closest("[role=group]").querySelector("button")?.click();
    if (event.target.value.trim()) send(event.target.dataset.enter);
    focusNextTotal(body, event.target);
  });
  model.on("change:html", drawing.draw);
  model.on("msg:custom", clear);
  draw();
  saveTwin(model);
  const disconnect = giveWayWithKernel(model, el);
  return () => {
    model.off("change:html", drawing.draw);
    drawing.stop();
    model.off("msg:custom", clear);
    disconnect();
  };
}

export default { initialize, render };
