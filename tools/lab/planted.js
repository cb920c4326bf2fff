// Plants each fault of tests/apps/faults.json, and counts how often `tsb diagnose --pid` names it first, with its place.
// Usage: node tools/lab/planted.js [--runs 10] [--smoke] [NAME…]. A name is a planting's or a cause's; none means all.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { application, postgres, start, stop, work } from './components.js';
import { number, table } from './markdown.js';
import { required } from './required.js';
import { inRepository, isSmoke, main, publish, save, tsb } from './script.js';
import { median } from './statistics.js';
import { account, amidTraffic, logIn } from './visitors.js';

/** @import { Server } from './components.js' */
/** @import { Diagnosis, Fault } from './shapes.js' */

/**
 * @typedef {object} Planting
 * @property {string} name
 * @property {string} row The row of the table in which it is counted.
 * @property {string} app
 * @property {Fault[]} faults
 * @property {number} [concurrency]
 * @property {string} [host] The `dotnet` that runs the application.
 * @property {number} [threads] Idle threads that the application starts.
 * @property {boolean} [usesPostgres]
 * @property {boolean} [isPassive] tsb only watches, and others log in.
 */

/**
 * @typedef {Record<string, { ms: number, logins: number }>} Costs What the application measured of each fault.
 * @typedef {Awaited<ReturnType<typeof runOnce>>} Run
 * @typedef {ReturnType<typeof summarise>} Result
 */

const RESULTS = 'results/reference/planted.json';
const NET_8 = inRepository('artifacts/dotnet8/lib/dotnet/dotnet');
/** @type {Record<string, string>} */
const FRAMEWORKS = { OpenIddictApp: 'net10.0', IdentityServerApp: 'net8.0' };
const SECRETS = [account.user, account.password, account.secret, 'S3CR3T', 'apiKey=', 'api-version=', 'code_challenge='];
const SAMPLES = 6;
/** @type {Fault[]} */
const FAULTS = JSON.parse(readFileSync(inRepository('tests/apps/faults.json'), 'utf8'));

/**
 * A pair lists its costlier fault first.
 * @param {string[]} names
 * @param {Partial<Planting> & { suffix?: string }} [changes]
 * @returns {Planting}
 */
function plant(names, { suffix = '', ...options } = {}) {
  const faults = names.map((name) => required(FAULTS.find(({ fault }) => fault === name), `The fault ${name}`));
  const [{ app, cause, concurrency }] = faults;
  return { name: names.join('+') + suffix, row: `\`${cause}\``, app, faults, concurrency, ...options };
}

/** @type {Planting[]} */
const PLANTINGS = [
  ...FAULTS.map(({ fault }) => plant([fault])),
  plant(['order-query'], { suffix: '@postgres', usesPostgres: true }),
  ...Object.keys(FRAMEWORKS).map((app) => ({ name: `healthy-${app}`, row: 'Healthy: no cause', app, faults: [] })),
  ...[['fraud-check', 'audit-query'], ['bcrypt-14', 'directory-lookup']].map((pair) => plant(pair, { row: 'Two faults, in order' })),
  plant(['directory-lookup'], { suffix: '@net8', row: 'On .NET 8', host: NET_8 }),
  ...FAULTS.filter(({ app }) => app === 'OpenIddictApp').map(({ fault }) => plant([fault], { suffix: '@threads', row: 'With 400 more threads', threads: 400 })),
  ...['audit-query', 'pfx-per-token', 'directory-lookup'].map((name) => plant([name], { suffix: '@passive', row: 'Watching, amid other traffic', isPassive: true })),
];

/**
 * @param {Planting} planting
 * @param {Server} [database]
 */
async function launch({ app, faults, host, threads }, database) {
  const names = [...faults.map(({ fault }) => fault), ...threads ? ['thousand-threads'] : []];
  const server = await application(inRepository(`tests/apps/${app}/bin/Release/${FRAMEWORKS[app]}/${app}.dll`), [
    `--Faults=${names}`, `--Threads=${threads ?? 0}`, `--ConnectionStrings:Sqlite=Data Source=${join(work, `${randomUUID()}.db`)}`,
    ...database ? [`--ConnectionStrings:Postgres=Host=127.0.0.1;Port=${new URL(database.url).port};Username=tsb;Database=postgres`] : [],
  ], { host, env: {} });
  // The first logins compile code, which is another cause.
  await logIn(server.url);
  await logIn(server.url);
  return server;
}

/** @param {Server} server */
const takeCosts = async (server) => /** @type {Costs} */ (await (await fetch(new URL('planted', server.url))).json());

/**
 * @param {Server} server
 * @param {Planting} planting
 */
async function diagnose(server, { isPassive, concurrency, threads }) {
  // With many threads, tsb chooses to make more logins.
  const samples = threads ? [] : ['--samples', `${SAMPLES}`];
  const options = isPassive ? ['--duration', '4s'] : [
    server.url, '--client-id', account.clientId, '--client-secret-env', 'LAB_SECRET', '--redirect-uri', account.redirectUri,
    '--user', account.user, '--user-password-env', 'LAB_PASSWORD', ...samples, ...concurrency ? ['--concurrency', concurrency] : [],
  ];
  const startedAt = performance.now();
  const env = { ...process.env, LAB_SECRET: account.secret, LAB_PASSWORD: account.password };
  const child = start([...tsb, 'diagnose', ...options, '--pid', server.pid, '--json'], { env });
  let errors = '';
  child.stderr.on('data', (data) => { errors += data; });
  const [code] = await once(child, 'close');
  return {
    seconds: (performance.now() - startedAt) / 1000,
    causes: code === 0 ? /** @type {Diagnosis} */ (JSON.parse(child.out)).causes : [],
    failure: code === 0 ? undefined : `exit ${code}: ${errors.trim().split('\n').at(-1)}`,
    leaks: SECRETS.filter((secret) => (child.out + errors).toLowerCase().includes(secret.toLowerCase())),
  };
}

/**
 * What each fault costs a login that nobody watches, which is what a cause's `ms` should tell.
 * @param {Server} server
 * @param {Fault[]} faults
 */
async function unwatchedMs(server, faults) {
  await takeCosts(server);
  for (let count = 0; count < SAMPLES / 2; count++) await logIn(server.url);
  const costs = await takeCosts(server);
  return faults.map(({ fault }) => costs[fault].ms / costs[fault].logins);
}

/**
 * @param {Server} server
 * @param {Planting} planting
 */
async function runOnce(server, planting) {
  const { faults, isPassive, concurrency } = planting;
  // A queue's cost is not the planted work's, and other traffic has a share in the cost of a login that is only watched.
  const timed = concurrency || isPassive ? [] : faults;
  const beforeMs = timed.length > 0 ? await unwatchedMs(server, timed) : [];
  const answer = await (isPassive ? amidTraffic(server.url, () => diagnose(server, planting)) : diagnose(server, planting));
  const afterMs = timed.length > 0 ? await unwatchedMs(server, timed) : [];

  const { causes, failure } = answer;
  /** @type {(fault: Fault, rank: number) => boolean} */
  const isInPlace = ({ cause, where }, rank) => causes[rank]?.id === cause && new RegExp(where).test(causes[rank].where ?? '');
  const isRight = !failure && (faults.length === 0 ? causes.length === 0 : faults.every(isInPlace));
  const plantedMs = beforeMs.map((ms, rank) => (ms + afterMs[rank]) / 2);
  const errors = isRight ? plantedMs.map((ms, rank) => Math.abs(causes[rank].ms * (causes[rank].affects ?? 1) / ms - 1)) : [];
  return { ...answer, isRight, plantedMs, errors };
}

/**
 * @param {Planting} planting
 * @param {number} count
 */
async function measure(planting, count) {
  const database = planting.usesPostgres ? await postgres() : undefined;
  // A starved pool grows, and keeps its threads for a while, so each run needs a new process.
  const isSpentByRun = planting.faults.some(({ cause }) => cause === 'thread-starvation');
  const runs = [];
  while (runs.length < count) {
    const server = await launch(planting, database);
    do runs.push(await runOnce(server, planting)); while (runs.length < count && !isSpentByRun);
    await stop([server]);
  }
  if (database) await stop([database]);
  return summarise(planting, runs);
}

/** @param {number} value */
const round = (value) => Number(value.toFixed(1));
/** @param {number[]} values */
const worst = (values) => (values.length > 0 ? Math.max(...values) : null);
/** @param {Run} run */
const describe = ({ causes, failure }) => failure ?? (causes.map(({ id, ms, where }) => `${id} ${number(ms)} ms at ${where}`).join('; ') || 'no cause');

/**
 * @param {Planting} planting
 * @param {Run[]} runs
 */
function summarise({ name, app }, runs) {
  return {
    name,
    app,
    measuredAt: new Date().toISOString(),
    runs: runs.length,
    right: runs.filter((run) => run.isRight).length,
    plantedMs: runs[0].plantedMs.map((_, rank) => round(median(runs.map((run) => run.plantedMs[rank])))),
    worstErrorPercent: worst(runs.flatMap((run) => run.errors).map((error) => round(100 * error))),
    worstSeconds: round(Math.max(...runs.map((run) => run.seconds))),
    leaks: [...new Set(runs.flatMap((run) => run.leaks))],
    lastAnswer: describe(runs[runs.length - 1]),
    wrongAnswers: runs.filter((run) => !run.isRight).map(describe),
  };
}

/** @param {number | null} value */
const percent = (value) => (value === null ? 'n/a' : `${number(value)}%`);

/** @param {Result} result */
function print({ name, right, runs, plantedMs, worstErrorPercent, worstSeconds, leaks, wrongAnswers }) {
  console.log(`${name}: ${right} of ${runs}; planted ${plantedMs.map(number).join(' + ') || 0} ms; worst error ${percent(worstErrorPercent)}; at most ${worstSeconds} s`);
  if (wrongAnswers.length > 0) console.log(`  wrong: ${wrongAnswers[0]}`);
  if (leaks.length > 0) console.log(`  leaked: ${leaks.join(', ')}`);
}

/** @param {Map<string, Result>} results */
function publishAll(results) {
  const rows = [...new Set(PLANTINGS.map(({ row }) => row))].flatMap((row) => {
    const group = PLANTINGS.filter((planting) => planting.row === row).flatMap(({ name }) => results.get(name) ?? []);
    /** @param {'right' | 'runs'} field */
    const sum = (field) => group.reduce((total, result) => total + result[field], 0);
    const worstError = percent(worst(group.flatMap((result) => result.worstErrorPercent ?? [])));
    const slowest = `${number(Math.max(...group.map((result) => result.worstSeconds)))} s`;
    return group.length === 0 ? [] : [[row, group.length, `${sum('right')} of ${sum('runs')}`, worstError, slowest]];
  });
  const text = table(['Planted', 'Ways', 'Right', 'Worst error of `ms`', 'Slowest answer'], rows);
  publish('planted', text);
}

/** @param {string[]} names */
function choose(names) {
  /** @type {(planting: Planting, name: string) => boolean} */
  const isNamed = (planting, name) => planting.name === name || planting.row === `\`${name}\``;
  const unknown = names.find((name) => !PLANTINGS.some((planting) => isNamed(planting, name)));
  if (unknown) throw new Error(`There is no planting or cause '${unknown}'. The plantings are ${PLANTINGS.map(({ name }) => name).join(', ')}.`);
  return PLANTINGS.filter((planting) => names.length === 0 || names.some((name) => isNamed(planting, name)));
}

function readSaved() {
  /** @type {Result[]} */
  const saved = existsSync(inRepository(RESULTS)) ? JSON.parse(readFileSync(inRepository(RESULTS), 'utf8')).plantings : [];
  return new Map(saved.map((result) => [result.name, result]));
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { runs: { type: 'string' }, smoke: { type: 'boolean' } }, allowPositionals: true });
  const count = Number(values.runs ?? (isSmoke ? 1 : 10));
  if (!Number.isInteger(count) || count < 1) throw new Error(`--runs is ${values.runs}, and must be a whole number from 1.`);

  const results = readSaved();
  for (const planting of choose(positionals)) {
    const result = await measure(planting, count);
    print(result);
    results.set(result.name, result);
    save(RESULTS, { cpu: cpus()[0].model, cores: cpus().length, plantings: PLANTINGS.flatMap(({ name }) => results.get(name) ?? []) });
    if (result.right < result.runs || result.leaks.length > 0) process.exitCode = 1;
  }
  publishAll(results);
});
