// usage: node tools/lab/held-keys.js [--smoke]
// Holds tsb's time for a key in SoftHSM, behind p11-kit's server, against a stopwatch around 200 signatures.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run, start, work } from './components.js';
import { table } from './markdown.js';
import { required } from './required.js';
import { inRepository, isSmoke, main, publish, tsb } from './script.js';
import { median } from './statistics.js';

/** @import { Command } from './components.js' */
/** @import { BenchRun, KeyDiagnosis } from './shapes.js' */

const STOPWATCH = ['dotnet', inRepository('tools/lab/Trials/bin/Release/net10.0/Trials.dll'), 'sign'];
const KEYS = { 'rsa-2048': 'rsa:2048', 'rsa-4096': 'rsa:4096', 'p-256': 'EC:prime256v1' };
const ROUNDS = isSmoke ? 3 : 7;
const MOST_ERROR = 0.15;
const PIN = 'made-up-pin';

const libraries = join('/usr/lib', readdirSync('/usr/lib').find((name) => name.endsWith('-linux-gnu')) ?? '');
const softHsm = join(libraries, 'softhsm/libsofthsm2.so');
const client = join(libraries, 'pkcs11/p11-kit-client.so');
const socket = join(work, 'socket');

/**
 * Which core wakes for a reply changes its time by more than the limit, so the token and its callers share one.
 * @param {Command} command
 */
const onOneCore = (command) => ['taskset', '-c', '0', ...command];

async function startToken() {
  Object.assign(process.env, { PIN, SOFTHSM2_CONF: join(work, 'softhsm2.conf'), P11_KIT_SERVER_ADDRESS: `unix:path=${socket}` });
  mkdirSync(join(work, 'tokens'));
  writeFileSync(join(work, 'softhsm2.conf'), `directories.tokendir = ${join(work, 'tokens')}`);
  await run(['softhsm2-util', '--init-token', '--free', '--label', 'lab', '--so-pin', PIN, '--pin', PIN]);
  for (const [index, [label, type]] of Object.entries(KEYS).entries()) {
    await run(['pkcs11-tool', '--module', softHsm, '--token-label', 'lab', '--pin', PIN, '--keypairgen', '--key-type', type, '--label', label, '--id', `0${index}`]);
  }
  start(onOneCore(['p11-kit', 'server', '-f', '-n', socket, '--provider', softHsm, 'pkcs11:token=lab']));
  for (let waited = 0; waited < 100 && !existsSync(socket); waited++) await sleep(50);
}

/** @param {string} label */
async function measure(label) {
  const key = [`pkcs11:token=lab;object=${label}?module-path=${client}`, '--password-env', 'PIN', '--json'];
  /** @param {Command} command */
  const ask = (command) => run(onOneCore(command));
  /** @type {{ stopwatch: number, errors: number[] }[]} */
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    /** @type {KeyDiagnosis} */
    const diagnosis = JSON.parse(await ask([...tsb, 'diagnose', ...key]));
    /** @type {{ ms: number }} */
    const { ms: stopwatch } = JSON.parse(await ask([...STOPWATCH, client, label]));
    /** @type {BenchRun} */
    const bench = JSON.parse(await ask([...tsb, 'bench', '--filter', 'yours', '--cert', ...key]));
    const figures = [required(diagnosis.keys[0].signMs, `signMs of ${label}`), bench.measurements[0].medianMs];
    rounds.push({ stopwatch, errors: figures.map((ms) => ms / stopwatch - 1) });
  }
  return { label, ms: median(rounds.map((each) => each.stopwatch)), errors: [0, 1].map((index) => median(rounds.map((each) => each.errors[index]))) };
}

await main(async () => {
  await startToken();
  const results = [];
  for (const label of Object.keys(KEYS)) results.push(await measure(label));
  const rows = results.map(({ label, ms, errors }) => [label, `${ms.toPrecision(3)} ms`, ...errors.map((error) => `${(100 * error).toFixed(1)}%`)]);
  publish('held-keys', table(['Key', 'Stopwatch', 'Error of `diagnose`', 'Error of `bench`'], rows));
  if (results.some((result) => result.errors.some((error) => Math.abs(error) > MOST_ERROR))) throw new Error('An error is over 15%.');
});
