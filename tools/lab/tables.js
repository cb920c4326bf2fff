// usage: node tools/lab/tables.js FILE   prints the tables of results/reference/lab.md from the figures that lab.js wrote to FILE
import { readFileSync } from 'node:fs';
import { number, table } from './markdown.js';
import { required } from './required.js';
import { SCENARIOS } from './scenarios.js';
import { mean } from './statistics.js';

/** @import { Study } from './lab.js' */

/** @type {Study} */
const { signatureMs, scenarios } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const measured = Object.entries(scenarios).map(([name, result]) => ({ name, title: SCENARIOS[name].title, ...result }));

/** @type {(headers: string[], rows: string[][]) => void} */
const print = (headers, rows) => console.log(table(headers, rows));

const KINDS = /** @type {const} */ (['login', 'refresh', 'introspect', 'userinfo']);
print(['Scenario', 'Logins', 'Refreshes', 'Introspections', 'Userinfo'], measured.map(({ title, rates }) => (
  [title, ...KINDS.map((kind) => number(required(rates[kind].perSecondPerCore, `The ${kind} rate of '${title}'`)))])));

const profiled = measured.flatMap(({ title, profiles }) => (profiles ? [{ title, profiles }] : []));
print(['A login, ms', 'Hash', 'Three signatures', 'Decryption', 'The rest', 'All', 'In RSA-2048 signatures'], profiled.map(({ title, profiles }) => {
  const [hash, sign, decrypt, all] = ['hashMs', 'signMs', 'decryptMs', 'cpuMs'].map((part) => mean(profiles.map((each) => each[part])));
  const figures = [hash, sign, decrypt, all - hash - sign - decrypt, all, all / required(signatureMs, 'signatureMs')];
  return [title, ...figures.map((value) => value.toFixed(1))];
}));
