// Pyodide, as PyScript is given it: with the page's bundle first on its path.
//
// PyScript would ask for the bundle only once Python has started, and then unpack it file by file.
// The bundle has the `pyscript` package too, compiled, which is found before the source that
// PyScript writes out.
import { loadPyodide as load } from "./pyodide.mjs";

export { version } from "./pyodide.mjs";

const PATH = "/lib/app.zip";

async function bundle() {
  const reply = await fetch(document.getElementById("bundle").href);
  if (!reply.ok) throw new Error(`${reply.url} could not be fetched: ${reply.status}`);
  return new Uint8Array(await reply.arrayBuffer());
}

export async function loadPyodide(options) {
  const [pyodide, zip] = await Promise.all([load(options), bundle()]);
  pyodide.FS.writeFile(PATH, zip);
  pyodide.runPython(`__import__("sys").path.insert(0, "${PATH}")`);
  return pyodide;
}
