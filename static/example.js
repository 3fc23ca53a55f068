// The worker that fits the home page's example. It is sent the page's compiled module.

/** @param {MessageEvent<WebAssembly.Module>} event */
async function start({ data }) {
  const glue = await import(new URL("app.js", import.meta.url).href);
  await glue.default({ module_or_path: data });
}

// A rejected promise would not reach the page.
addEventListener("message", (event) => start(event).catch(reportError), { once: true });
