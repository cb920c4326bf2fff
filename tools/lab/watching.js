// usage: node tools/lab/watching.js [--smoke] [full|threads|light|million…]
// What watching costs the server, in paired rounds, and what a million requests cost a waiting tsb.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { application, start, stop, work } from './components.js';
import { table } from './markdown.js';
import { required } from './required.js';
import { inRepository, isSmoke, main, publish, save, tsb } from './script.js';
import { median } from './statistics.js';
import { logIn } from './visitors.js';

/** @import { Server } from './components.js' */
/** @import { Diagnosis } from './shapes.js' */

const RESULTS = 'results/reference/watching.json';
const ROUNDS = isSmoke ? 1 : 8;
const LOGINS_A_TURN = 15;
const REQUESTS = isSmoke ? 10_000 : 1_000_000;
const WAITING = ['--when-slower', '10s'];

const MANY_THREADS = ['--Faults=thousand-threads', '--Threads=400'];

/** @param {string[]} settings */
const launch = (settings = []) => application(
  inRepository('tests/apps/OpenIddictApp/bin/Release/net10.0/OpenIddictApp.dll'), [`--ConnectionStrings:Sqlite=Data Source=${join(work, `${randomUUID()}.db`)}`, ...settings], { env: {} });

/**
 * @param {Server} server
 * @param {string[]} options
 */
async function watch(server, options) {
  const child = start([...tsb, 'diagnose', '--pid', server.pid, '--duration', '10m', '--json', ...options]);
  while (!/Watching|Waiting/.test(child.log)) {
    if (child.exitCode !== null) throw new Error(child.log);
    await sleep(50);
  }
  return child;
}

/** @param {string} task The folder of a thread, which may have ended since it was listed. */
function threadCpuMs(task) {
  try {
    return Number(readFileSync(join(task, 'schedstat'), 'utf8').split(' ')[0]) / 1e6;
  } catch {
    return 0;
  }
}

/** @param {Server} server */
const cpuMs = ({ pid }) => readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + threadCpuMs(`/proc/${pid}/task/${task}`), 0);

/**
 * @param {Server} server
 * @param {number} count
 */
async function logins(server, count) {
  const each = [];
  while (each.length < count) {
    const [startMs, startedAt] = [cpuMs(server), performance.now()];
    await logIn(server.url);
    const ms = performance.now() - startedAt;
    await sleep(60);
    each.push({ ms, cpuMs: cpuMs(server) - startMs });
  }
  return each;
}

/**
 * Watched and unwatched logins take turns. Each watch is killed, so the next turn also shows that none lingers.
 * @param {string[]} options
 * @param {'ms' | 'cpuMs'} field
 * @param {string[]} settings The server's.
 */
async function paired(options, field, settings = []) {
  const server = await launch(settings);
  await logins(server, isSmoke ? 5 : 150);
  const turn = async () => median((await logins(server, LOGINS_A_TURN)).map((login) => login[field]));
  const shares = [];
  while (shares.length < ROUNDS) {
    const alone = await turn();
    const child = await watch(server, options);
    await logins(server, 5);
    shares.push(await turn() / alone - 1);
    child.kill('SIGKILL');
    await sleep(500);
  }
  await stop([server]);
  /** @param {number} share */
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  return `${percent(median(shares))} (rounds from ${percent(Math.min(...shares))} to ${percent(Math.max(...shares))})`;
}

// The requests go to a login's route, so that each is kept track of. They are pipelined, to be quick.
async function million() {
  const BATCH = 100;
  const server = await launch();
  const child = await watch(server, WAITING);
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
  let [sent, heard] = [0, 0];
  const send = () => { sent += BATCH; socket.write('GET /nowhere/signin HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(BATCH)); };
  socket.on('data', (data) => {
    heard += `${data}`.split('\r\n\r\n').length - 1;
    if (heard > sent - BATCH / 2) (sent < REQUESTS ? send : () => socket.end())();
  });
  send();
  await once(socket, 'close');
  await sleep(2000);
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  const peakKiB = Number(required(status.match(/VmHWM:\s*(\d+)/), "tsb's peak memory")[1]);
  await stop([child]);
  /** @type {Diagnosis} */
  const { coverage: [{ requests }] } = JSON.parse(child.out);
  return `${Math.round(peakKiB * 1024 / 1e6)} MB, having heard of ${requests.toLocaleString('en')}`;
}

/** @type {Record<string, [title: string, measure: () => Promise<string>]>} */
const TRIALS = {
  full: ["The full watch, on a login's time", () => paired([], 'ms')],
  threads: ['The same, with 400 more threads', () => paired([], 'ms', MANY_THREADS)],
  light: ["Waiting, on a login's CPU time", () => paired(WAITING, 'cpuMs')],
  million: ["A million requests, on a waiting tsb's memory", million],
};

await main(async () => {
  const named = process.argv.slice(2).filter((word) => word !== '--smoke');
  /** @type {Record<string, string>} */
  const results = existsSync(inRepository(RESULTS)) ? JSON.parse(readFileSync(inRepository(RESULTS), 'utf8')) : {};
  for (const name of named.length > 0 ? named : Object.keys(TRIALS)) results[name] = await TRIALS[name][1]();
  save(RESULTS, results);
  publish('watching', table(['The cost of', 'Measured'], Object.entries(TRIALS).map(([name, [title]]) => [title, results[name] ?? 'n/a'])));
});
