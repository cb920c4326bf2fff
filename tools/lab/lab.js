// usage: node tools/lab/lab.js check             a few seconds of load on each real component
//        node tools/lab/lab.js FILE [SCENARIO…]  run the sizing scenarios, and write their figures to FILE as JSON
// TSB names the program, if it is not this checkout's Release build. It needs Linux and two cores.
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { CHECKS } from './checks.js';
import { Cluster } from './cluster.js';
import { run, stopAll } from './components.js';
import { predict } from './prediction.js';
import { ratesPerCore } from './rates.js';
import { FIT, SCENARIOS } from './scenarios.js';
import { soak } from './soak.js';

const tsb = process.env.TSB ? [process.env.TSB] : ['dotnet', fileURLToPath(new URL('../../src/TokenSigningBench/bin/Release/net10.0/TokenSigningBench.dll', import.meta.url))];
const [target, ...chosen] = process.argv.slice(2);

async function check() {
  for (const [name, test] of Object.entries(CHECKS)) {
    await test(tsb);
    console.log(`ok: ${name}`);
  }
}

async function study() {
  await run([...tsb, 'certs'], { cwd: process.cwd() });
  const results = { startedAt: new Date().toISOString(), cpu: cpus()[0].model, fit: {}, scenarios: {} };
  const save = () => writeFileSync(target, `${JSON.stringify(results, null, 2)}\n`);
  const kept = {};
  for (const name of Object.keys(SCENARIOS).filter((each) => chosen.length === 0 || chosen.includes(each) || each === FIT)) {
    console.log(name);
    const cluster = await Cluster.start(tsb, SCENARIOS[name]);
    results.scenarios[name] = { rates: await ratesPerCore(cluster) };
    save();
    if (cluster.settings.predict) kept[name] = cluster;
    else await cluster.stop();
  }

  for (const cluster of Object.values(kept)) await cluster.pin();
  await predict(kept, results).finally(save);
  for (const [name, cluster] of Object.entries(kept).filter(([, each]) => each.settings.soak)) {
    console.log('soak');
    results.scenarios[name].soak = await soak(cluster, results.scenarios[name].saturation.capacity);
    save();
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopAll().then(() => process.exit(130)));
try {
  if (!target || chosen.some((name) => !SCENARIOS[name])) throw new Error(`usage: lab.js check | FILE [${Object.keys(SCENARIOS).join(' ')}]`);
  await (target === 'check' ? check() : study());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await stopAll();
}
