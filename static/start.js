// Starts the page, or says why it cannot. Once the first fit is over, it has the site kept for use offline.
// It keeps to syntax that older browsers can read, since it is they who need its message.

const script = /** @type {HTMLElement} */ (document.querySelector("script[data-app]"));
const { app, wasm, worker } = /** @type {Record<string, string>} */ (script.dataset);
const root = document.documentElement;

/** A module whose one function makes a SIMD vector. */
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
const ADVICE = "Use a recent Chrome, Edge, Firefox or Safari, and turn off any lockdown or high-security mode for this site.";

/** @returns {string | undefined} */
function missingFeature() {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(new Uint8Array(SIMD))) return "WebAssembly SIMD";
  if (typeof Worker !== "function") return "web workers";
  return undefined;
}

/** @param {string} message */
function giveUp(message) {
  const notice = document.createElement("p");
  notice.className = "not-started";
  notice.setAttribute("role", "alert");
  notice.textContent = message;
  document.body.textContent = "";
  document.body.append(notice);
  root.dataset.fit = "failed";
}

async function start() {
  const glue = await import(app);
  await glue.default({ module_or_path: wasm });
}

/**
 * Starts a worker beside the page, so that it has loaded and warmed up by the time that it is wanted.
 * The page takes it over by calling `adoptWorker`, and then hears whatever it has missed.
 */
function startWorker() {
  const early = new Worker(`${worker}?first`);
  /** @type {Event[]} */
  const missed = [];
  early.onmessage = early.onerror = (/** @type {Event} */ event) => missed.push(event);
  const adoptWorker = () => {
    Reflect.deleteProperty(globalThis, "adoptWorker");
    early.onmessage = early.onerror = null;
    queueMicrotask(() => missed.forEach((event) => early.dispatchEvent(event)));
    return early;
  };
  Object.assign(globalThis, { adoptWorker });
}

/** @param {() => void} action */
function afterFirstFit(action) {
  new MutationObserver((_, observer) => {
    if (root.dataset.fit === "running") return;
    observer.disconnect();
    action();
  }).observe(root, { attributeFilter: ["data-fit"] });
}

/** @param {Error} error */
function explain(error) {
  const cause = `(${error.message})`;
  giveUp(`Credence could not be loaded. Check your connection and reload the page. Any saved work is untouched. ${cause}`);
}

/** @param {string} reason */
function offerReload(reason) {
  document.querySelectorAll(".reload-offer").forEach((earlier) => earlier.remove());
  const note = document.createElement("div");
  note.className = "reload-offer";
  note.setAttribute("role", "alert");
  note.append(reason);
  /** @type {(name: string, action: () => void) => void} */
  const addButton = (name, onclick) =>
    note.append(Object.assign(document.createElement("button"), { className: "small", textContent: name, onclick }));
  addButton("Reload", () => location.reload());
  addButton("Later", () => note.remove());
  document.body.append(note);
}

/**
 * A panic or a lack of memory ends in a trap, after which the page may no longer answer.
 * @param {ErrorEvent} event
 */
function noticeCrash({ error }) {
  if (error instanceof WebAssembly.RuntimeError) {
    offerReload("Credence has stopped, through a fault or a lack of memory. Reloading brings back your saved work.");
  }
}

/** It fails on a host without HTTPS, and where storage is blocked. The site then works online only. */
async function keepOffline() {
  const workers = navigator.serviceWorker;
  const address = new URL("service-worker.js", location.href).href;
  // A site in a folder above this one may have had charge of the page until now.
  const isKept = () => workers.controller !== null && workers.controller.scriptURL === address;
  root.toggleAttribute("data-kept", isKept());
  workers.addEventListener("controllerchange", () => {
    if (root.hasAttribute("data-kept")) offerReload("A new version of Credence is ready.");
    root.toggleAttribute("data-kept", isKept());
  });
  await new Promise((resolve) => afterFirstFit(() => resolve(0)));
  await workers.register(address);
}

const missing = missingFeature();
if (missing) {
  giveUp(`Credence needs ${missing}, which this browser lacks or has turned off. ${ADVICE}`);
} else {
  start().catch(explain);
  addEventListener("error", noticeCrash);
  // Only the home page fits without the worker.
  if (/\w/.test(location.hash)) startWorker();
  else afterFirstFit(startWorker);
  // A fit that is embedded in another page keeps nothing.
  if (!location.hash.startsWith("#/embed")) keepOffline().catch(() => {});
}
