// Opens the app when the server cannot be reached, from one page that is the same for everybody.
//
// A page comes from the network if it can, so a release lasts no longer for being cached. Its files
// are named for their content, so they come from the cache. No visitor's data passes through here:
// shortlist/browser/offline.py keeps that.
// The server writes RELEASE above this line: {name, shell, files, pages}.

const CACHE = `shortlist-${RELEASE.name}`;
const PAGES = new RegExp(RELEASE.pages);
const PAGE_TIMEOUT = 8000;

addEventListener("install", (event) => {
  // Where the browser can, these requests do not even wake this worker.
  const routes = [
    { condition: { urlPattern: "/api/*" }, source: "network" },
    { condition: { urlPattern: "/static/*" }, source: { cacheName: CACHE } },
  ];
  event.addRoutes?.(routes).catch(() => {});
  const fill = (cache) => cache.addAll([RELEASE.shell, ...RELEASE.files]);
  event.waitUntil(caches.open(CACHE).then(fill).then(skipWaiting));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith("shortlist-") && name !== CACHE;
  const sweep = (names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(sweep));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (request.mode === "navigate" && PAGES.test(pathname)) {
    event.respondWith(page(request));
  } else if (RELEASE.files.includes(pathname)) {
    event.respondWith(cached(pathname).then((reply) => reply ?? fetch(request)));
  }
});

function cached(path) {
  return caches.match(path, { cacheName: CACHE, ignoreVary: true });
}

async function page(request) {
  const asked = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT));
  const reply = await Promise.race([asked, late]).catch(() => null);
  if (reply && ![502, 503, 504].includes(reply.status)) return reply;
  return (await cached(RELEASE.shell)) ?? asked;
}
