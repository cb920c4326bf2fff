// usage: node tools/lab/prediction.js [--smoke] [SERVER…]
// Holds `tsb size` against a separate load run, on servers that each have one core. It takes about twenty minutes.
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Cluster, makeRealm, readRealm } from './cluster.js';
import { application, postgres, run, work } from './components.js';
import { number, table } from './markdown.js';
import { required } from './required.js';
import { inRepository, main, publish, save, seconds, tsb } from './script.js';
import { SCENARIOS } from './scenarios.js';

/** @import { LoadRun, Sizing } from './shapes.js' */

/**
 * @typedef {object} Trial
 * @property {string} title
 * @property {number} rate Logins a second.
 * @property {number} p95Ms The target.
 * @property {() => Promise<Cluster>} start
 * @property {boolean} [isPlain] The login is a form, with no OpenID Connect.
 * @property {string[]} [estimate]
 */

// In a simulation, the p95 of a minute at these rates strays by a quarter from run to run, so the load lasts longer.
const LOAD_SECONDS = 180;

/**
 * @param {string} name
 * @param {string[]} options
 */
async function startApplication(name, ...options) {
  const [realm, database] = [await makeRealm(tsb, 40, 2), await postgres()];
  const node = await application(inRepository(`tests/apps/${name}/bin/Release/net10.0/${name}.dll`), [
    '--Realm', realm, '--ConnectionStrings:Postgres', `Host=127.0.0.1;Port=${new URL(database.url).port};Username=tsb;Database=tsb`, ...options,
  ]);
  return new Cluster({ tsb, realm, nodes: [node], others: [database] });
}

// Each rate keeps a third to a half of the core busy. If size advises more than that one core, the p95 cannot be compared.
// `estimate` is what a user could tell size with no server.
/** @type {Record<string, Trial>} */
const SERVERS = {
  hash: { title: 'Plain Identity: the hash', rate: 5, p95Ms: 1000, isPlain: true, estimate: ['--server', 'duende'], start: () => startApplication('IdentityApp') },
  key: {
    title: '`tsb serve` with RSA-4096: the key', rate: 10, p95Ms: 600, estimate: ['--server', 'openiddict'],
    start: () => Cluster.start(tsb, { ...SCENARIOS['rsa-4096'], nodes: 1, users: 100, clients: 10 }),
  },
  code: { title: 'OpenIddict: its own code', rate: 2.5, p95Ms: 1500, start: () => startApplication('OpenIddictApp', '--Faults=fuzzy-match', '--Iterations=1000') },
  wait: {
    title: 'OpenIddict: a wait of 350 ms', rate: 12, p95Ms: 1000, estimate: ['--server', 'openiddict', '--hash', 'pbkdf2-sha512:10000'],
    start: () => startApplication('OpenIddictApp', '--Faults=fraud-check', '--Iterations=10000'),
  },
};

/**
 * @param {Cluster} cluster
 * @param {boolean} [isPlain]
 */
function loginOf(cluster, isPlain) {
  const { users: [user], clients: [client] } = readRealm(cluster.realm);
  Object.assign(process.env, { LAB_PASSWORD: isPlain ? 'alice-password' : user.credentials[0].value, LAB_SECRET: client.secret });
  return isPlain
    ? [`${cluster.url}orders`, '--user', 'alice@example.com', '--user-password-env', 'LAB_PASSWORD']
    : [cluster.url, '--user', user.username, '--user-password-env', 'LAB_PASSWORD', '--client-id', client.clientId, '--client-secret-env', 'LAB_SECRET', '--redirect-uri', client.redirectUris[0]];
}

/**
 * @param {string} name
 * @param {Trial} trial
 */
async function compare(name, { title, rate, p95Ms, isPlain, estimate, start }) {
  const cluster = await start();
  await cluster.pin();
  const common = [...loginOf(cluster, isPlain), '--pid', cluster.nodes[0].pid, '--json'];
  const startedAt = performance.now();
  /** @type {Sizing} */
  const size = JSON.parse(await run([...tsb, 'size', ...common, '--logins', `${rate}/s`, '--p95', `${p95Ms}ms`, '--yes']));
  const sizeSeconds = (performance.now() - startedAt) / 1000;
  /** @type {LoadRun} */
  const { measurements: [{ load }] } = JSON.parse(await run([
    ...tsb, 'load', ...common, '--rate', `${rate}/s`, '--warm-up', '8s', '--duration', `${seconds(LOAD_SECONDS)}s`,
    '--out', join(work, name),
  ]));
  /** @type {Sizing | undefined} */
  const guess = estimate && JSON.parse(await run(['taskset', '-c', '0', ...tsb, 'size', ...estimate, ...cluster.costOptions, '--logins', '1/s', '--p95', '1h', '--json']));
  await cluster.stop();
  const [guessed, capacity] = [guess?.recommendedRunawayPerSecond, size.measured?.perSecond];
  return {
    title, rate, targetP95Ms: p95Ms, sizeSeconds, cores: size.recommendedCores, obstacle: size.obstacle, predictedP95Ms: size.recommendedP95Ms, measured: size.measured, load,
    busyError: size.busyCores / (rate * required(load.cpuMsPerRequest, "A login's CPU time") / 1000) - 1,
    capacityError: guessed && capacity ? guessed / capacity - 1 : undefined,
  };
}

/** @param {number} error */
const signed = (error) => `${error < 0 ? '−' : '+'}${Math.abs(100 * error).toFixed(0)}%`;

await main(async () => {
  const named = process.argv.slice(2).filter((word) => word !== '--smoke');
  const servers = [];
  for (const name of named.length > 0 ? named : Object.keys(SERVERS)) {
    servers.push(await compare(name, SERVERS[name]));
    console.log(JSON.stringify(servers.at(-1)));
  }
  save('results/reference/prediction.json', { cpu: cpus()[0].model, servers });
  const rows = servers.map(({ title, rate, targetP95Ms, cores, predictedP95Ms, load, busyError, capacityError }) => [
    title, rate, cores ?? 'none', signed(busyError), number(targetP95Ms), number(load.p95Ms),
    cores === 1 && predictedP95Ms !== undefined ? signed(predictedP95Ms / load.p95Ms - 1) : 'n/a',
    capacityError === undefined ? 'n/a' : signed(capacityError),
  ]);
  publish('prediction', table(['Server and its main cost', 'Logins a second', 'Cores advised', 'Error of `busyCores`', 'Target p95, ms', 'Measured p95, ms', 'Error of the p95', 'Error of capacity, with no URL'], rows));
});
