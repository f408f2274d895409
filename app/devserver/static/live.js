// What has to work while Python is broken: reloading on a change, and showing the error.
(() => {
  const { version, port, scriptLine } = document.currentScript.dataset;
  const shown = new Set();

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // The innermost frame in a file of this checkout. Each interpreter has its own name for the
  // script in index.html, and counts its lines from the tag.
  function titleOf(traceback) {
    for (const [, file, line] of [...traceback.matchAll(/File "([^"]+)", line (\d+)/g)].reverse()) {
      const module = file.match(/^(?:.*\/)?((?:shortlist|fewer|devserver)\/.+)/);
      if (module) return `Python error in app/${module[1]}, line ${line}`;
      if (file === "index.html" || file === "pyscript.toml") return `Error in ${file}, line ${line}`;
      if (+scriptLine && (file === "<exec>" || file === "<stdin>")) {
        return `Python error in index.html, line ${+scriptLine + +line}`;
      }
    }
    return "Python error";
  }

  function showError(text) {
    const title = titleOf(text);
    if (shown.has(title) || shown.size >= 5) return;
    shown.add(title);
    if (shown.size === 1) {
      const close = () => { shown.clear(); box.remove(); };
      const hide = make("button", { type: "button", onclick: close }, "Hide");
      const box = make("div", { id: "dev-errors", role: "alert", tabIndex: 0 }, hide);
      document.body.append(box);
    }
    document.getElementById("dev-errors").append(make("h2", {}, title), make("pre", {}, text));
  }

  // Whoever catches an exception, fewer or PyScript, writes its traceback to the console.
  function notice(value) {
    const text = String(value?.message ?? value);
    if (/File "[^"]+", line \d+/.test(text)) showError(text);
  }
  const logError = console.error;
  console.error = (...values) => { logError(...values); values.forEach(notice); };
  addEventListener("error", (event) => notice(event.error));
  addEventListener("unhandledrejection", (event) => notice(event.reason));
  for (const block of document.querySelectorAll("[data-traceback]")) {
    block.remove();
    showError(block.textContent);
  }

  let socket = null;
  let retries = 0; // A server that is restarting keeps its port open, and answers when it can.
  let since = Math.floor(performance.timeOrigin);

  function connect() {
    if (socket || location.port !== port) return; // A proxy in between may not pass a WebSocket.
    socket = new WebSocket(`ws://${location.host}/dev/live?since=${since}`);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.version && message.version !== version) return location.reload();
      if ("restarting" in message) retries = message.restarting ? 3 : 0;
      message.errors?.forEach(showError);
      if (message.faults) {
        window.devFaults = JSON.stringify(message.faults);
        dispatchEvent(new Event("devfaults"));
      }
    };
    socket.onclose = () => {
      socket = null;
      since = Date.now();
      if (retries-- > 0) connect();
    };
  }

  // Browsers log each failed connection, so a stopped server is tried again only on a sign that
  // it is back: it has answered the page, or the developer has returned to this window.
  new PerformanceObserver((entries) => {
    const answered = (entry) => entry.transferSize && performance.timeOrigin + entry.startTime > since;
    if (entries.getEntries().some(answered)) connect();
  }).observe({ type: "resource" });
  addEventListener("focus", connect);
  addEventListener("pageshow", connect);
  // An open socket would keep the page out of the back/forward cache.
  addEventListener("pagehide", () => {
    if (!socket) return;
    socket.onclose = null;
    socket.close();
    socket = null;
  });
})();
