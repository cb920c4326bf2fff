// One scenario's components, and the load on them.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as components from './components.js';
import { required } from './required.js';

/** @import { Command, Server } from './components.js' */
/** @import { LoadRun, Realm, RequestKind, Sizing } from './shapes.js' */

/**
 * @typedef {object} Settings
 * @property {'postgres' | 'mariadb' | 'sqlite'} database
 * @property {number} nodes
 * @property {number} users
 * @property {number} clients
 * @property {string} hash
 * @property {string} key
 * @property {string} hasher
 * @property {boolean} [ldap] The users are in OpenLDAP.
 * @property {boolean} [offline] A login asks for an offline token.
 */

const { run, work } = components;
let runs = 0;

// Client secrets are random, so like Keycloak the lab spends nothing on hashing them.
/** @type {Settings} */
export const CONTROL = { database: 'postgres', nodes: 2, users: 5000, clients: 500, hash: 'pbkdf2-sha256:27500', key: 'rsa-2048', hasher: 'framework' };
const SECRET_HASH = 'pbkdf2-sha256:1';

/**
 * tsb certs keeps those that are there already, so only the first call is slow.
 * @param {string[]} tsb
 * @param {string} key
 */
async function certificate(tsb, key) {
  await run([...tsb, 'certs'], { cwd: process.cwd() });
  return join(process.cwd(), 'certs', `idsrv-256-${key.slice(4)}.pfx`);
}

/**
 * @param {string[]} tsb
 * @param {number} users
 * @param {number} clients
 */
export async function makeRealm(tsb, users, clients) {
  const realm = join(work, `realm-${users}-${clients}.json`);
  if (!existsSync(realm)) await run([...tsb, 'load', '--make-realm', realm, '--users', users, '--clients', clients]);
  return realm;
}

/** @type {(path: string) => Realm} */
export const readRealm = (path) => JSON.parse(readFileSync(path, 'utf8'));

export class Cluster {
  /**
   * @param {object} parts
   * @param {string[]} parts.tsb
   * @param {string} parts.realm The path of the file of accounts.
   * @param {Partial<Settings>} [parts.settings] Only a cluster of `tsb serve` has them.
   * @param {string[]} [parts.costOptions] What `tsb size` must be told of the nodes.
   * @param {Server[]} parts.nodes
   * @param {Server[]} parts.others
   * @param {string} [parts.url] Where the load goes, if not to the first node.
   */
  constructor({ tsb, realm, settings = {}, costOptions = [], nodes, others, url = nodes[0].url }) {
    this.tsb = tsb;
    this.realm = realm;
    this.settings = settings;
    this.costOptions = costOptions;
    this.nodes = nodes;
    this.others = others;
    this.url = url;
  }

  /**
   * @param {string[]} tsb
   * @param {Partial<Settings>} changes
   */
  static async start(tsb, changes) {
    const settings = { ...CONTROL, ...changes };
    const { database, users, clients, hash, key, hasher, ldap, offline } = settings;
    /** @type {Server[]} */
    const others = [];
    /** @param {Server} component */
    const keep = (component) => {
      others.push(component);
      return component;
    };

    const realm = await makeRealm(tsb, users, clients);
    const costOptions = ['--hash', hash, '--key', key, '--hasher', hasher, '--client-secret-hash', SECRET_HASH];
    const options = [
      '--realm', realm, '--hash', hash, '--hasher', hasher, '--client-secret-hash', SECRET_HASH,
      ...database === 'sqlite' ? [] : ['--database', keep(await components[database]()).url],
      ...ldap ? ['--ldap', keep(await components.slapd(readRealm(realm).users)).url] : [],
      ...offline ? ['--offline-tokens'] : [],
      ...key === 'ec-p256' ? ['--algorithm', 'ES256'] : key === 'rsa-2048' ? [] : ['--cert', await certificate(tsb, key)],
    ];

    // One at a time: the first fills the database and makes the keys that the others share.
    const nodes = [];
    while (nodes.length < settings.nodes) nodes.push(await components.serve(tsb, options));
    const { url } = nodes.length > 1 ? keep(await components.traefik(nodes)) : nodes[0];
    return new Cluster({ tsb, realm, settings, costOptions, nodes, others, url });
  }

  stop() {
    return components.stop([...this.nodes, ...this.others]);
  }

  // From here on the first node has core 0 to itself and gets all the load. Everything else shares core 1.
  async pin() {
    await components.stop(this.nodes.splice(1));
    /** @param {number} pid */
    const pids = (pid) => [pid, ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)];
    for (const pid of [process.pid, ...this.others.flatMap((other) => pids(other.pid))]) await run(['taskset', '-a', '-p', '-c', '1', pid]).catch(() => {});
    await run(['taskset', '-a', '-p', '-c', '0', this.nodes[0].pid]);
    this.url = this.nodes[0].url;
  }

  /**
   * @param {RequestKind} scenario
   * @param {number} perSecond
   * @param {number} seconds
   * @param {number} warmUpSeconds
   * @param {Command} more
   */
  async load(scenario, perSecond, seconds, warmUpSeconds, ...more) {
    const scope = scenario === 'refresh' || (this.settings.offline && scenario === 'login') ? ['--scope', 'openid offline_access'] : [];

    // Real users are on other machines, so the generator gives way to the database.
    const printed = await run([
      'nice', ...this.tsb, 'load', this.url, '--realm', this.realm, '--scenario', scenario,
      '--rate', `${perSecond.toFixed(2)}/s`, '--duration', `${seconds}s`, '--warm-up', `${warmUpSeconds}s`,
      ...scope, ...this.nodes.flatMap((node) => ['--pid', node.pid]), '--out', join(work, `run-${++runs}`), '--json', ...more,
    ]);
    /** @type {LoadRun} */
    const { measurements } = JSON.parse(printed);
    return measurements[0].load;
  }

  /**
   * Few enough requests at once that they do not end in bunches.
   * @param {RequestKind} scenario
   * @param {number} perSecond
   * @param {number} seconds
   * @param {number} warmUpSeconds
   */
  async saturate(scenario, perSecond, seconds, warmUpSeconds) {
    const full = await this.load(scenario, perSecond, seconds, warmUpSeconds, '--vus', '8');
    if (full.errors > 0 || full.successes === 0) throw new Error(`the node did not serve cleanly: ${JSON.stringify(full)}`);
    return full;
  }

  /**
   * What tsb size says of one node. It runs on the node's core, as that is the one whose speed matters.
   * @param {string[]} options
   * @returns {Promise<Sizing>}
   */
  async size(...options) {
    const line = ['size', '--server', 'openiddict', '--p95', '1h', '--json', ...this.costOptions, ...options];
    return JSON.parse(await run(['taskset', '-c', '0', ...this.tsb, ...line]));
  }

  // The microbenchmarks of a login's hashes and private-key operations.
  async cryptography() {
    const { requests } = await this.size('--logins', '1/s');
    return requests[0].parts.filter((part) => part.name !== 'overhead');
  }

  /** @param {string} name */
  async metric(name) {
    const page = await (await fetch(`${this.nodes[0].url}metrics`)).text();
    const line = page.split('\n').find((each) => each.startsWith(`${name} `));
    return Number(required(line, `The metric ${name}`).split(' ')[1]);
  }
}
