// The sizing study: a control, one change at a time, and the predictions held against a saturated core.
import { Cluster } from './cluster.js';

// The one-iteration scenario is first, because the overhead of every prediction is fitted on it alone.
export const SCENARIOS = {
  '1-iteration': { hash: 'pbkdf2-sha256:1', saturate: true },
  control: { saturate: true, soak: true },
  'fast-hasher': { hasher: 'fast', saturate: true },
  es256: { key: 'ec-p256', saturate: true },
  'rsa-4096': { key: 'rsa-4096', saturate: true },
  'rsa-8192': { key: 'rsa-8192', saturate: true },
  'offline-tokens': { offline: true },
  mariadb: { database: 'mariadb' },
  'one-node': { nodes: 1 },
  '100-users': { users: 100, clients: 10 },
  openldap: { ldap: true },
  '100000-users': { users: 100000, clients: 10000 },
};

const PARTS = ['hash', 'secret', 'sign', 'decrypt'];

// Rates that keep about one of the two cores busy.
async function ratesPerCore(cluster) {
  const signing = { 'rsa-4096': 25, 'rsa-8192': 6 }[cluster.settings.key];
  await cluster.load('login', signing ?? 25, 2, 7, '--vus', '50');
  const measure = (scenario, perSecond, seconds) => cluster.load(scenario, perSecond, seconds, 2, '--vus', '40');
  return {
    refresh: await measure('refresh', signing ?? 50, 4),
    introspect: await measure('introspect', 120, 3),
    userinfo: await measure('userinfo', 120, 3),
    'client-credentials': cluster.settings.hash.endsWith(':1') ? await measure('client-credentials', 80, 3) : undefined,
    login: await measure('login', signing ?? 35, 6),
  };
}

async function saturate(cluster, fit, loginCpuMs) {
  await cluster.pin();
  const cryptoMs = (await cluster.size(1, 1)).requests[0].cpuMs - 1;
  const full = await cluster.load('login', 2000 / loginCpuMs, 8, 3, '--vus', '40');
  fit.overheadMs ??= 1000 / full.throughput - cryptoMs;

  const costMs = cryptoMs + fit.overheadMs;
  const predicted = await cluster.size(0.7 * full.throughput, 1, '--login-cpu', `${costMs.toFixed(3)}ms`);
  const at70 = await cluster.load('login', 0.7 * full.throughput, Math.max(15, Math.round(150 / full.throughput)), 3);
  return { cryptoMs, predictedCapacity: 1000 / costMs, capacity: full.throughput, predictedP95Ms: predicted.cores === 1 ? predicted.p95Ms : null, at70 };
}

// So few logins that they seldom overlap, and the time in a part is its CPU time.
async function profile(cluster) {
  const read = () => Promise.all(['process_cpu_seconds_total', 'tsb_part_operations_total{part="hash"}', ...PARTS.map((part) => `tsb_part_seconds_total{part="${part}"}`)].map((name) => cluster.metric(name)));
  const before = await read();
  await cluster.load('login', 20, 5, 0.5, '--vus', '1');
  const [cpu, logins, ...parts] = (await read()).map((value, index) => value - before[index]);
  return { cpuMs: 1000 * cpu / logins, ...Object.fromEntries(PARTS.map((part, index) => [`${part}Ms`, 1000 * parts[index] / logins])) };
}

async function soak(cluster, capacity) {
  const memoryMiB = [];
  const watch = setInterval(async () => memoryMiB.push(Math.round(await cluster.metric('process_working_set_bytes') / 2 ** 20)), 15000);
  const steady = await cluster.load('login', 0.8 * capacity, 120, 3).finally(() => clearInterval(watch));
  return { steady, memoryMiB, twice: await cluster.load('login', 2 * capacity, 8, 2), after: await cluster.load('login', 0.5 * capacity, 5, 1) };
}

export async function measure(tsb, name, fit) {
  const cluster = await Cluster.start(tsb, SCENARIOS[name]);
  try {
    const result = { rates: await ratesPerCore(cluster) };
    if (cluster.settings.saturate) result.saturation = await saturate(cluster, fit, result.rates.login.cpuMsPerRequest);
    if (['control', 'fast-hasher'].includes(name)) result.profile = await profile(cluster);
    if (cluster.settings.soak) result.soak = await soak(cluster, result.saturation.capacity);
    return result;
  } finally {
    await cluster.stop();
    await Cluster.unpin();
  }
}
