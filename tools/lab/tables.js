// usage: node tools/lab/tables.js FILE   prints the tables of results/reference/lab.md from the figures that lab.js wrote to FILE
import { readFileSync } from 'node:fs';
import { FIT, SCENARIOS } from './scenarios.js';
import { mean } from './statistics.js';

const { fit, scenarios } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const measured = Object.entries(scenarios).map(([name, result]) => ({ name, title: SCENARIOS[name].title, ...result }));

const number = (value) => value.toFixed(value < 10 ? 1 : 0);
const error = (predicted, actual) => `${predicted > actual ? '+' : '−'}${Math.abs(100 * (predicted / actual - 1)).toFixed(0)}%`;
const range = (values) => `${number(Math.min(...values))} to ${number(Math.max(...values))}`;

// No prediction means that size expected the queue to run away.
const against = (predicted, actual) => (predicted === null ? ['none', ''] : [number(predicted), error(predicted, actual)]);

function print(headers, rows) {
  const lines = [headers, headers.map((_, index) => (index === 0 ? '---' : '---:')), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

print(['Scenario', 'Logins', 'Refreshes', 'Introspections', 'Userinfo'], measured.map(({ title, rates }) => (
  [title, ...['login', 'refresh', 'introspect', 'userinfo'].map((kind) => number(rates[kind].perSecondPerCore))])));

const predicted = measured.filter(({ name, saturation }) => saturation && name !== FIT);
print(['Capacity, logins a second', 'Measured', 'Its rounds', 'Predicted', 'Error'], predicted.map(({ title, saturation: each }) => (
  [title, number(each.capacity), range(each.rounds.capacities), ...against(each.predictedCapacity, each.capacity)])));

print(['p95 at 70% load, ms', 'Measured', 'Its rounds', 'Predicted, interleaved', 'Error', 'Predicted, in turn', 'Error'], predicted.map(({ title, saturation: each }) => [
  title, number(each.p95Ms), range(each.rounds.at70.map((step) => step.p95Ms)),
  ...against(each.predictedSharedP95Ms, each.p95Ms), ...against(each.predictedP95Ms, each.p95Ms),
]));

const signatureMs = mean(fit.timings['1 × RSA-2048']);
const profiled = predicted.filter(({ saturation }) => saturation.rounds.profiles.length > 0);
print(['A login, ms', 'Hash', 'Three signatures', 'Decryption', 'The rest', 'All', 'In RSA-2048 signatures'], profiled.map(({ title, saturation }) => {
  const [hash, sign, decrypt, all] = ['hashMs', 'signMs', 'decryptMs', 'cpuMs'].map((part) => mean(saturation.rounds.profiles.map((each) => each[part])));
  return [title, ...[hash, sign, decrypt, all - hash - sign - decrypt, all, all / signatureMs].map((value) => value.toFixed(1))];
}));
