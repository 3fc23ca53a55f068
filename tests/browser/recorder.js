// Notes what Chromium's driver would log as errors, for the browsers whose drivers have no log.
// The notes are in session storage so that they outlast the page.

/** @param {unknown} error */
function note(error) {
  sessionStorage.setItem("errors", JSON.stringify([...JSON.parse(sessionStorage.getItem("errors") ?? "[]"), String(error)]));
}

const logError = console.error;
console.error = (...parts) => {
  note(parts.join(" "));
  logError(...parts);
};
addEventListener("error", (event) => note(event.error?.stack ? `${event.message} at ${event.error.stack}` : event.message ?? /** @type {Element} */ (event.target).outerHTML), true);
addEventListener("unhandledrejection", (event) => note(event.reason));
addEventListener("securitypolicyviolation", (event) => note(`${event.violatedDirective} refused ${event.blockedURI}`));
