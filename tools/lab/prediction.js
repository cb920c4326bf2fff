// usage: node tools/lab/prediction.js [--smoke] [SCENARIO…]
// Holds one call of tsb size against a node that has one core, in under nine minutes. Writes results/reference/prediction.json
// and the table in docs/sizing.md.
import { cpus } from 'node:os';
import { startApplication } from './application.js';
import { Cluster } from './cluster.js';
import { number, table } from './markdown.js';
import { main, publish, save, seconds, tsb } from './script.js';
import { ONE_ITERATION, SCENARIOS } from './scenarios.js';

const LOAD = 0.7;
const TARGETS = { capacity: 0.1, p95: 0.25 };
const APPLICATION = 'application';
const SERVED = ['control', 'fast-hasher', 'rsa-4096'];

// More logins a second than any of these nodes can serve.
const OVERLOAD = 250;

const serve = (name) => Cluster.start(tsb, { ...SCENARIOS[name], nodes: 1, users: 100, clients: 10 });

// tsb serve is tuned by hand, so size's default overhead is not its own. Its own is measured on a scenario that is not predicted.
async function overheadOfServe() {
  const cluster = await serve(ONE_ITERATION);
  await cluster.pin();
  const warm = await cluster.saturate('login', OVERLOAD, seconds(3), seconds(22));
  const step = await cluster.load('login', LOAD * warm.throughput, seconds(8), 2);
  const cryptoMs = (await cluster.cryptography()).reduce((sum, part) => sum + part.sustainedMs, 0);
  await cluster.stop();
  return step.cpuMsPerRequest - cryptoMs;
}

async function compare(title, cluster, { warmUp, latency }, ...sizeOptions) {
  await cluster.pin();
  const full = await cluster.saturate('login', OVERLOAD, seconds(12), seconds(warmUp));
  const perSecond = LOAD * full.throughput;
  const size = await cluster.size('--logins', `${perSecond.toFixed(2)}/s`, '--utilisation', '100%', ...sizeOptions);
  const at70 = await cluster.load('login', perSecond, seconds(latency), seconds(perSecond < 10 ? 10 : 3));
  await cluster.stop();
  if (at70.errors > 0) throw new Error(`${title} failed: ${at70.firstError}`);

  // More than one core means that size expects the queue of one to run away.
  const predictedP95Ms = size.recommendedCores === 1 ? size.recommendedP95Ms : null;
  return { title, capacity: full.throughput, predictedCapacity: size.recommendedRunawayPerSecond / size.recommendedCores, p95Ms: at70.p95Ms, predictedP95Ms, full, at70, size };
}

function against(actual, predicted, target) {
  if (predicted === null) return [number(actual), 'overload', '**missed**'];
  const error = predicted / actual - 1;
  const text = `${error < 0 ? '−' : '+'}${Math.abs(100 * error).toFixed(0)}%`;
  return [number(actual), number(predicted), Math.abs(error) > target ? `**${text}**` : text];
}

await main(async () => {
  const named = process.argv.slice(2).filter((word) => word !== '--smoke');
  const chosen = named.length > 0 ? named : [APPLICATION, ...SERVED];
  if (chosen.some((name) => name !== APPLICATION && !SERVED.includes(name))) throw new Error(`usage: prediction.js [--smoke] [${APPLICATION} ${SERVED.join(' ')}]`);

  const results = { startedAt: new Date().toISOString(), cpu: cpus()[0].model, targets: TARGETS, scenarios: {} };
  if (chosen.includes(APPLICATION)) {
    results.scenarios[APPLICATION] = await compare('The ordinary application', await startApplication(tsb), { warmUp: 40, latency: 90 });
  }
  for (const name of SERVED.filter((each) => chosen.includes(each))) {
    results.serveOverheadMs ??= await overheadOfServe();
    const overhead = ['--login-overhead', `${results.serveOverheadMs.toFixed(2)}ms`];
    results.scenarios[name] = await compare(`\`tsb serve\`: ${SCENARIOS[name].title}`, await serve(name), { warmUp: 25, latency: 35 }, ...overhead);
  }

  save('results/reference/prediction.json', results);
  const rows = Object.values(results.scenarios).map((each) => (
    [each.title, ...against(each.capacity, each.predictedCapacity, TARGETS.capacity), ...against(each.p95Ms, each.predictedP95Ms, TARGETS.p95)]));
  const headers = ['Server', 'Capacity, logins a second', 'Predicted', 'Error', 'p95 at 70% load, ms', 'Predicted', 'Error'];
  publish('prediction', `${table(headers, rows)}\nOn one core of an ${results.cpu}. An error in bold misses its aim.\n`);
});
