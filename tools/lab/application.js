// tests/apps/OpenIddictApp on PostgreSQL, as a cluster of one node.
import { Cluster, makeRealm } from './cluster.js';
import { application, postgres } from './components.js';
import { inRepository } from './script.js';

const PROGRAM = inRepository('tests/apps/OpenIddictApp/bin/Release/net10.0/OpenIddictApp.dll');

/**
 * With no iterations, the application and tsb size each use their own default.
 * @param {string[]} tsb
 * @param {number} [iterations]
 */
export async function startApplication(tsb, iterations) {
  const realm = await makeRealm(tsb, 40, 2);
  const database = await postgres();
  const node = await application(PROGRAM, [
    '--Realm', realm, '--ConnectionStrings:Postgres', `Host=127.0.0.1;Port=${new URL(database.url).port};Username=tsb;Database=tsb`,
    ...iterations ? ['--Iterations', iterations] : [],
  ]);
  const costOptions = iterations ? ['--hash', `pbkdf2-sha512:${iterations}`] : [];
  return new Cluster({ tsb, realm, costOptions, nodes: [node], others: [database] });
}
