// Put ahead of a worker's loader, this lets a test make the worker fail in the ways that a machine would.

/** @type {WebAssembly.Memory} */
let memory;
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const made = await instantiate(source, imports);
  memory = /** @type {WebAssembly.Memory} */ (made.instance.exports.memory);
  return made;
};

/** Takes all the address space that is left, and touches none of it. */
function starve() {
  for (let pages = 1 << 15; pages >= 1; pages /= 2) {
    try {
      memory.grow(pages);
    } catch {
      // Less may still fit.
    }
  }
}

const faults = new BroadcastChannel("faults");
faults.onmessage = ({ data }) => {
  if (data !== "heard") faults.postMessage("heard");
  if (data === "starve") starve();
  if (data === "crash") throw new Error("a fault");
  while (data === "hang");
};
