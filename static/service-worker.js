// Keeps each release of the site in a cache of its own.
//
// A release takes charge only once it is whole, and then serves the pages that are loaded from then on. Open
// tabs carry on with theirs: scripts and modules are named for their build, so each is found in its own cache.

/**
 * scripts/seal-site fills this in. `sealed` has the SHA-256 of each script, module and stylesheet, in hexadecimal.
 * @type {{ id: string, sealed: Record<string, string>, loose: string[] }}
 */
const RELEASE = { id: "", sealed: {}, loose: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
/** Every site on a host shares its caches. No address has a space, so this starts the names of this site's alone. */
const PREFIX = `credence ${SCOPE} `;
const CACHE = PREFIX + RELEASE.id;
const PAGE = "index.html";
/** A host may change these at any time, so the network is asked first. */
const EDITABLE = /^(labs|docs)\//;
/** A crowded network may neither answer nor fail. */
const PATIENCE_MS = 3000;

/** The caches of this site's releases, with this release's first. */
async function cacheNames() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  return [CACHE, ...others];
}

/**
 * @param {string} file
 * @param {string} cacheName
 */
function kept(file, cacheName = CACHE) {
  return caches.match(SCOPE + file, { cacheName, ignoreVary: true }).catch(() => undefined);
}

/**
 * A browser takes no redirected reply as a page, so the content is wrapped anew.
 * @param {string} file
 * @param {Response} reply
 */
async function keep(file, reply) {
  const copy = new Response(reply.body, reply);
  // WebKit would otherwise hold it in memory, and fail a worker's request for it once the release has changed.
  copy.headers.set("Cache-Control", "no-store");
  await (await caches.open(CACHE)).put(SCOPE + file, copy);
}

/**
 * @param {string} file
 * @param {string} integrity
 */
async function download(file, integrity = "") {
  const reply = await fetch(SCOPE + file, { cache: "no-cache", integrity });
  // A host may refuse a file that it does not have, rather than say so.
  if (!reply.ok && ![403, 404, 410].includes(reply.status)) throw new Error(`${file}: ${reply.status}`);
  return reply;
}

/**
 * Brings the copy of a file that the host may change, or take away, up to date.
 * @param {string} file
 */
async function refresh(file) {
  const reply = await download(file);
  const updating = reply.ok ? keep(file, reply.clone()) : caches.open(CACHE).then((cache) => cache.delete(SCOPE + file));
  // Full storage must not withhold the file from the page.
  await updating.catch(() => {});
  return reply;
}

/** The index is read here, because a host may have added labs since the build. */
async function refreshLabs() {
  const index = await refresh("labs/index");
  const names = index.ok ? (await index.text()).split("\n").map((line) => line.trim()) : [];
  await Promise.all(names.filter((name) => /^[\w-]+$/.test(name)).map((name) => refresh(`labs/${name}.md`)));
}

/** @param {[string, string]} entry */
async function keepSealed([file, digest]) {
  if (await kept(file)) return;
  const bytes = digest.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  await keep(file, await download(file, `sha256-${btoa(bytes)}`));
}

/** Fails if the host has only a part of this release, or has another. The page comes last, and marks it as whole. */
async function keepRelease() {
  const page = await download(PAGE);
  if (!(await page.clone().text()).includes(RELEASE.id)) throw new Error("The host has another release.");
  const { sealed, loose } = RELEASE;
  const tasks = [...Object.entries(sealed).map(keepSealed), ...loose.map(refresh), refreshLabs()];
  try {
    await Promise.all(tasks);
    await keep(PAGE, page);
  } catch (error) {
    // A part of a release is of no use, and takes room that saved work may need.
    await Promise.allSettled(tasks);
    if (!(await kept(PAGE))) await caches.delete(CACHE);
    throw error;
  }
}

/** Only a tab that is open already can need an earlier release, and a later one may be on its way. */
async function dropUnusedReleases() {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  const { installing, waiting } = worker.registration;
  if (installing || waiting || tabs.some((tab) => tab.url.startsWith(SCOPE))) return;
  await Promise.all((await cacheNames()).slice(1).map((name) => caches.delete(name)));
}

/** @param {FetchEvent} event */
async function servePage(event) {
  event.waitUntil(dropUnusedReleases());
  const page = await kept(PAGE);
  // Another application on the host may have emptied every cache.
  event.waitUntil((page ? refreshLabs() : keepRelease()).catch(() => {}));
  return page ?? fetch(event.request);
}

/**
 * @param {FetchEvent} event
 * @param {string} file
 */
async function serveEditable(event, file) {
  const fresh = refresh(file);
  event.waitUntil(fresh.catch(() => {}));
  const copy = await kept(file);
  if (!copy) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fresh.catch(() => copy), late]);
}

/**
 * @param {FetchEvent} event
 * @param {string} file
 */
async function serveBuilt(event, file) {
  for (const name of await cacheNames().catch(() => [])) {
    const copy = await kept(file, name);
    if (copy) return copy;
  }
  return fetch(event.request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepRelease().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(SCOPE)) return;
  const file = url.slice(SCOPE.length).split(/[?#]/)[0];
  if (mode !== "navigate") {
    event.respondWith(EDITABLE.test(file) ? serveEditable(event, file) : serveBuilt(event, file));
  } else if (file === "" || file === PAGE) {
    event.respondWith(servePage(event));
  }
});
