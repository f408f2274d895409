"""The part that runs in the browser, on Pyodide or MicroPython."""
