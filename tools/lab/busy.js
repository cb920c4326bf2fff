// usage: node tools/lab/busy.js [--quiet RUN] [--repeats 20] [--filter TEXT]… [--out FILE]
// Measures how far tsb's answers move under twice as many bursty CPU hogs as cores. Start it on a quiet machine.
// --quiet names a default run that was made on this machine while it was quiet. --filter shortens the default suite.
// TSB names the program, if it is not this checkout's Release build.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { run, start, stopAll, work } from './components.js';
import { publish } from './script.js';
import { median } from './statistics.js';

const RSA_2048 = 'signing/RS256/rsa-2048/cert-sha256';
const ITERATIONS = 20000;
const SLOWER_ITERATIONS = 24000;

// Busy for 50 to 500 ms, then idle for up to 200 ms. It ends by itself if this script is killed.
const HOG = `const parent = process.ppid;
(function burst() {
  const until = Date.now() + 50 + 450 * Math.random();
  while (Date.now() < until);
  if (process.ppid === parent) setTimeout(burst, 200 * Math.random());
})();`;

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const tsb = process.env.TSB ? [process.env.TSB] : ['dotnet', inCheckout('src/TokenSigningBench/bin/Release/net10.0/TokenSigningBench.dll')];
const { values: options } = parseArgs({
  options: {
    quiet: { type: 'string' },
    repeats: { type: 'string', default: '20' },
    filter: { type: 'string', multiple: true, default: [] },
    out: { type: 'string', default: inCheckout('results/reference/busy.json') },
  },
});

const ask = async (...words) => JSON.parse(await run([...tsb, ...words, '--json'], { cwd: process.cwd() }));
const bench = (name, ...words) => ask('bench', ...words, '--out', join(work, name));
const defaultRun = (name) => bench(name, ...options.filter.flatMap((text) => ['--filter', text]));
const hashRun = (name, iterations) => bench(name, 'iterations', '--quick', '--filter', `sha512/${iterations}`, '--iterations', `${iterations}`);

async function answers() {
  const calibration = await ask('calibrate', '--scheme', 'pbkdf2-sha512', '--budget', '250ms');
  const size = await ask('size', '--logins', '200/s');
  return { iterations: calibration.settings[0].iterations, busyCores: size.busyCores };
}

function pairedRatio(measurement, { measurements }) {
  const control = measurements.find(({ id }) => id === RSA_2048);
  const controlMs = new Map(control.sampleRounds.map((round, index) => [round, control.samplesMs[index]]));
  const ratios = measurement.sampleRounds.map((round, index) => measurement.samplesMs[index] / controlMs.get(round));
  return median(ratios.filter(Number.isFinite));
}

function caseErrors(quiet, busy) {
  return busy.measurements.map((measurement) => {
    const before = quiet.measurements.find(({ id }) => id === measurement.id);
    if (!before) throw new Error(`The quiet run lacks ${measurement.id}.`);
    return {
      id: measurement.id,
      ratio: pairedRatio(measurement, busy) / pairedRatio(before, quiet) - 1,
      medianMs: measurement.medianMs / before.medianMs - 1,
    };
  });
}

// More iterations under the baseline's id are a real slowdown of known size.
async function gate(iterations) {
  const outcome = { exits: { 0: 0, 1: 0, 3: 0 }, ratios: [] };
  for (let repeat = 0; repeat < Number(options.repeats); repeat++) {
    const name = `gate-${iterations}-${repeat}`;
    await hashRun(name, iterations);
    const file = join(work, name, 'run.json');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(`/${iterations}"`, `/${ITERATIONS}"`));
    const report = start([...tsb, 'report', join(work, 'baseline'), file, '--fail-on', 'slower:10%', '--json', '--out', join(work, name, 'report')]);
    const [exit] = await once(report, 'close');
    if (!(exit in outcome.exits)) throw new Error(`report failed: ${report.log}`);
    outcome.exits[exit]++;
    outcome.ratios.push(...JSON.parse(report.out).changes.map(({ ratio, error, coreRatio }) => ({ ratio, error, coreRatio })));
  }
  return outcome;
}

async function study() {
  const startedAt = new Date().toISOString();
  console.error('quiet');
  const quietRun = options.quiet ? JSON.parse(readFileSync(join(options.quiet, 'run.json'))) : await defaultRun('quiet');
  const quiet = await answers();
  await hashRun('baseline', ITERATIONS);

  const hogs = Array.from({ length: 2 * availableParallelism() }, () => start([process.execPath, '-e', HOG]));
  console.error(`${hogs.length} hogs`);
  const busyRun = await defaultRun('busy');
  const busy = await answers();
  console.error('gates');
  return {
    startedAt,
    cpu: cpus()[0].model,
    hogs: hogs.length,
    quiet: { ...quiet, contention: quietRun.contention },
    busy: { ...busy, contention: busyRun.contention },
    errors: caseErrors(quietRun, busyRun),
    unchanged: await gate(ITERATIONS),
    slower: await gate(SLOWER_ITERATIONS),
  };
}

function table({ hogs, quiet, busy, errors, unchanged, slower }) {
  const percent = (error) => `${(100 * Math.abs(error)).toFixed(1)}%`;
  const worst = (field) => percent(Math.max(...errors.map((each) => Math.abs(each[field]))));
  const counts = ({ exits }) => `${exits[0]} passed, ${exits[1]} failed, ${exits[3]} too noisy`;
  return [
    [`With ${hogs} bursty hogs, against a quiet run`, 'Measured', 'Target'],
    ['---', '---', '---'],
    ['Ratios between cases, worst error', worst('ratio'), '5%'],
    ['`medianMs`, worst error', worst('medianMs'), '10%'],
    ["`calibrate`'s iterations", percent(busy.iterations / quiet.iterations - 1), '10%'],
    ["`size`'s `busyCores`", percent(busy.busyCores / quiet.busyCores - 1), '10%'],
    ['`--fail-on slower:10%` on unchanged work', counts(unchanged), 'None fails'],
    ['The same on a 20% slowdown', counts(slower), '19 of 20 fail'],
  ].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopAll().then(() => process.exit(130)));
try {
  const results = await study();
  writeFileSync(options.out, `${JSON.stringify(results, null, 2)}\n`);
  publish('busy', `${table(results)}\n`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await stopAll();
}
