// Starts a worker. scripts/finish-site copies this to NAME_loader.js, beside NAME.js and NAME_bg.wasm.

const stem = location.pathname.replace(/_loader\.js$/, "");
importScripts(`${stem}.js`);
/** @type {(options: { module_or_path: string }) => Promise<unknown>} */
// @ts-expect-error The imported script declares it.
const load = wasm_bindgen;
// A rejected promise would not reach the worker's owner, which would wait for ever.
load({ module_or_path: `${stem}_bg.wasm` }).catch(reportError);
