// TanStack Query, polling once a second for the scores that are still pending.
//
// Given a server's address, it takes a line of JSON for each page to poll for, and writes one for
// each request and each reply. Given `failure SECONDS`, it prints how many requests it makes in
// that much virtual time for a score that never comes.

import { createInterface } from "node:readline";
import { mock } from "node:test";
import { environmentManager, QueryClient, QueryObserver } from "@tanstack/query-core";

environmentManager.setIsServer(() => false); // On a server it sets no timers.

function poll(ids, ask, onScores) {
  const scores = {};
  const pending = () => ids.filter((id) => (scores[id]?.state ?? "pending") === "pending");
  new QueryObserver(new QueryClient(), {
    queryKey: ["scores", ids],
    queryFn: async () => ({ ...Object.assign(scores, await ask(pending())) }),
    refetchInterval: () => (pending().length ? 1000 : false),
  }).subscribe((result) => result.data && onScores(result.data));
}

async function pollServer(origin) {
  const say = (message) => console.log(JSON.stringify(message));
  await (await fetch(`${origin}/healthz`)).text(); // Node loads fetch when it is first used.
  say({});
  for await (const line of createInterface({ input: process.stdin })) {
    const { page, ids, cookie } = JSON.parse(line);
    const ask = async (pending) => {
      say({ page, asked: true });
      const reply = await fetch(`${origin}/api/scores?ids=${pending}`, { headers: { cookie } });
      return (await reply.json()).scores;
    };
    poll(ids, ask, (scores) => say({ page, scores }));
  }
}

async function pollInVain(seconds) {
  let requests = 0;
  mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  poll(["never"], async () => (requests++, {}), () => {});
  for (let tenths = 0; tenths <= 10 * seconds; tenths++) {
    await new Promise(setImmediate);
    mock.timers.tick(100);
  }
  console.log(requests);
}

const [where, seconds] = process.argv.slice(2);
await (where === "failure" ? pollInVain(seconds) : pollServer(where));
process.exit();
