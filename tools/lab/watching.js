// usage: node tools/lab/watching.js slowdown   how much a watch slows a login, on a server that is otherwise idle; 2 minutes
//        node tools/lab/watching.js memory     tsb's peak memory in a ten-minute watch of a busy server
// Each adds its figures to results/reference/watching.json, and the sentence to docs/inside.md.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { application, start, work } from './components.js';
import { inRepository, isSmoke, main, rewrite, save, tsb } from './script.js';
import { median } from './statistics.js';
import { amidTraffic, logIn } from './visitors.js';

const RESULTS = 'results/reference/watching.json';
const ROUNDS = 8;
const LOGINS_A_TURN = 15;
const BUSY_VISITORS = 3;

const launch = (...options) => application(
  inRepository('tests/apps/OpenIddictApp/bin/Release/net10.0/OpenIddictApp.dll'),
  [`--ConnectionStrings:Sqlite=Data Source=${join(work, `${randomUUID()}.db`)}`, ...options], { env: {} });

async function watch(server, duration) {
  const child = start([...tsb, 'diagnose', '--pid', server.pid, '--duration', duration, '--json']);
  while (!child.log.includes('Watching')) {
    if (child.exitCode !== null) throw new Error(child.log);
    await sleep(50);
  }
  return child;
}

async function loginMs(server, count) {
  const times = [];
  while (times.length < count) {
    const startedAt = performance.now();
    await logIn(server.url);
    times.push(performance.now() - startedAt);
    await sleep(60);
  }
  return median(times);
}

// Watched and unwatched logins take turns. Each watch is killed, so the next turn also shows that none lingers.
async function slowdown() {
  const server = await launch();
  await loginMs(server, 150);
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const aloneMs = await loginMs(server, LOGINS_A_TURN);
    const child = await watch(server, '1m');
    await loginMs(server, 5);
    rounds.push({ aloneMs, watchedMs: await loginMs(server, LOGINS_A_TURN) });
    child.kill('SIGKILL');
    await sleep(1500);
  }
  return { rounds, share: median(rounds.map(({ aloneMs, watchedMs }) => watchedMs / aloneMs)) - 1 };
}

// A cheap hash makes many logins, and so many events.
async function memory() {
  const server = await launch('--Iterations=10000');
  const child = await watch(server, isSmoke ? '10s' : '10m');
  let peakKiB = 0;
  const polling = setInterval(() => {
    const status = `/proc/${child.pid}/status`;
    peakKiB = Math.max(peakKiB, Number(existsSync(status) && readFileSync(status, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1]) || 0);
  }, 100);
  const ended = once(child, 'close');
  const [[code]] = await Promise.all(Array.from({ length: BUSY_VISITORS }, () => amidTraffic(server.url, () => ended))).finally(() => clearInterval(polling));
  if (code !== 0) throw new Error(child.log);
  const { inside, notes } = JSON.parse(child.out);
  return { peakMB: Math.round(peakKiB * 1024 / 1e6), logins: inside.logins, notes };
}

function spread(rounds) {
  const percents = rounds.map(({ aloneMs, watchedMs }) => Math.round(100 * (watchedMs / aloneMs - 1)));
  return `${Math.min(...percents)}% to ${Math.max(...percents)}%`;
}

await main(async () => {
  const [name] = process.argv.slice(2);
  const measure = { slowdown, memory }[name];
  if (!measure) throw new Error('usage: watching.js slowdown | memory');
  const measured = await measure();
  console.log(JSON.stringify(measured));

  const results = { ...existsSync(inRepository(RESULTS)) && JSON.parse(readFileSync(inRepository(RESULTS), 'utf8')), [name]: measured };
  save(RESULTS, results);
  const sentences = [
    results.slowdown && `a watch slowed a login by ${(100 * results.slowdown.share).toFixed(0)}% on an otherwise idle server (the median of ${ROUNDS} paired rounds, which ranged from ${spread(results.slowdown.rounds)})`,
    results.memory && `a ten-minute watch of ${results.memory.logins.toLocaleString('en')} logins amid other traffic took ${results.memory.peakMB} MB`,
  ].filter(Boolean);
  rewrite('docs/inside.md', /(?<=<!-- watching -->\n)[^]*?(?=<!-- \/watching -->)/, `By \`tools/lab/watching.js\` on two cores, ${sentences.join(',\nand ')}.\n`);
});
