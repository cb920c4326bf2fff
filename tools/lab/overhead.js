// usage: node tools/lab/overhead.js [--smoke]
// Measures tsb size's default overheads in under four minutes: the ordinary application's CPU time for each request, with one
// hash iteration, less the cryptography that size counts. Writes results/reference/overhead.json, Overheads.cs and docs/accuracy.md.
import { cpus } from 'node:os';
import { startApplication } from './application.js';
import { table } from './markdown.js';
import { required } from './required.js';
import { main, publish, rewrite, save, seconds, tsb } from './script.js';

/** @import { Cluster } from './cluster.js' */
/** @import { Load, RequestKind } from './shapes.js' */

// In the order of Overheads.cs, each with its option of tsb size.
/** @type {[kind: RequestKind, option: string][]} */
const KINDS = [
  ['login', '--logins'],
  ['refresh', '--refreshes'],
  ['client-credentials', '--client-credentials'],
  ['introspect', '--introspections'],
  ['userinfo', '--userinfo'],
];

// A request costs more on a core that is mostly idle, so each is measured at the load that size recommends.
const LOAD = 0.7;

/** @param {Load} step */
const cpuMsOf = (step) => required(step.cpuMsPerRequest, "A request's CPU time");

/**
 * @param {Cluster} cluster
 * @param {RequestKind} kind
 * @param {string} option
 */
async function measure(cluster, kind, option) {
  // The first kind also waits for the code that all of them share to be compiled.
  const warm = await cluster.saturate(kind, kind === 'login' ? 100 : 300, seconds(3), seconds(kind === 'login' ? 45 : 7));
  const step = await cluster.load(kind, LOAD * warm.throughput, seconds(kind === 'login' ? 20 : 10), 2, '--vus', '40');
  if (step.errors > 0) throw new Error(`${kind} failed: ${step.firstError}`);

  const { requests: [{ parts }] } = await cluster.size(option, '1/s');
  const cryptoMs = parts.filter((part) => part.name !== 'overhead').reduce((sum, part) => sum + part.sustainedMs, 0);
  return { overheadMs: Number((cpuMsOf(step) - cryptoMs).toFixed(1)), cryptoMs, step };
}

await main(async () => {
  /** @type {Record<string, Awaited<ReturnType<typeof measure>>>} */
  const requests = {};
  const application = 'tests/apps/OpenIddictApp';
  const results = { startedAt: new Date().toISOString(), cpu: cpus()[0].model, application, requests };
  const cluster = await startApplication(tsb, 1);
  await cluster.pin();
  for (const [kind, option] of KINDS) requests[kind] = await measure(cluster, kind, option);

  const measured = Object.entries(requests);
  const rows = measured.map(([kind, { step, cryptoMs, overheadMs }]) => (
    [kind, ...[cpuMsOf(step), cryptoMs, overheadMs].map((ms) => ms.toFixed(1))]));
  publish('overhead', `${table(['CPU, ms', 'Whole request', 'Cryptography', 'Overhead'], rows)}\nOn one core of an ${results.cpu}.\n`);
  if (measured.some(([, each]) => each.overheadMs <= 0)) throw new Error('An overhead is not above zero, so the timings were disturbed. Run this again.');

  save('results/reference/overhead.json', results);
  const figures = measured.map(([, each]) => each.overheadMs).values();
  rewrite('src/TokenSigningBench.Crypto/Servers/Overheads.cs', /(?<=Ms: )[\d.]+/g, () => `${figures.next().value}`);
});
