// Logs in to the SDK's templates and to Umbraco, which must raise no alarm. Then it plants faults that real applications have,
// checks each answer, applies its fix and checks that the cause has gone. Without --umbraco, Umbraco's rows are left out.
// Usage: node tools/lab/real-apps.js [--umbraco DIR] [--smoke] [NAME…]
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { application, run, start, stop, work } from './components.js';
import { table } from './markdown.js';
import { AS_USER, SECRETS, template, umbraco, USER } from './real-apps-sites.js';
import { inRepository, isSmoke, main, publish, tsb } from './script.js';
import { distant, sqlServer } from './stand-ins.js';

/** @import { Site } from './real-apps-sites.js' */
/** @import { Cause } from './shapes.js' */

/**
 * @typedef {{ health: string, causes: Cause[], logins: { succeeded: number } }} Answer
 * @typedef {object} Trial
 * @property {string} name
 * @property {'Blazor template' | 'Razor template' | 'Umbraco' | 'IdentityApp'} on
 * @property {(isCured: boolean) => Promise<Answer>} diagnose
 * @property {string[]} [causes] The first causes, in order, of which the fix must remove the last. A healthy application has none.
 * @property {boolean} [hasNoCure] Logins of one user at once can hang Umbraco by themselves, so some stay when the lock goes.
 * @property {RegExp} [text] What they must say.
 */

const { values, positionals } = parseArgs({ options: { umbraco: { type: 'string' }, smoke: { type: 'boolean' } }, allowPositionals: true });

/** @type {Promise<Site> | undefined} */
let started;
const cms = () => started ??= umbraco(values.umbraco ?? '');

/** @type {(options: (string | number)[], secrets?: object) => Promise<Answer>} */
async function diagnose(options, secrets = SECRETS) {
  const file = join(work, `${randomUUID()}.json`);
  await run([...tsb, 'diagnose', ...options, '--out', file], { env: { ...process.env, ...secrets } });
  return JSON.parse(readFileSync(file, 'utf8'));
}

// A new process is still compiling, so the logins that count come after some others.
/** @type {(site: Site, secrets?: object) => Promise<Answer>} */
async function logIn(site, secrets) {
  await diagnose([...site.login, '--samples', 2], secrets);
  return diagnose([...site.login, '--samples', 5, '--pid', site.pid], secrets);
}

/** @type {(children: import('./components.js').Child[], act: () => Promise<Answer>) => Promise<Answer>} */
const beside = (children, act) => act().finally(() => stop(children));

/** @param {'blazor' | 'webapp'} name */
async function healthy(name) {
  const site = await template(name);
  return beside([site], () => logIn(site));
}

/** @type {(fault: string, isCured: boolean, busyCores?: number) => Promise<Answer>} */
async function inUmbraco(fault, isCured, busyCores = 0) {
  const site = await cms();
  writeFileSync(join(`${site.folder}`, 'fault'), isCured ? '' : fault);
  return beside(Array.from({ length: busyCores }, () => start(['node', '-e', 'for (;;);'])), () => logIn(site));
}

/** @param {(site: Site) => Promise<Answer>} act Runs while another process holds the database's lock. */
const locked = (act) => async (/** @type {boolean} */ isCured) => {
  if (isCured) return inUmbraco('', true);
  await inUmbraco('', true);
  const site = await cms();
  const hold = 'import sqlite3, time; db = sqlite3.connect("umbraco/Data/Umbraco.sqlite.db"); db.execute("BEGIN IMMEDIATE"); time.sleep(120)';
  const holder = start(['python3', '-c', hold], { cwd: site.folder });
  await sleep(1000);

  // The logins that hung then end, one after another.
  return beside([holder], () => act(site)).finally(() => sleep(10_000));
};

/** @param {Site} site */
async function attachLate(site) {
  const body = JSON.stringify({ username: USER, password: SECRETS.LAB_PASSWORD });
  const send = () => fetch(site.login[0], { method: 'POST', headers: { 'Content-Type': 'application/json' }, body, signal: AbortSignal.timeout(60_000) });
  void Promise.allSettled(Array.from({ length: 5 }, send));
  await sleep(3000);
  return diagnose(['--pid', site.pid, '--duration', '8s']);
}

/** @type {(fault: string, isCured: boolean, remote?: string, ...helpers: import('./components.js').Child[]) => Promise<Answer>} */
async function inShop(fault, isCured, remote = '', ...helpers) {
  const server = await application(inRepository('tests/apps/IdentityApp/bin/Release/net10.0/IdentityApp.dll'), [
    `--Faults=${fault}`, `--Cured=${isCured}`, `--Remote=${remote}`, `--ConnectionStrings:Sqlite=Data Source=${join(work, `${randomUUID()}.db`)}`,
  ], { env: {} });
  const site = Object.assign(server, { login: [`${server.url}orders`, ...AS_USER] });
  return beside([server, ...helpers], () => logIn(site, { LAB_PASSWORD: 'alice-password' }));
}

// A pipe that is slow to fill stands in for a file on a slow share.
/** @param {boolean} isCured */
async function slowFile(isCured) {
  const pipe = join(work, randomUUID());
  await run(['mkfifo', pipe]);
  const fill = 'import sys, time\nwhile True:\n  with open(sys.argv[1], "w"): time.sleep(0.4)\n  time.sleep(0.02)';
  return inShop('file-read', isCured, pipe, start(['python3', '-c', fill, pipe]));
}

/** @param {boolean} isCured */
const slowConnection = async (isCured) => inShop('sql-connect', isCured, `Server=127.0.0.1,${await distant(await sqlServer(0), 200)};User=sa;Password=none;Encrypt=false`);

/** @type {Trial[]} */
const TRIALS = [
  { name: 'blazor-second-factor', on: 'Blazor template', diagnose: () => healthy('blazor') },
  { name: 'razor-second-factor', on: 'Razor template', diagnose: () => healthy('webapp') },
  { name: 'back-office', on: 'Umbraco', diagnose: () => inUmbraco('', true) },
  { name: 'child-process', on: 'Umbraco', causes: ['outgoing-call'], text: /child process.*LoginHook/, diagnose: (isCured) => inUmbraco('process', isCured) },
  { name: 'busy-many-queries', on: 'Umbraco', causes: ['busy-host', 'slow-query'], text: /also waits.*LoginHook.*join the many/, diagnose: (isCured) => inUmbraco('many-queries', isCured, 2 * availableParallelism()) },
  { name: 'locked-write', on: 'Umbraco', causes: ['slow-query'], text: /^(?!.*(Profiled|RetryPolicy)).*lock.*SQLite/, diagnose: locked((site) => diagnose([...site.login, '--timeout', '6s', '--pid', site.pid])) },
  { name: 'hung-before', on: 'Umbraco', causes: ['slow-query'], text: /^(?!.*(Profiled|RetryPolicy)).*lock/, diagnose: locked(attachLate), hasNoCure: true },
  { name: 'file-read', on: 'IdentityApp', causes: ['outgoing-call'], text: /file.*Blocklist/, diagnose: slowFile },
  { name: 'two-queries', on: 'IdentityApp', causes: ['slow-query', 'slow-query'], text: /^(?=.*Invoices)(?=.*Refunds)(?!.*No index)/, diagnose: (isCured) => inShop('two-queries', isCured) },
  { name: 'abandoned-query', on: 'IdentityApp', causes: ['slow-query'], text: /Invoices/, diagnose: (isCured) => inShop('abandoned-query', isCured) },
  { name: 'slow-connection', on: 'IdentityApp', causes: ['network'], text: /Stockroom/, diagnose: slowConnection },
];

/** @param {Trial} trial */
async function judge({ name, on, diagnose: answer, causes = [], text, hasNoCure }) {
  const before = await answer(false);
  const first = before.causes.slice(0, causes.length || undefined);
  const words = first.map(({ id, message, where, fix }) => `${id}: ${message}: ${where ?? ''} ${fix}`).join(' ');

  // A smoke run may share its machine, which is then truly slow, so it shows only that every login gets through.
  const isQuiet = isSmoke ? before.logins.succeeded === 6 : before.health === 'healthy' && first.length === 0;
  const isRight = text ? `${first.map(({ id }) => id)}` === `${causes}` && text.test(words) : isQuiet;
  const after = text && !hasNoCure ? await answer(true) : undefined;
  const isCured = after && after.logins.succeeded === 6 && after.causes.every(({ id }) => id !== causes.at(-1));
  const outcome = after ? `; after the fix: ${[after.health, ...after.causes.map(({ id }) => id)].join(', ')}` : '';
  console.log(`${name}: ${isRight ? 'right' : 'WRONG'}, ${before.health}${outcome}\n  ${words}`);
  if (!isRight || isCured === false) process.exitCode = 1;
  const said = [...new Set(first.map(({ id }) => `\`${id}\``))].join(', ') || 'None';
  return [on, name, said, isRight ? 'yes' : 'no', after ? (isCured ? 'yes' : 'no') : 'n/a'];
}

await main(async () => {
  const names = isSmoke ? [TRIALS[0].name] : positionals;
  const trials = TRIALS.filter(({ name, on }) => (names.length === 0 || names.includes(name)) && (on !== 'Umbraco' || values.umbraco));
  const rows = [];
  for (const trial of trials) rows.push(await judge(trial));
  if (trials.length === TRIALS.length) publish('real-apps', table(['Application', 'Trial', 'Cause named', 'Right', 'Cured by the fix'], rows));
});
