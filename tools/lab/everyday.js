// Plants everyday faults in the plain Identity application, beside real services. It counts how often each is named first,
// then applies the fix that was printed and asks `tsb report` whether that cured it.
// Usage: node tools/lab/everyday.js [--runs 10] [--smoke] [NAME…]
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { application, mariadb, nginx, postgres, redis, run, slapd, stop, work } from './components.js';
import { table } from './markdown.js';
import { inRepository, isSmoke, main, publish, tsb } from './script.js';
import { distant, mailServer, sqlServer } from './stand-ins.js';

/** @import { Server } from './components.js' */
/** @import { Cause, Diagnosis, DiagnosisChange } from './shapes.js' */

/**
 * @typedef {object} Planting
 * @property {string} name
 * @property {string} [fault] Its name in the application.
 * @property {string} [cause] The cause that must come first. A healthy planting has none.
 * @property {RegExp} [text] What that cause must say.
 * @property {(isCured: boolean) => string[] | Promise<string[]>} [settings]
 * @property {string} [proxyRate] The limit of an nginx in front.
 * @property {boolean} [hasNoCure]
 */

const NO_LISTENER = '127.0.0.1:1';
/** @param {Server} server */
const portOf = ({ url }) => Number(new URL(url).port);
/** @param {() => Promise<Server>} start */
const once = (start) => {
  /** @type {Promise<Server> | undefined} */
  let started;
  return () => started ??= start();
};
const services = { postgres: once(postgres), mariadb: once(mariadb), redis: once(redis), slapd: once(() => slapd([])) };

// Moving closer is the cure for distance.
/** @type {(service: keyof typeof services, delayMs: number, isCured?: boolean) => Promise<number>} */
const via = async (service, delayMs, isCured) => distant(portOf(await services[service]()), isCured ? 0 : delayMs);
/** @type {(delayMs: number, isCured?: boolean, more?: string) => Promise<string>} */
const database = async (delayMs, isCured, more = '') => (
  `--ConnectionStrings:Postgres=Host=127.0.0.1;Port=${await via('postgres', delayMs, isCured)};Username=tsb;Database=d${randomUUID().slice(0, 8)};${more}`
);

/** @type {Planting[]} */
const PLANTINGS = [
  { name: 'healthy', settings: async () => [await database(0)] },
  { name: 'full-pool', fault: 'sales-reports', cause: 'connection-pool', text: /holds 2 connections.*(AspNetUsers|SalesReports)/, settings: async () => [await database(0, false, 'Maximum Pool Size=2')] },
  { name: 'far-database', cause: 'database-latency', text: /round trips/, settings: async (isCured) => [await database(40, isCured)] },
  { name: 'row-lock', fault: 'row-lock', cause: 'slow-query', text: /UPDATE .*WHERE Id = ….*pg_blocking_pids/, settings: async () => [await database(0)] },
  { name: 'blocking-sink', fault: 'blocking-sink', cause: 'logging', text: /AuditSink/ },
  { name: 'parse-by-catching', fault: 'parse-by-catching', cause: 'exceptions', text: /FormatException, from Preferences/ },
  { name: 'rate-limiter', fault: 'rate-limiter', cause: 'rate-limit', text: /PermitLimit/ },
  { name: 'slow-connect', fault: 'slow-connect', cause: 'network', text: /loyalty, from GeoClient/ },
  { name: 'far-redis', fault: 'redis', cause: 'outgoing-call', text: /Redis, from BasketCache/, settings: async (isCured) => [`--Remote=127.0.0.1:${await via('redis', 200, isCured)}`] },
  { name: 'dead-redis', fault: 'redis', cause: 'outgoing-call', text: /Redis, from BasketCache/, settings: () => [`--Remote=${NO_LISTENER}`] },
  { name: 'far-directory', fault: 'ldap', cause: 'outgoing-call', text: /LDAP directory, from StaffDirectory/, settings: async (isCured) => [`--Remote=127.0.0.1:${await via('slapd', 250, isCured)}`] },
  { name: 'slow-mail', fault: 'mail', cause: 'outgoing-call', text: /mail server, from WelcomeMail/, settings: async () => [`--Remote=127.0.0.1:${await distant(await mailServer(), 50)}`] },
  { name: 'slow-proxy', cause: 'unexplained', text: /outside this process/, proxyRate: '5r/s' },
  { name: 'mariadb', fault: 'mysql-query', cause: 'slow-query', text: /mysql.user WHERE Host = …, from LegacyOrders/, hasNoCure: true, settings: async () => [`--Remote=Server=127.0.0.1;Port=${portOf(await services.mariadb())};User=root`] },
  { name: 'sql-client', fault: 'sql-server', cause: 'slow-query', text: /\[Shelves\] WHERE Owner = …, from Warehouse/, hasNoCure: true, settings: async () => [`--Remote=Server=127.0.0.1,${await sqlServer(300)};User=sa;Password=none;Encrypt=false`] },
];

/**
 * Gives the files of that many diagnoses of one server.
 * @param {Planting} planting
 * @param {boolean} isCured
 * @param {number} count
 */
async function diagnose({ fault = '', settings, proxyRate }, isCured, count) {
  const server = await application(inRepository('tests/apps/IdentityApp/bin/Release/net10.0/IdentityApp.dll'), [
    `--Faults=${fault}`, `--Cured=${isCured}`, `--ConnectionStrings:Sqlite=Data Source=${join(work, `${randomUUID()}.db`)}`, ...await settings?.(isCured) ?? [],
  ], { env: {} });
  const front = proxyRate ? await nginx(server.url, isCured ? undefined : proxyRate) : server;
  const files = Array.from({ length: count }, () => join(work, `${randomUUID()}.json`));
  for (const file of files) {
    await run([...tsb, 'diagnose', `${front.url}orders`, '--user', 'alice@example.com', '--user-password-env', 'LAB_PASSWORD', '--pid', server.pid, '--samples', 5, '--out', file],
      { env: { ...process.env, LAB_PASSWORD: 'alice-password' } });
  }
  await stop(new Set([front, server]));
  return files;
}

/** @type {(file: string) => Diagnosis} */
const readDiagnosis = (file) => JSON.parse(readFileSync(file, 'utf8'));

/**
 * @param {Planting} planting
 * @param {number} count
 */
async function measure(planting, count) {
  const files = await diagnose(planting, false, count);
  // A smoke run may share its machine, which is then truly busy, and slow to start.
  const ignored = isSmoke ? ['busy-host', 'cold-start'] : [];
  const firsts = files.map((file) => readDiagnosis(file).causes.find(({ id }) => !ignored.includes(id)));
  /** @param {Cause | undefined} cause */
  const words = (cause) => (cause ? `${cause.message}: ${cause.where ?? ''} ${cause.fix}` : 'no cause');
  const wrong = firsts.filter((cause) => cause?.id !== planting.cause || (cause && !planting.text?.test(words(cause))));
  let cure = 'n/a';
  if (planting.cause && !planting.hasNoCure && !isSmoke) {
    /** @type {DiagnosisChange} */
    const { trend, changes } = JSON.parse(await run([...tsb, 'report', files[0], ...await diagnose(planting, true, 1), '--json']));
    cure = trend === 'faster' && changes.every(({ afterMs }) => afterMs === 0) ? 'yes' : 'no';
    if (cure === 'no') console.log(trend, changes);
  }
  console.log(`${planting.name}: ${count - wrong.length} of ${count}; cured: ${cure}\n  ${words(wrong.length > 0 ? wrong[0] : firsts[0])}`);
  if (wrong.length > 0 || cure === 'no') process.exitCode = 1;
  return [planting.name, planting.cause ? `\`${planting.cause}\`` : 'None', `${count - wrong.length} of ${count}`, cure];
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { runs: { type: 'string' }, smoke: { type: 'boolean' } }, allowPositionals: true });
  const rows = [];
  for (const planting of PLANTINGS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    rows.push(await measure(planting, Number(values.runs ?? (isSmoke ? 1 : 10))));
  }
  if (positionals.length === 0) publish('everyday', table(['Planted', 'Cause', 'Named first', 'Cured by the fix'], rows));
});
