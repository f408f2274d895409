// The page until Python has started, or where it cannot start.
//
// Its forms work with no script at all. This sends them in place, so that the reader keeps their
// place and the runtime goes on downloading, and then draws what the server now has.
// shortlist/browser/startup.py is the other side of the events and the data attributes here.

(() => {
  const PYTHON_IS_LATE = 15_000;
  const MAX_IDS = 100; // As in shortlist/contract/limits.py.
  const SENT = "shortlist:sent-early";
  const root = document.documentElement;
  const boot = document.getElementById("boot");
  if (!boot) return;

  const isReady = () => "ready" in root.dataset;
  const regions = (page) => [...page.querySelectorAll("main > [id]")];
  let served = new Map(regions(document).map((region) => [region.id, region.outerHTML]));
  let [sending, redraws] = [0, 0];
  const unsent = new Map(); // By a form's address, the button that was pressed last.

  function storage(use) {
    try {
      return use();
    } catch {
      return null; // The browser allows this site no storage.
    }
  }

  function say(text, kind = "notice") {
    const note = Object.assign(document.createElement("p"), { className: kind, textContent: text });
    if (!isReady()) document.getElementById("status").replaceChildren(...(text ? [note] : []));
    document.getElementById("announcer").textContent = text;
  }

  // Once Python has read the page's data, only Python may draw.
  async function redraw() {
    const turn = ++redraws;
    if (!("taken" in boot.dataset)) {
      const reply = await fetch(addressKeepingRows()).catch(() => null);
      const html = reply?.ok ? await reply.text().catch(() => "") : "";
      const page = new DOMParser().parseFromString(html, "text/html");
      if (turn !== redraws) return;
      if (!("taken" in boot.dataset) && page.getElementById("boot") && window.Idiomorph) {
        const before = served;
        served = new Map(regions(page).map((region) => [region.id, region.outerHTML]));
        const morph = (id, html) =>
          Idiomorph.morph(document.getElementById(id), html, { ignoreActiveValue: isTyping() });
        if (String([...before.keys()]) !== String([...served.keys()])) {
          morph("main", page.getElementById("main").outerHTML);
        } else {
          for (const [id, html] of served) if (html !== before.get(id)) morph(id, html);
        }
        boot.textContent = page.getElementById("boot").textContent;
        return;
      }
    }
    boot.dataset.stale = "";
    dispatchEvent(new Event("sentearly"));
  }

  // A vote shifts the order of best matches, but rows that are in use must stay where they are.
  function addressKeepingRows() {
    const url = new URL(location.href);
    const rows = [...document.querySelectorAll("#rows > [data-job-id]")].slice(0, MAX_IDS);
    if (rows.length && (scrollY || document.querySelector("#rows:is(:hover, :focus-within)"))) {
      url.searchParams.set("rows", rows.map((row) => row.dataset.jobId).join());
    }
    return url;
  }

  const isTyping = () => document.activeElement.matches("input, textarea");

  // Returns whether the server answered.
  async function send(url, options, form) {
    [sending, redraws] = [sending + 1, redraws + 1];
    form.ariaBusy = "true";
    const headers = { Accept: "application/json" };
    const reply = await fetch(url, { headers, ...options }).catch(() => null);
    if (reply?.ok) {
      say(form.dataset.done ?? "");
    } else {
      const problem = await reply?.json().catch(() => null);
      const reason = problem?.detail ?? "The server could not be reached.";
      say(`That was not saved. ${reason}`, "problem");
    }
    if (!--sending) await redraw();
    form.ariaBusy = null;
    return reply !== null && reply.status < 500 && reply.status !== 429;
  }

  // The second half of a double click would land on the next card, or take the vote back.
  addEventListener("click", (event) => {
    if (!isReady() && event.detail > 1 && event.target.closest("[data-early]")) {
      event.preventDefault();
    }
  });

  addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (isReady() || form.method !== "post") return;
    event.preventDefault();
    const [url, body] = [form.action, new URLSearchParams(new FormData(form, submitter))];
    const isVote = url.includes("/forms/vote");
    if (isVote) remember(url, String(body));
    unsent.delete(url);
    if (!(await send(url, { method: "POST", body, keepalive: isVote }, form)) && isVote) {
      unsent.set(url, submitter);
      if (isReady()) pressAgain();
    }
  });

  addEventListener("change", ({ target: field }) => {
    if (isReady() || !field.dataset.put || !field.files.length) return;
    const [file] = field.files;
    const url = `${field.dataset.put}&name=${encodeURIComponent(file.name)}`;
    field.value = "";
    say(`Reading ${file.name}…`);
    send(url, { method: "PUT", body: file }, field.form);
  });

  // Python's outbox can keep what could not be sent from here.
  function pressAgain() {
    if (unsent.size) document.getElementById("status").replaceChildren();
    for (const [url, button] of unsent) if (button.form?.action === url) button.click();
    unsent.clear();
  }

  // If the cookie was lost, these went to a stand-in, and Python will find whose they really are.
  const remembered = () => storage(() => JSON.parse(sessionStorage.getItem(SENT))) ?? [];
  function remember(url, body) {
    const all = [...remembered(), [url, body]].slice(-100);
    storage(() => sessionStorage.setItem(SENT, JSON.stringify(all)));
  }

  // Python counts the view if it starts in time. Reading a page again is no new view.
  function countView() {
    const { view, viewed } = boot.dataset;
    if (isReady() || !view || viewed !== undefined || document.prerendering) return;
    boot.dataset.viewed = "";
    fetch(view, { method: "POST", keepalive: true }).catch(() => delete boot.dataset.viewed);
  }
  if (performance.getEntriesByType("navigation")[0]?.type === "reload") boot.dataset.viewed = "";
  addEventListener("pagehide", countView);
  document.addEventListener("visibilitychange", () => document.hidden && countView());

  // Without Python, scores come with the page, which is read again at Fibonacci intervals.
  function awaitScores(wait, next) {
    if (isReady() || wait > 600 || !document.querySelector("[data-score-state=pending]")) return;
    setTimeout(async () => {
      if (!document.hidden && !sending && !("taken" in boot.dataset)) await redraw();
      awaitScores(next, wait + next);
    }, wait * 1000);
  }
  setTimeout(
    () => {
      if (!document.hidden) countView();
      awaitScores(1, 2);
    },
    window.WebAssembly ? PYTHON_IS_LATE : 0,
  );

  const isQueuedVote = (key) => key.includes(":report:") && /"yes"|"maybe"/.test(localStorage[key]);
  if (storage(() => Object.keys(localStorage).some(isQueuedVote))) root.dataset.queued = "";

  addEventListener("pythonready", async () => {
    pressAgain();
    const sent = remembered();
    storage(() => sessionStorage.removeItem(SENT));
    if ("recovered" in boot.dataset && sent.length) {
      const headers = { Accept: "application/json" };
      for (const [url, fields] of sent) {
        const body = new URLSearchParams(fields);
        await fetch(url, { method: "POST", headers, body }).catch(() => null);
      }
      redraw();
    }
  });
})();
