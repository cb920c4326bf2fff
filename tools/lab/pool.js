// usage: node tools/lab/pool.js
// Measures Pbkdf2Pool against the framework's hasher in about seven minutes, and writes the tables of docs/accuracy.md.
import { cpus } from 'node:os';
import { Cluster } from './cluster.js';
import { run } from './components.js';
import { number, table } from './markdown.js';
import { inRepository, main, publish, save, seconds, tsb } from './script.js';
import { median } from './statistics.js';

/** @import { Load } from './shapes.js' */

/**
 * What Trials prints. A round has the time of one hash, by each way of making it.
 * @typedef {'framework' | 'single' | 'alone' | 'batch' | 'together'} Way
 * @typedef {{ path: string, rounds: Record<Way, number>[], idleMsPerSecond: number }} Speed
 * @typedef {{ wrongVerdicts: number }} Soak
 */

const TRIAL = ['dotnet', inRepository('tools/lab/Trials/bin/Release/net10.0/Trials.dll')];
const HASHERS = ['framework', 'pooled'];
const SHARES = [0.2, 0.5, 0.8];

/** @param {number} ratio */
const times = (ratio) => `${ratio.toFixed(2)}×`;
/** @param {number} ratio */
const percent = (ratio) => `${(100 * ratio).toFixed(0)}%`;

/** @param {NodeJS.ProcessEnv} env */
async function speed(env) {
  /** @type {Speed} */
  const result = JSON.parse(await run(['taskset', '-c', '0', ...TRIAL, 'speed'], { env: { ...process.env, ...env } }));
  /** @type {(slower: Way, quicker: Way) => number} */
  const ratio = (slower, quicker) => median(result.rounds.map((round) => round[slower] / round[quicker]));
  const row = [result.path, times(ratio('framework', 'together')), percent(ratio('batch', 'together')), times(ratio('framework', 'alone')), percent(ratio('single', 'alone'))];
  return { ...result, row };
}

// Both servers stay up and take turns on core 0, so that a slow minute falls on both.
async function logins() {
  /** @type {Record<string, Cluster>} */
  const clusters = {};
  for (const hasher of HASHERS) {
    clusters[hasher] = await Cluster.start(tsb, { nodes: 1, users: 200, clients: 2, hash: 'pbkdf2-sha512:100000', hasher });
  }

  /** @type {Record<string, { steps: Load[], full: Load }>} */
  const results = {};
  for (const [hasher, cluster] of Object.entries(clusters)) {
    await cluster.pin();
    const full = await cluster.load('login', 150, seconds(20), seconds(40), '--vus', '48');
    if (full.errors > 0) throw new Error(`${hasher} did not serve cleanly: ${full.firstError}`);
    results[hasher] = { steps: [], full };
  }

  const rates = SHARES.map((share) => share * results.framework.full.throughput);
  for (const rate of rates) {
    for (const [hasher, cluster] of Object.entries(clusters)) results[hasher].steps.push(await cluster.load('login', rate, seconds(20), 1, '--vus', '48'));
  }
  return { rates, results };
}

await main(async () => {
  const speeds = [await speed({})];
  if (speeds[0].path === 'Lanes512') speeds.push(await speed({ DOTNET_EnableAVX512: '0' }));
  publish('pool', table(['Vectors', '32 at once', 'Of `DeriveMany`', 'One alone', 'Of the single path'], speeds.map((each) => each.row)));

  /** @type {Soak} */
  const soak = JSON.parse(await run([...TRIAL, 'soak']));
  console.log(soak, { idleMsPerSecond: speeds.map((each) => each.idleMsPerSecond) });
  if (soak.wrongVerdicts > 0) throw new Error('The pool gave a wrong verdict.');

  const { rates, results } = await logins();
  const rows = Object.entries(results).map(([hasher, { full, steps }]) => (
    [`\`${hasher}\``, number(full.throughput), ...steps.map((step) => `${number(step.p95Ms)} ms`)]));
  const headers = ['`--hasher`', 'Most logins a second', ...rates.map((rate) => `p95 at ${number(rate)}/s`)];
  publish('pooled-logins', `${table(headers, rows)}\nOn one core of an ${cpus()[0].model}.\n`);
  save('results/reference/pool.json', { cpu: cpus()[0].model, speeds, soak, served: { rates, ...results } });
});
