// The page until Python has started, or where it cannot start. docs/offline.md describes it.
//
// Its forms work with no script at all. This keeps the reader's place instead: a vote goes into the
// outbox that Python will take over, another form is sent in place, and the page is then redrawn.
// shortlist/browser/startup.py is the other side of the attributes of #boot.
//
// Besides the frame (#boot, #main and its regions, #status and #announcer), it needs only these:
//
//   data-job-id               on a job's row or card
//   data-action="vote"        on a submit button in it, with the choice as `value`, and aria-pressed
//   data-undecided            on a card that must not be shown once its job has a choice
//   data-early                on any submit button that works before Python
//   data-done                 on a form: what to say once it is saved
//   data-put                  on a file field: where its file is sent
//   data-score-state=pending  on a score that has yet to come
//   id="rows"                 on the parent of rows that keep their order while they are in use

(async () => {
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("readystatechange", parsed));
  }
  const PYTHON_IS_LATE = 15_000;
  const MAX_IDS = 100; // As in shortlist/contract/limits.py.
  const VISITOR = "shortlist:visitor"; // As in shortlist/browser/identity.py.
  const UNREACHABLE = "The server could not be reached.";
  const WAITING = `${UNREACHABLE} Your choices are kept, and will be saved.`;
  const root = document.documentElement;
  const boot = document.getElementById("boot");
  if (!boot) return;

  const isReady = () => "ready" in root.dataset;
  const isTaken = () => "taken" in boot.dataset;
  const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
  const jsonOf = (reply) => reply?.json().catch(() => null);

  // Storage can be forbidden, full or damaged.
  function attempt(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }

  function post(url, value) {
    const headers = { "Content-Type": "application/json" };
    const options = { method: "POST", headers, body: JSON.stringify(value), keepalive: true };
    return fetch(url, options).catch(() => null);
  }

  // Whose page this is. These listeners go on working once Python has started.

  const session = JSON.parse(boot.textContent)?.session; // The offline page has none.
  let owner = session?.id;

  function leaveIfAnothers(event) {
    root.hidden = attempt(() => localStorage.getItem(VISITOR)) !== (boot.dataset.visitor ?? owner);
    if (!root.hidden) return;
    event.stopImmediatePropagation(); // Python would resume, and store its visitor's session again.
    location.reload();
  }
  // A page in the back/forward cache may be painted again before any of its scripts run.
  addEventListener("pagehide", (event) => (root.hidden ||= event.persisted));
  addEventListener("pageshow", (event) => event.persisted && leaveIfAnothers(event));
  addEventListener("storage", (event) => event.key === VISITOR && leaveIfAnothers(event));
  if (!session) return;

  // Drawing

  const regions = (page) => [...page.querySelectorAll("#main > [id]")];
  let served = new Map(regions(document).map((region) => [region.id, region.outerHTML]));
  let [sending, redraws] = [0, 0];
  const problems = new Map(); // By job or form. Each stays until that one is tried again.

  function say(news = "") {
    const problem = [...new Set(problems.values())].join(" ");
    const line = (className, textContent) =>
      textContent ? [Object.assign(document.createElement("p"), { className, textContent })] : [];
    boot.dataset.problem = problem;
    document.getElementById("announcer").textContent = problem || news;
    if (isReady()) return;
    const status = document.getElementById("status");
    status.replaceChildren(...line("problem", problem), ...line("notice", news));
  }

  function fail(subject, reason = UNREACHABLE) {
    problems.set(subject, `That was not saved. ${reason}`);
    say();
    document.getElementById("status").scrollIntoView({ block: "nearest" });
  }

  // Returns whether it drew. Once Python has read the page's data, only Python may draw.
  async function redraw(delivered = []) {
    if (isTaken()) return false;
    const turn = ++redraws;
    const reply = await fetch(addressKeepingRows()).catch(() => null);
    const html = reply?.ok ? await reply.text().catch(() => "") : "";
    const page = new DOMParser().parseFromString(html, "text/html");
    const data = page.getElementById("boot");
    if (turn !== redraws || isTaken() || !data || !window.Idiomorph) return false;
    const before = served;
    served = new Map(regions(page).map((region) => [region.id, region.outerHTML]));
    const ignoreActiveValue = document.activeElement.matches("input, textarea");
    const morph = (id, html) =>
      Idiomorph.morph(document.getElementById(id), html, { ignoreActiveValue });
    if (String([...before.keys()]) !== String([...served.keys()])) {
      morph("main", page.getElementById("main").outerHTML);
    } else {
      for (const [id, html] of served) if (html !== before.get(id)) morph(id, html);
    }
    boot.textContent = data.textContent;
    delivered.forEach(remove);
    showChoices();
    return true;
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

  function askPythonToRead() {
    boot.dataset.stale = "";
    dispatchEvent(new Event("sentearly"));
  }

  // The outbox, in the stored form that docs/delivery.md gives. A report leaves it only once the
  // page has been redrawn with it, so Python finds each choice in one or the other.

  const OUTBOX = `fewer:shortlist-${session.site}:`;
  const choices = new Map(); // By key, the reports from any tab that the drawn page may lack.
  const unstored = new Set(); // Those that localStorage refused.
  const inOrder = () =>
    [...choices.values()].filter((each) => each.owner === owner).sort((a, b) => a.at - b.at);
  const keyOf = (report) => `${OUTBOX}report:${report.id}`;
  const stored = (name) => attempt(() => JSON.parse(localStorage.getItem(OUTBOX + name)));

  // Returns whether `text` is a choice.
  function note(key, text) {
    const { v, lane, report } = attempt(() => JSON.parse(text)) ?? {};
    const isChoice = v === 1 && lane === "votes" && report?.data?.job && key === keyOf(report);
    if (isChoice) choices.set(key, report);
    return isChoice;
  }

  // Gives the results of the requests that `work` returns, or none if IndexedDB is unusable.
  const inDatabase = (mode, work) =>
    new Promise((resolve, reject) => {
      const opening = indexedDB.open("fewer");
      opening.onerror = reject;
      opening.onupgradeneeded = () => opening.result.createObjectStore("text");
      opening.onsuccess = () => resolve(opening.result);
    })
      .then((database) => {
        const transaction = database.transaction("text", mode, { durability: "strict" });
        const requests = work(transaction.objectStore("text"));
        transaction.commit();
        database.close();
        return new Promise((resolve, reject) => {
          transaction.oncomplete = () => resolve(requests.map((request) => request.result));
          transaction.onabort = reject;
        });
      })
      .catch(() => []);

  function queueVote(job, choice) {
    const times = [...choices.values()].map((each) => each.at + 1);
    const latest = Math.max(JSON.parse(boot.textContent).session.latest, stored("latest"));
    const at = Math.max(Date.now(), latest + 1, ...times);
    const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
    const id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
    const report = { id, kind: "vote", owner, at, data: { job, choice } };
    const [key, text] = [keyOf(report), JSON.stringify({ v: 1, lane: "votes", report })];
    choices.set(key, report);
    inDatabase("readwrite", (store) => [store.put(text, key)]);
    if (!attempt(() => (localStorage[key] = text))) unstored.add(report);
    // Python may have just started, and a tab hears no event for its own writes.
    if (isReady()) dispatchEvent(new StorageEvent("storage"));
  }

  function remove(report) {
    const key = keyOf(report);
    choices.delete(key);
    unstored.delete(report);
    attempt(() => localStorage.setItem(`${OUTBOX}latest`, Math.max(report.at, stored("latest"))));
    attempt(() => localStorage.removeItem(key));
    inDatabase("readwrite", (store) => [store.delete(key)]);
  }

  // Lays the choices over the page. Returns whether that hid a card.
  function showChoices() {
    if (isReady()) return false;
    const [votes, decided] = [new Map(), new Map()];
    for (const { kind, data } of inOrder()) {
      if (kind === "vote") votes.set(data.job, data.choice);
      decided.set(data.job, kind !== "vote" || Boolean(data.choice));
    }
    for (const button of document.querySelectorAll("[data-job-id] [data-action=vote]")) {
      const job = button.closest("[data-job-id]").dataset.jobId;
      if (!votes.has(job)) continue;
      button.setAttribute("aria-pressed", votes.get(job) === button.value);
      served.set(button.closest("#main > [id]").id, ""); // It is no longer as the server drew it.
    }
    const cards = [...document.querySelectorAll("[data-undecided]")];
    for (const card of cards) {
      card.style.visibility = decided.get(card.dataset.jobId) ? "hidden" : "";
    }
    return cards.some((card) => card.style.visibility);
  }

  // Each Retry-After is shared with the other tabs, as fewer/outbox/backoff.py does it.
  async function sendReports(reports) {
    const { since = 0, demanded = 0, failures = 0 } = stored("backoff") ?? {};
    if (since <= Date.now() && Date.now() < since + 1000 * demanded) return [];
    const reply = await post("/api/reports", { reports });
    const wait = Math.min(Number(reply?.headers.get("Retry-After")), 3600);
    if (wait > 0) {
      const backoff = { failures: failures + 1, since: Date.now(), wait, demanded: wait };
      attempt(() => localStorage.setItem(`${OUTBOX}backoff`, JSON.stringify(backoff)));
    }
    return (await jsonOf(reply))?.results?.filter((each) => each.status !== "retry") ?? [];
  }

  // One delivery runs at a time. It goes on until the reports are saved or Python has them.
  let delivering = false;
  async function deliver() {
    if (delivering) return;
    delivering = true;
    const waiting = () => inOrder().filter((each) => !isReady() || unstored.has(each));
    for (let [wait, next] = [1, 2]; waiting().length; ) {
      const reports = waiting().slice(0, MAX_IDS);
      const results = new Map((await sendReports(reports)).map((each) => [each.id, each]));
      const answered = reports.filter(({ id }) => results.has(id));
      if (!answered.length) {
        if (!isTaken()) say(unstored.size ? "Your choices are not saved yet." : WAITING);
      } else if (await redraw(answered)) {
        say();
        for (const { id, data } of answered) {
          if (results.get(id).status === "rejected") fail(data.job, results.get(id).reason);
        }
        continue;
      } else if (answered.filter((each) => unstored.delete(each)).length) {
        askPythonToRead();
      }
      await sleep(1000 * wait);
      [wait, next] = [next, Math.min(wait + next, 30)];
    }
    delivering = false;
  }

  // A killed browser can lose its cookie and localStorage. IndexedDB has the key and the reports.
  async function restore() {
    // A first visit's vote must not wait for the database to be made.
    if ((await attempt(() => indexedDB.databases().catch(() => null)))?.length === 0) return;
    const range = () => IDBKeyRange.bound(`${OUTBOX}report:`, `${OUTBOX}report:\uffff`);
    const [key, keys = [], texts] = await inDatabase("readonly", (store) => [
      store.get(`shortlist:${session.site}:key`),
      store.getAllKeys(range()),
      store.getAll(range()),
    ]);
    if (isReady()) return;
    keys.forEach((each, index) => {
      if (!choices.has(each) && note(each, texts[index])) {
        attempt(() => localStorage.setItem(each, texts[index]));
      }
    });
    if (key && key.split(".")[0] !== owner) {
      owner = key.split(".")[0];
      showChoices();
      const reply = await post("/api/recover", { key });
      if ([404, 409, 410].includes((await jsonOf(reply))?.status)) owner = session.id;
      if (reply?.ok) await redraw();
    }
  }

  // An earlier release kept its early votes in sessionStorage, whether or not they had been saved.
  // One is queued unless the server has it already, or has a choice that was made since.
  async function adoptSessionVotes() {
    const KEY = "shortlist:sent-early";
    const forms = attempt(() => JSON.parse(sessionStorage.getItem(KEY)));
    const me = forms && (await jsonOf(await fetch("/api/me").catch(() => null)));
    if (me?.id !== owner) return;
    const last = new Map();
    for (const [url, body] of forms) {
      const fields = new URLSearchParams(`${new URL(url).search}&${body}`);
      last.set(fields.get("job"), [fields.get("was"), fields.get("choice")]);
    }
    for (const { data } of inOrder()) last.delete(data.job);
    for (const [job, [was, pressed]] of last) {
      const [now, choice] = [me.votes[job] ?? null, pressed === was ? null : pressed];
      if (now !== choice && (now === was || now === null)) queueVote(job, choice);
    }
    sessionStorage.removeItem(KEY);
    showChoices();
    deliver();
  }

  attempt(() => Object.keys(localStorage).forEach((key) => note(key, localStorage.getItem(key))));
  showChoices();
  const restored = restore();
  restored.then(() => showChoices() && deliver()).then(adoptSessionVotes);
  const ownerIsKnown = Promise.race([restored, sleep(1000)]); // IndexedDB may never answer.

  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (isReady() || !note(key, newValue ?? oldValue)) return;
    if (newValue === null) boot.dataset.stale = ""; // Python will not find it in the outbox.
    if (showChoices()) deliver();
  });

  addEventListener("pythonready", () => {
    for (const card of document.querySelectorAll("[data-undecided]")) card.style.visibility = "";
  });

  // Presses

  // The second half of a double click would land on the next card, or take the vote back.
  addEventListener("click", (event) => {
    if (!isReady() && event.detail > 1 && event.target.closest("[data-early]")) {
      event.preventDefault();
    }
  });

  async function vote(button) {
    const holder = button.closest("[data-job-id]");
    const job = holder.dataset.jobId;
    await ownerIsKnown;
    if (holder.style.visibility || holder.dataset.jobId !== job) return; // It was decided already.
    queueVote(job, button.getAttribute("aria-pressed") === "true" ? null : button.value);
    problems.delete(job);
    showChoices();
    await deliver();
    // Hiding a card takes the focus from its button.
    if (document.activeElement === document.body) button.focus({ preventScroll: true });
  }

  async function send(form, url, options) {
    [sending, redraws] = [sending + 1, redraws + 1];
    form.ariaBusy = "true";
    problems.delete(form.id);
    await ownerIsKnown;
    const headers = { Accept: "application/json" };
    const reply = await fetch(url, { headers, ...options }).catch(() => null);
    if (reply?.ok) say(form.dataset.done);
    else fail(form.id, (await jsonOf(reply))?.detail);
    if (!--sending && !(await redraw())) askPythonToRead();
    form.ariaBusy = null;
  }

  addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (isReady() || form.method !== "post") return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, submitter));
    if (submitter?.dataset.action === "vote") vote(submitter);
    else send(form, form.action, { method: "POST", body });
  });

  addEventListener("change", ({ target: field }) => {
    if (isReady() || !field.dataset.put || !field.files.length) return;
    const [file] = field.files;
    const url = `${field.dataset.put}&name=${encodeURIComponent(file.name)}`;
    field.value = "";
    send(field.form, url, { method: "PUT", body: file });
    say(`Reading ${file.name}…`);
  });

  // If Python is late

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

  // Scores come with the page, which is read again at Fibonacci intervals.
  sleep(window.WebAssembly ? PYTHON_IS_LATE : 0).then(async () => {
    if (!document.hidden) countView();
    restored.then(deliver);
    for (let [wait, next] = [1, 2]; wait < 600; [wait, next] = [next, wait + next]) {
      if (isTaken() || !document.querySelector("[data-score-state=pending]")) return;
      await sleep(1000 * wait);
      if (!document.hidden && !sending && !delivering) await redraw();
    }
  });
})();
