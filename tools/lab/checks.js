// A few seconds of load on each real component. These check that the parts work together, and no speed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster, readRealm } from './cluster.js';
import { prometheus, run, work } from './components.js';

/** @import { Settings } from './cluster.js' */
/** @import { RequestKind } from './shapes.js' */

/**
 * @typedef {(tsb: string[]) => Promise<void>} Check
 * @typedef {{ data: { result: { value: [time: number, value: string] }[] } }} PrometheusAnswer
 */

const SMALL = { users: 20, clients: 2, hash: 'pbkdf2-sha256:10', nodes: 1 };
/** @type {RequestKind[]} */
const KINDS = ['login', 'refresh', 'client-credentials', 'introspect', 'userinfo'];

/**
 * @param {Cluster} cluster
 * @param {RequestKind} scenario
 * @param {string[]} more
 */
async function works(cluster, scenario, ...more) {
  const result = await cluster.load(scenario, 10, 2, 1, '--vus', '20', ...more);
  assert.equal(result.errors, 0, result.firstError);
  assert.ok(result.successes > 0 && (result.cpuMsPerRequest ?? 0) > 0, `${scenario}: ${JSON.stringify(result)}`);
}

/**
 * @param {Partial<Settings>} changes
 * @param {(cluster: Cluster, tsb: string[]) => Promise<void>} check
 * @returns {Check}
 */
const on = (changes, check) => async (tsb) => {
  const cluster = await Cluster.start(tsb, { ...SMALL, ...changes });
  await check(cluster, tsb).finally(() => cluster.stop());
};

export const CHECKS = {
  'every scenario on PostgreSQL, through Traefik to two nodes': on({ nodes: 2 }, async (cluster) => {
    for (const scenario of KINDS) await works(cluster, scenario);
  }),

  'offline tokens on MariaDB': on({ database: 'mariadb', offline: true }, (cluster) => works(cluster, 'refresh')),

  'users in OpenLDAP': on({ database: 'sqlite', ldap: true }, async (cluster, tsb) => {
    await works(cluster, 'login');
    const client = readRealm(cluster.realm).clients[0];
    await assert.rejects(run(
      [...tsb, 'diagnose', cluster.url, '--client-id', client.clientId, '--redirect-uri', client.redirectUris[0], '--user', 'user1', '--user-password-env', 'P'],
      { env: { ...process.env, P: 'not it' } }), /login form again/);
  }),

  'a metric is read back from Prometheus': on({ database: 'sqlite' }, async (cluster) => {
    const server = await prometheus();
    cluster.others.push(server);
    await works(cluster, 'login', '--prometheus', server.url);
    for (const metric of ['k6_tsb_completed_total', 'k6_tsb_latency_p95']) {
      const reply = await fetch(`${server.url}api/v1/query?query=last_over_time(${metric}[5m])`);
      const { data } = /** @type {PrometheusAnswer} */ (await reply.json());
      assert.ok(Number(data.result[0].value[1]) > 0);
    }
  }),

  'two execution segments add up to the whole rate': on({ database: 'sqlite' }, async (cluster, tsb) => {
    const folder = join(work, 'export');
    await run([...tsb, 'load', cluster.url, '--realm', cluster.realm, '--scenario', 'client-credentials', '--rate', '10/s', '--duration', '3s', '--warm-up', '1s', '--export', folder]);
    const { clientId: id, secret } = readRealm(cluster.realm).clients[0];
    assert.ok(!readFileSync(join(folder, 'testrun.yaml'), 'utf8').includes(secret));

    const env = { ...process.env, TSB_CONFIG: readFileSync(join(folder, 'config.json'), 'utf8'), TSB_ACCOUNTS_0: JSON.stringify({ users: [], clients: [{ id, secret }] }) };
    const halves = await Promise.all(['0:1/2', '1/2:1'].map(async (segment) => {
      /** @type {{ iterations: { count: number } }} */
      const summary = JSON.parse(await run([
        'k6', 'run', '--quiet', '--no-usage-report', '--address', '',
        '--execution-segment', segment, '--execution-segment-sequence', '0,1/2,1', join(folder, 'oidc.js'),
      ], { env }));
      return summary.iterations.count;
    }));
    assert.ok(Math.abs(halves[0] - halves[1]) <= 1 && Math.abs(halves[0] + halves[1] - 40) <= 1, `${halves} of 40`);
  }),
};
