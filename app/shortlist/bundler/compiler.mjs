// Calls one function of compiler.py in Pyodide: the request on stdin, the zip on stdout.
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(`${process.argv[2]}/pyodide.mjs`));
const request = await json(process.stdin);

// A fixed hash seed makes the same sources give the same bytes, and so the same URLs.
// A traceback's columns are left out: they compress badly, and there is no source to point into.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ env, stdout: console.error });
try {
  await pyodide.runPythonAsync(readFileSync(new URL("compiler.py", import.meta.url), "utf8"));
  const values = request.arguments.map((value) => pyodide.toPy(value));
  const zip = pyodide.globals.get(request.function)(...values);
  process.stdout.write(zip.toJs());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
