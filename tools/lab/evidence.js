// Plants each fault of tests/apps/faults.json, and checks what `tsb diagnose` makes of each logger's file and of the OTLP export.
// Usage: node tools/lab/evidence.js [FAULT…]
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { application, run, start, stop, work } from './components.js';
import { table } from './markdown.js';
import { inRepository, main, publish, tsb } from './script.js';
import { account, logIn } from './visitors.js';

/** @import { Diagnosis, Fault } from './shapes.js' */

/** @typedef {Omit<Fault, 'where'>} Planting */

/** @type {Record<string, string>} */
const FRAMEWORKS = { OpenIddictApp: 'net10.0', IdentityServerApp: 'net8.0' };
const LOGS = ['console-simple', 'console-systemd', 'console-json', 'serilog-text', 'serilog-compact', 'nlog', 'log4net'].map((name) => `${name}.log`);
const SECRETS = [account.user, account.password, account.secret, 'S3CR3T', 'apiKey=', 'code_challenge='];
const LOGINS = 8;
/** @type {Planting[]} */
const PLANTINGS = [
  ...JSON.parse(readFileSync(inRepository('tests/apps/faults.json'), 'utf8')),
  ...Object.keys(FRAMEWORKS).map((app) => ({ app, fault: '', cause: 'healthy' })),
];

/** @param {Planting} planting */
async function record({ app, fault, concurrency }) {
  const folder = join(work, `${app}-${fault}`);
  mkdirSync(folder);
  const collector = start(['node', inRepository('tests/node/otlp-collector.js'), join(folder, 'otlp.json')]);
  await once(collector.stdout, 'data');
  const server = await application(inRepository(`tests/apps/${app}/bin/Release/${FRAMEWORKS[app]}/${app}.dll`), [
    `--Faults=${fault}`, `--ConnectionStrings:Sqlite=Data Source=${join(folder, 'app.db')}`, `--Logs=${folder}`, `--Otlp=${collector.out.trim()}`,
    `--Observers=${inRepository('tests/apps/Observers/bin/Release/net10.0/Observers.dll')}`,
  ], { env: {} });
  for (let count = 0; count < LOGINS; count++) await logIn(server.url);
  await Promise.all(Array.from({ length: concurrency ?? 0 }, () => logIn(server.url)));
  await sleep(500);
  await stop([server]);
  await stop([collector]);
  return folder;
}

/**
 * A first login that was slow is true of these short recordings, and is not what was planted.
 * @param {string} file
 * @param {Planting} planting
 */
async function judge(file, { cause, concurrency }) {
  const output = await run([...tsb, 'diagnose', file, '--json']);
  const leak = SECRETS.find((secret) => output.includes(secret));
  if (leak) return `WRONG: shows ${leak}`;
  /** @type {Diagnosis} */
  const { causes } = JSON.parse(output);
  const [first] = causes.filter(({ id }) => id !== 'cold-start');
  if (!first) return cause === 'healthy' ? 'no cause' : 'cannot tell';
  if (cause === 'healthy') return `WRONG: ${first.id}`;
  if (first.id === cause) return first.basis === 'suspected' ? 'suspected' : 'named';
  if (first.id === 'queueing' && concurrency) return 'only under load';
  return first.id === 'unexplained' || first.basis === 'suspected' ? 'cannot tell' : `WRONG: ${first.id}`;
}

/** @param {string[]} answers */
const tally = (answers) => [...new Set(answers)].map((answer) => `${answer} (${answers.filter((each) => each === answer).length})`).join(', ');

await main(async () => {
  const names = process.argv.slice(2);
  /** @type {{ cause: string, logs: string[], exported: string }[]} */
  const results = [];
  for (const planting of PLANTINGS.filter(({ fault, cause }) => names.length === 0 || names.includes(fault || cause))) {
    const folder = await record(planting);
    const logs = [];
    for (const log of LOGS) logs.push(await judge(join(folder, log), planting));
    const exported = await judge(join(folder, 'otlp.json'), planting);
    console.log(`${planting.fault || planting.app}: logs ${tally(logs)}; export ${exported}`);
    results.push({ cause: planting.cause, logs, exported });
  }

  const rows = [...new Set(results.map(({ cause }) => cause))].map((cause) => {
    const alike = results.filter((result) => result.cause === cause);
    return [cause === 'healthy' ? 'Nothing' : `\`${cause}\``, tally(alike.flatMap(({ logs }) => logs)), tally(alike.map(({ exported }) => exported))];
  });
  if (rows.flat().some((cell) => cell.includes('WRONG'))) process.exitCode = 1;
  const text = table(['Planted', 'From the logs', 'From the export'], rows);
  if (names.length === 0) publish('evidence', text);
});
