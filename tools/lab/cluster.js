// One scenario's components, and the load on them.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as components from './components.js';

const { run, work } = components;
let runs = 0;

// Client secrets are random, so like Keycloak the lab spends nothing on hashing them.
export const CONTROL = { database: 'postgres', nodes: 2, users: 5000, clients: 500, hash: 'pbkdf2-sha256:27500', key: 'rsa-2048', hasher: 'framework' };
const SECRET_HASH = 'pbkdf2-sha256:1';

// tsb certs keeps those that are there already, so only the first call is slow.
async function certificate(tsb, key) {
  await run([...tsb, 'certs'], { cwd: process.cwd() });
  return join(process.cwd(), 'certs', `idsrv-256-${key.slice(4)}.pfx`);
}

export async function makeRealm(tsb, users, clients) {
  const realm = join(work, `realm-${users}-${clients}.json`);
  if (!existsSync(realm)) await run([...tsb, 'load', '--make-realm', realm, '--users', users, '--clients', clients]);
  return realm;
}

export class Cluster {
  static async start(tsb, changes) {
    const cluster = Object.assign(new Cluster(), { tsb, settings: { ...CONTROL, ...changes }, nodes: [], others: [] });
    const { database, nodes, users, clients, hash, key, hasher, ldap, offline } = cluster.settings;
    const keep = (component) => cluster.others.push(component) && component;

    cluster.realm = await makeRealm(tsb, users, clients);
    cluster.costOptions = ['--hash', hash, '--key', key, '--hasher', hasher, '--client-secret-hash', SECRET_HASH];
    const options = [
      '--realm', cluster.realm, '--hash', hash, '--hasher', hasher, '--client-secret-hash', SECRET_HASH,
      ...database === 'sqlite' ? [] : ['--database', keep(await components[database]()).url],
      ...ldap ? ['--ldap', keep(await components.slapd(JSON.parse(readFileSync(cluster.realm)).users)).url] : [],
      ...offline ? ['--offline-tokens'] : [],
      ...key === 'ec-p256' ? ['--algorithm', 'ES256'] : key === 'rsa-2048' ? [] : ['--cert', await certificate(tsb, key)],
    ];

    // One at a time: the first fills the database and makes the keys that the others share.
    while (cluster.nodes.length < nodes) cluster.nodes.push(await components.serve(tsb, options));
    cluster.url = nodes > 1 ? keep(await components.traefik(cluster.nodes)).url : cluster.nodes[0].url;
    return cluster;
  }

  stop() {
    return components.stop([...this.nodes, ...this.others]);
  }

  // From here on the first node has core 0 to itself and gets all the load. Everything else shares core 1.
  async pin() {
    await components.stop(this.nodes.splice(1));
    const pids = (pid) => [pid, ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)];
    for (const pid of [process.pid, ...this.others.flatMap((other) => pids(other.pid))]) await run(['taskset', '-a', '-p', '-c', '1', pid]).catch(() => {});
    await run(['taskset', '-a', '-p', '-c', '0', this.nodes[0].pid]);
    this.url = this.nodes[0].url;
  }

  async load(scenario, perSecond, seconds, warmUpSeconds, ...more) {
    const scope = scenario === 'refresh' || (this.settings.offline && scenario === 'login') ? ['--scope', 'openid offline_access'] : [];

    // Real users are on other machines, so the generator gives way to the database.
    const printed = await run([
      'nice', ...this.tsb, 'load', this.url, '--realm', this.realm, '--scenario', scenario,
      '--rate', `${perSecond.toFixed(2)}/s`, '--duration', `${seconds}s`, '--warm-up', `${warmUpSeconds}s`,
      ...scope, ...this.nodes.flatMap((node) => ['--pid', node.pid]), '--out', join(work, `run-${++runs}`), '--json', ...more,
    ]);
    return JSON.parse(printed).measurements[0].load;
  }

  // Few enough requests at once that they do not end in bunches.
  async saturate(scenario, perSecond, seconds, warmUpSeconds) {
    const full = await this.load(scenario, perSecond, seconds, warmUpSeconds, '--vus', '8');
    if (full.errors > 0 || full.successes === 0) throw new Error(`the node did not serve cleanly: ${JSON.stringify(full)}`);
    return full;
  }

  // What tsb size says of one node. It runs on the node's core, as that is the one whose speed matters.
  async size(...options) {
    const line = ['size', '--server', 'openiddict', '--p95', '1h', '--json', ...this.costOptions, ...options];
    return JSON.parse(await run(['taskset', '-c', '0', ...this.tsb, ...line]));
  }

  // The microbenchmarks of a login's hashes and private-key operations.
  async cryptography() {
    const { requests } = await this.size('--logins', '1/s');
    return requests[0].parts.filter((part) => part.name !== 'overhead');
  }

  async metric(name) {
    const page = await (await fetch(`${this.nodes[0].url}metrics`)).text();
    return Number(page.split('\n').find((line) => line.startsWith(`${name} `)).split(' ')[1]);
  }
}
