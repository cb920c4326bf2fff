// A login's CPU time by part, from the server's own meters. One login runs at a time, so the time in a part is its CPU time.

/** @import { Cluster } from './cluster.js' */

const PARTS = ['hash', 'secret', 'sign', 'decrypt'];
const METRICS = ['process_cpu_seconds_total', 'tsb_part_operations_total{part="hash"}', ...PARTS.map((part) => `tsb_part_seconds_total{part="${part}"}`)];

/**
 * @param {Cluster} cluster
 * @returns {Promise<Record<string, number>>}
 */
export async function profile(cluster) {
  const read = () => Promise.all(METRICS.map((name) => cluster.metric(name)));
  const before = await read();
  await cluster.load('login', 100, 4, 0.5, '--vus', '1');
  const [cpu, logins, ...parts] = (await read()).map((value, index) => value - before[index]);
  return { cpuMs: 1000 * cpu / logins, ...Object.fromEntries(PARTS.map((part, index) => [`${part}Ms`, 1000 * parts[index] / logins])) };
}
