// What a user does in the benchmark, and the stopwatch. It runs in each page before the page's own scripts.

const root = () => document.documentElement;
/** @type {(css: string, scope?: ParentNode) => HTMLInputElement[]} */
const all = (css, scope = document) => Array.from(scope.querySelectorAll(css));
/** @type {(ms: number) => Promise<void>} */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @type {() => Promise<void>} */
const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
/** @type {(values: number[]) => number} */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @type {number[]} */
const longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });

/** The time that each block's last button took, which is never under 400 ms. */
const runs = new Map();

/** When the first fit was shown, since 1970 and since the page was asked for. */
const firstFit = new Promise((resolve) => {
  const check = () => root().dataset.fit === "done" && resolve([Date.now(), performance.now()]);
  new MutationObserver(check).observe(document, { subtree: true, attributeFilter: ["data-fit"] });
});

/** @param {() => unknown} condition */
async function until(condition) {
  while (!condition()) await painted();
}

/** @param {() => unknown} action */
async function time(action) {
  const start = performance.now();
  await action();
  await painted();
  return performance.now() - start;
}

async function settle() {
  await sleep(400);
  await until(() => root().dataset.fits !== "busy");
}

/** The longest task since the last call. Those under 50 ms count as 0. */
async function longestTask() {
  await sleep(1000);
  return Math.max(0, ...longTasks.splice(0));
}

/** @type {(field: HTMLInputElement, value: string | number) => void} */
function enter(field, value) {
  field.value = String(value);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {(name: RegExp, scope?: ParentNode) => HTMLElement[]} */
const buttons = (name, scope) => all("button:enabled", scope).filter((button) => name.test(button.ariaLabel ?? button.innerText));

/**
 * Answers a question somehow, opens a reveal, or runs a widget's fits. False if the lab has no more blocks.
 * @param {number} idx
 */
async function playBlock(idx) {
  const block = all("[data-block]")[idx];
  if (!block) return false;
  block.scrollIntoView();
  const worked = all("button", block).find((button) => button.textContent === "Use the worked answer");
  if (worked) {
    worked.click();
  } else if (block.matches(".question")) {
    const [field] = all("input, textarea", block);
    if (/radio|checkbox/.test(field.type)) field.click();
    else enter(field, 1.5);
    await painted();
    all("form button:enabled", block)[0]?.click();
  } else {
    const starters = /^(Run(?! longer| again)|Nested sampling|Short ann|Global search|Fit )/;
    for (const button of buttons(block.matches(".reveal") ? /./ : starters, block)) {
      const ms = await time(() => (button.click(), settle()));
      runs.set(block.dataset.block, ms);
    }
  }
  await painted();
  return true;
}

/** @type {(slider: HTMLInputElement, share: number) => void} */
const slide = (slider, share) => enter(slider, +slider.min + (+slider.max - +slider.min) * share);

/**
 * Drags a slider a step in each frame. Gives its name and the median time that the page takes over a step.
 * @param {number} idx
 */
async function drag(idx) {
  const slider = all("input[type=range]:enabled")[idx];
  if (!slider) return null;
  slider.scrollIntoView({ block: "center" });
  await settle();
  const [original, steps] = [slider.value, /** @type {number[]} */ ([])];
  for (let step = 0; step < 15; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slide(slider, 0.2 + 0.03 * step);
    // A task that is queued within a frame runs once that frame has been drawn.
    await sleep(0);
    steps.push(performance.now() - start);
  }
  enter(slider, original);
  return [`${slider.closest("[data-block]")?.getAttribute("data-block")}, ${slider.ariaLabel}`, median(steps)];
}

/**
 * The median time from a move of a live fit's slider to its new numbers.
 * @param {string} block
 */
async function refit(block) {
  const [[slider], times] = [all(`${block} input[type=range]`), /** @type {number[]} */ ([])];
  const numbers = () => all(`${block} table`)[0].textContent;
  slider.scrollIntoView();
  for (let step = 0; step < 15; step++) {
    await settle();
    const before = numbers();
    times.push(await time(() => (slide(slider, 0.1 + 0.045 * step), until(() => numbers() !== before))));
  }
  return median(times);
}

/** The time to add the last quantity to the corner plot, once all the others are in. */
async function widenCorner() {
  let ms = NaN;
  for (const box of all(".corner .quantities input:not(:checked):enabled")) ms = await time(() => box.click());
  return ms;
}

/** Each download that is on offer, with the time until the browser is given the file. */
async function exportAll() {
  const times = [];
  for (const button of buttons(/^(Download |Report|Summary|Draws|Save$)/)) {
    const saving = () => new Promise((resolve) => ((HTMLAnchorElement.prototype.click = () => resolve(null)), button.click()));
    times.push([button.ariaLabel ?? button.innerText, await time(saving)]);
  }
  return times;
}

Object.assign(window, { user: { firstFit, longestTask, runs, playBlock, drag, refit, widenCorner, exportAll } });
