// usage: node tools/lab/tables.js FILE   prints the tables of results/reference/lab.md from the figures that lab.js wrote to FILE
import { readFileSync } from 'node:fs';
import { number, table } from './markdown.js';
import { SCENARIOS } from './scenarios.js';
import { mean } from './statistics.js';

const { signatureMs, scenarios } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const measured = Object.entries(scenarios).map(([name, result]) => ({ name, title: SCENARIOS[name].title, ...result }));

const print = (headers, rows) => console.log(table(headers, rows));

print(['Scenario', 'Logins', 'Refreshes', 'Introspections', 'Userinfo'], measured.map(({ title, rates }) => (
  [title, ...['login', 'refresh', 'introspect', 'userinfo'].map((kind) => number(rates[kind].perSecondPerCore))])));

const profiled = measured.filter(({ profiles }) => profiles);
print(['A login, ms', 'Hash', 'Three signatures', 'Decryption', 'The rest', 'All', 'In RSA-2048 signatures'], profiled.map(({ title, profiles }) => {
  const [hash, sign, decrypt, all] = ['hashMs', 'signMs', 'decryptMs', 'cpuMs'].map((part) => mean(profiles.map((each) => each[part])));
  return [title, ...[hash, sign, decrypt, all - hash - sign - decrypt, all, all / signatureMs].map((value) => value.toFixed(1))];
}));
