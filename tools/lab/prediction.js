// Holds tsb size against nodes that have one core. A shared host's speed drifts by a quarter within minutes, so the
// scenarios take turns, round after round, and each figure is a mean or a median of the rounds.
import { profile } from './profile.js';
import { FIT } from './scenarios.js';
import { mean, median } from './statistics.js';

const LOAD = 0.7;

// The first rounds only find the capacity that the rate of the later ones depends on.
const [ROUNDS, CAPACITY_ROUNDS] = [7, 2];

async function measureRound(cluster, { rates, saturation: { rounds: record } }, timings, withLatency) {
  for (const part of await cluster.cryptography()) (timings[part.source] ??= []).push(part.ms);

  const guess = record.capacities.length ? mean(record.capacities) : rates.login.perSecondPerCore;
  const isSlow = guess < 10;

  // Few enough logins at once that they do not end in bunches.
  const full = await cluster.load('login', 3 * guess, isSlow ? 12 : 5, 2, '--vus', Math.max(6, Math.round(guess / 3)));
  if (full.errors > 0 || !full.overloaded) throw new Error(`the node was not cleanly saturated: ${JSON.stringify(full)}`);
  record.capacities.push(full.throughput);
  if (!withLatency) return;

  record.at70.push(await cluster.load('login', LOAD * mean(record.capacities), isSlow ? 70 : 24, isSlow ? 10 : 3));
  if (cluster.settings.profile) record.profiles.push(await profile(cluster));
}

async function compare(cluster, record, cryptoMs, overheadMs) {
  const size = (perSecond) => cluster.size(perSecond, '--login-cpu', `${(cryptoMs + overheadMs).toFixed(3)}ms`);
  const predictions = [];
  for (const step of record.at70) predictions.push(await size(step.offeredPerSecond));

  // More than one core means that size expects the queue of one to run away.
  const predicted = (field) => median(predictions.map((each) => (each.cores === 1 ? each[field] : Infinity)));
  return {
    cryptoMs,
    predictedCapacity: (await size(0.1)).runawayPerSecond,
    capacity: mean(record.capacities),
    predictedP95Ms: predicted('p95Ms'),
    predictedSharedP95Ms: predicted('sharedP95Ms'),
    p95Ms: median(record.at70.map((step) => step.p95Ms)),
    rounds: record,
  };
}

// Adds the fit and each scenario's saturation to the results, which hold the rates already.
export async function predict(clusters, { fit, scenarios }) {
  const timings = fit.timings = {};
  for (const name of Object.keys(clusters)) scenarios[name].saturation = { rounds: { capacities: [], at70: [], profiles: [] } };
  for (let round = 1; round <= ROUNDS; round++) {
    console.log(`round ${round} of ${ROUNDS}`);
    for (const [name, cluster] of Object.entries(clusters)) await measureRound(cluster, scenarios[name], timings, round > CAPACITY_ROUNDS);
  }

  const cryptoMs = async (name) => (await clusters[name].cryptography()).reduce((sum, part) => sum + mean(timings[part.source]), 0);
  fit.overheadMs = mean(scenarios[FIT].saturation.rounds.at70.map((step) => step.cpuMsPerRequest)) - await cryptoMs(FIT);
  for (const [name, cluster] of Object.entries(clusters)) {
    scenarios[name].saturation = await compare(cluster, scenarios[name].saturation.rounds, await cryptoMs(name), fit.overheadMs);
  }
}
