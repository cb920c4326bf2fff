// usage: node tools/lab/lab.js check             a few seconds of load on each real component
//        node tools/lab/lab.js FILE [SCENARIO…]  run the sizing scenarios, and write their figures to FILE as JSON
// TSB names the program, if it is not this checkout's Release build. It needs Linux and two cores.
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { CHECKS } from './checks.js';
import { Cluster } from './cluster.js';
import { profile } from './profile.js';
import { ratesPerCore } from './rates.js';
import { required } from './required.js';
import { SCENARIOS } from './scenarios.js';
import { main, tsb } from './script.js';
import { soak } from './soak.js';

/**
 * What this script writes to FILE.
 * @typedef {object} Study
 * @property {string} startedAt
 * @property {string} cpu
 * @property {Record<string, ScenarioResult>} scenarios
 * @property {number} [signatureMs] It is measured with the first scenario that is profiled.
 */

/**
 * @typedef {object} ScenarioResult
 * @property {Awaited<ReturnType<typeof ratesPerCore>>} rates
 * @property {Awaited<ReturnType<typeof profile>>[]} [profiles]
 * @property {Awaited<ReturnType<typeof soak>>} [soak]
 */

const [target, ...chosen] = process.argv.slice(2);

async function check() {
  for (const [name, test] of Object.entries(CHECKS)) {
    await test(tsb);
    console.log(`ok: ${name}`);
  }
}

/** @param {Cluster} cluster */
async function signatureMs(cluster) {
  const parts = await cluster.cryptography();
  return required(parts.find((part) => part.name === 'decryption'), "A login's decryption").ms;
}

async function study() {
  /** @type {Study} */
  const results = { startedAt: new Date().toISOString(), cpu: cpus()[0].model, scenarios: {} };
  const save = () => writeFileSync(target, `${JSON.stringify(results, null, 2)}\n`);
  /** @type {Record<string, Cluster>} */
  const kept = {};
  for (const name of Object.keys(SCENARIOS).filter((each) => chosen.length === 0 || chosen.includes(each))) {
    console.log(name);
    const cluster = await Cluster.start(tsb, SCENARIOS[name]);
    results.scenarios[name] = { rates: await ratesPerCore(cluster) };
    save();
    if (SCENARIOS[name].profile) kept[name] = cluster;
    else await cluster.stop();
  }

  for (const cluster of Object.values(kept)) await cluster.pin();
  for (const [name, cluster] of Object.entries(kept)) {
    console.log(`${name}, on one core`);
    results.scenarios[name].profiles = [await profile(cluster)];
    results.signatureMs ??= await signatureMs(cluster);
    if (SCENARIOS[name].soak) {
      const { throughput } = await cluster.saturate('login', 250, 10, 2);
      results.scenarios[name].soak = await soak(cluster, throughput);
    }
    save();
  }
}

await main(async () => {
  if (!target || chosen.some((name) => !SCENARIOS[name])) throw new Error(`usage: lab.js check | FILE [${Object.keys(SCENARIOS).join(' ')}]`);
  await (target === 'check' ? check() : study());
});
