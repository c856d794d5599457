// Shows the kernel's HTML and tells the kernel what was clicked. Every decision is the kernel's.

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

function render({ model, el }) {
  const body = document.createElement("div");
  const voice = document.createElement("div");
  voice.className = "wod-voice";
  voice.setAttribute("aria-live", "polite");
  el.classList.add("wod-live");
  el.append(body, voice);

  function draw() {
    const focused = body.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
    const folds = new Map([...body.querySelectorAll("details")].map((fold) => [fold.firstChild.textContent, fold.open]));
    body.innerHTML = model.get("html");
    for (const fold of body.querySelectorAll("details")) {
      fold.open = folds.get(fold.firstChild.textContent) ?? false;
    }
    if (focused !== undefined) {
      const same = [...body.querySelectorAll("button")].find((button) => button.dataset.key === focused);
      body.tabIndex = -1;
      (same ?? body).focus({ preventScroll: true });
    }
  }

  function redraw() {
    draw();
    voice.textContent = model.get("spoken");
  }

  body.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button || button.getAttribute("aria-disabled") === "true") return;
    if (button.dataset.copy) copy(button);
    else model.send({ act: button.dataset.act });
  });
  // JupyterLab would take Enter and Space for its own cell commands.
  body.dataset.lmSuppressShortcuts = "true";
  body.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") event.stopPropagation();
  });
  model.on("change:html", redraw);
  draw();
  return () => model.off("change:html", redraw);
}

export default { render };
