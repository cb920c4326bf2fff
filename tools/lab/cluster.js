// One scenario's components, and the load on them.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as components from './components.js';

const { run, work } = components;
let runs = 0;

// Client secrets are random, so like Keycloak the lab spends nothing on hashing them.
export const CONTROL = { database: 'postgres', nodes: 2, users: 5000, clients: 500, hash: 'pbkdf2-sha256:27500', key: 'rsa-2048', hasher: 'framework' };
const SECRET_HASH = 'pbkdf2-sha256:1';

export class Cluster {
  static async start(tsb, changes) {
    const cluster = Object.assign(new Cluster(), { tsb, settings: { ...CONTROL, ...changes }, nodes: [], others: [] });
    const { database, nodes, users, clients, hash, key, hasher, ldap, offline } = cluster.settings;
    const keep = (component) => cluster.others.push(component) && component;

    cluster.realm = join(work, `realm-${users}-${clients}.json`);
    if (!existsSync(cluster.realm)) await run([...tsb, 'load', '--make-realm', cluster.realm, '--users', users, '--clients', clients]);
    const options = [
      '--realm', cluster.realm, '--hash', hash, '--hasher', hasher, '--client-secret-hash', SECRET_HASH,
      ...database === 'sqlite' ? [] : ['--database', keep(await components[database]()).url],
      ...ldap ? ['--ldap', keep(await components.slapd(JSON.parse(readFileSync(cluster.realm)).users)).url] : [],
      ...offline ? ['--offline-tokens'] : [],
      ...key === 'ec-p256' ? ['--algorithm', 'ES256'] : key === 'rsa-2048' ? [] : ['--cert', join(process.cwd(), 'certs', `idsrv-256-${key.slice(4)}.pfx`)],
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

  // What tsb size says of one node. It runs on the node's core, as that is the one whose speed matters.
  async size(perSecond, ...more) {
    const line = ['size', '--server', 'openiddict', '--logins', `${perSecond.toFixed(2)}/s`, '--p95', '1h', '--json', ...more];
    return JSON.parse(await run(['taskset', '-c', '0', ...this.tsb, ...line]));
  }

  // The microbenchmarks of a login's hashes and private-key operations, each under a name that says what was timed.
  async cryptography() {
    const { hash, key, hasher } = this.settings;
    const { requests } = await this.size(1, '--hash', hash, '--key', key, '--hasher', hasher, '--client-secret-hash', SECRET_HASH);
    return requests[0].parts.filter((part) => part.name !== 'overhead')
      .map(({ name, source, ms }) => ({ ms, source: `${source.split(': ')[0]}${name === 'password hash' ? `, ${hasher}` : ''}` }));
  }

  async metric(name) {
    const page = await (await fetch(`${this.nodes[0].url}metrics`)).text();
    return Number(page.split('\n').find((line) => line.startsWith(`${name} `)).split(' ')[1]);
  }
}
