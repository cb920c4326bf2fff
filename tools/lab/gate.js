// usage: node tools/lab/gate.js
// Holds the gate of `tsb report` against 20 pairs of quick runs: of the same work, and with the later run's times made 20% longer.
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, start, work } from './components.js';
import { table } from './markdown.js';
import { isSmoke, main, publish, tsb } from './script.js';

const PAIRS = isSmoke ? 1 : 20;
const SLOWDOWN = 1.2;

function slowed(folder) {
  const saved = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));
  const scale = (value) => (Array.isArray(value) ? value.map(scale) : value * SLOWDOWN);
  saved.measurements = saved.measurements.map((each) => Object.fromEntries(Object.entries(each).map(([name, value]) => [name, name.endsWith('Ms') ? scale(value) : value])));
  mkdirSync(`${folder}-slower`);
  writeFileSync(join(`${folder}-slower`, 'run.json'), JSON.stringify(saved));
  return `${folder}-slower`;
}

const verdict = async (before, after) => (await once(start([...tsb, 'report', before, after, '--fail-on', 'slower:10%', '--out', `${after}-report`]), 'close'))[0];

await main(async () => {
  const folders = Array.from({ length: PAIRS + 1 }, (_, index) => join(work, `run-${index}`));
  for (const folder of folders) await run([...tsb, 'bench', '--quick', '--filter', 'RS256/rsa-2048/cert-sha256', '--filter', 'sha512/100000', '--out', folder]);

  const [same, slower] = [[], []];
  for (let pair = 0; pair < PAIRS; pair++) {
    same.push(await verdict(folders[pair], folders[pair + 1]));
    slower.push(await verdict(folders[pair], slowed(folders[pair + 1])));
  }
  const counts = (codes) => [0, 1, 3].map((wanted) => codes.filter((code) => code === wanted).length);
  publish('gate', table(['The later run', 'Passed', 'Failed', 'Could not tell'], [['Unchanged', ...counts(same)], ['20% slower', ...counts(slower)]]));
});
