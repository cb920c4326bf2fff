/** @import { Cluster } from './cluster.js' */

/**
 * Two minutes at 80% of the capacity, then twice the capacity, then whether the node has recovered.
 * @param {Cluster} cluster
 * @param {number} capacity
 */
export async function soak(cluster, capacity) {
  /** @type {number[]} */
  const memoryMiB = [];
  const watch = setInterval(async () => memoryMiB.push(Math.round(await cluster.metric('process_working_set_bytes') / 2 ** 20)), 15000);
  const steady = await cluster.load('login', 0.8 * capacity, 120, 3).finally(() => clearInterval(watch));
  return { steady, memoryMiB, twice: await cluster.load('login', 2 * capacity, 8, 2), after: await cluster.load('login', 0.5 * capacity, 5, 1) };
}
