// usage: node tools/lab/flood.js
// Floods a plain Identity application that has the pooled hasher and one core, and writes the result in docs/accuracy.md.
import { cpus } from 'node:os';
import { application, postgres, run } from './components.js';
import { number, table } from './markdown.js';
import { inRepository, main, publish } from './script.js';

const PROGRAM = inRepository('tests/apps/IdentityApp/bin/Release/net10.0/IdentityApp.dll');
const LOGINS = 1400;

/**
 * @param {string} url
 * @param {number} user
 */
async function logIn(url, user) {
  const body = JSON.stringify({ email: `user${user}@example.com`, password: 'alice-password' });
  const reply = await fetch(new URL('login', url), { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  await reply.arrayBuffer();
  return reply.status;
}

await main(async () => {
  const database = await postgres();
  const connection = `Host=127.0.0.1;Port=${new URL(database.url).port};Username=tsb;Database=tsb;Maximum Pool Size=50`;
  const app = await application(PROGRAM, [
    '--Pooled', 'true', '--Pool:Threads', '1', '--Iterations', '300000', '--Users', LOGINS, '--ConnectionStrings:Postgres', connection,
  ]);
  await run(['taskset', '--all-tasks', '--cpu-list', '--pid', '0', app.pid]);
  await logIn(app.url, 1);

  const started = performance.now();
  const replies = await Promise.all(Array.from({ length: LOGINS }, (_, user) => logIn(app.url, user + 1)));
  /** @param {number} status */
  const count = (status) => replies.filter((each) => each === status).length;
  const row = [cpus()[0].model, count(200), count(503), LOGINS - count(200) - count(503), `${number((performance.now() - started) / 1000)} s`];
  publish('flood', table(['CPU', 'Succeeded', 'Got 503', 'Got anything else', 'It was over in'], [row]));
});
