/** @import { Cluster } from './cluster.js' */
/** @import { Load, RequestKind } from './shapes.js' */

/**
 * Requests a second for each core, from the nodes' CPU time at rates that keep about one of the two cores busy.
 * @param {Cluster} cluster
 */
export async function ratesPerCore(cluster) {
  const signing = { 'rsa-4096': 25, 'rsa-8192': 5 }[cluster.settings.key ?? ''];
  /** @type {(scenario: RequestKind, perSecond: number) => Promise<Load>} */
  const measure = (scenario, perSecond) => cluster.load(scenario, perSecond, 6, 4, '--vus', '40');

  // Compiling costs each node about ten seconds of CPU, which must not be counted.
  await cluster.load('login', signing ?? 30, 5, signing ? 35 : 25);
  return {
    refresh: await measure('refresh', signing ?? 60),
    introspect: await measure('introspect', 150),
    userinfo: await measure('userinfo', 150),
    'client-credentials': cluster.settings.hash?.endsWith(':1') ? await measure('client-credentials', 100) : undefined,
    login: await measure('login', signing ?? 35),
  };
}
