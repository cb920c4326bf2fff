// usage: node tools/lab/busy.js [--quiet RUN] [--repeats 20] [--filter TEXT]… [--out FILE]
// Measures how far tsb's answers move under twice as many bursty CPU hogs as cores. Start it on a quiet machine.
// --quiet names a default run that was made on this machine while it was quiet. --filter shortens the default suite.
// TSB names the program, if it is not this checkout's Release build.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { run, start, work } from './components.js';
import { required } from './required.js';
import { inRepository, main, publish, tsb } from './script.js';
import { median } from './statistics.js';

/** @import { BenchRun, Calibration, Comparison, Measurement, RunChange, Sizing } from './shapes.js' */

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

const { values: options } = parseArgs({
  options: {
    quiet: { type: 'string' },
    repeats: { type: 'string', default: '20' },
    filter: { type: 'string', multiple: true, default: [] },
    out: { type: 'string', default: inRepository('results/reference/busy.json') },
  },
});

/** @param {string[]} words */
const ask = (...words) => run([...tsb, ...words, '--json'], { cwd: process.cwd() });
/** @type {(name: string, ...words: string[]) => Promise<BenchRun>} */
const bench = async (name, ...words) => JSON.parse(await ask('bench', ...words, '--out', join(work, name)));
/** @param {string} name */
const defaultRun = (name) => bench(name, ...options.filter.flatMap((text) => ['--filter', text]));
/** @type {(name: string, iterations: number) => Promise<BenchRun>} */
const hashRun = (name, iterations) => (
  bench(name, 'iterations', '--quick', '--filter', `sha512/${iterations}`, '--iterations', `${iterations}`));
/** @type {(folder: string) => BenchRun} */
const readRun = (folder) => JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));

async function answers() {
  /** @type {Calibration} */
  const calibration = JSON.parse(await ask('calibrate', '--scheme', 'pbkdf2-sha512', '--budget', '250ms'));
  /** @type {Sizing} */
  const size = JSON.parse(await ask('size', '--logins', '200/s'));
  return { iterations: calibration.settings[0].iterations, busyCores: size.busyCores };
}

/** @param {Measurement} measurement */
const roundsOf = ({ id, sampleRounds }) => required(sampleRounds, `sampleRounds of ${id}`);

/**
 * @param {Measurement} measurement
 * @param {BenchRun} run
 */
function pairedRatio(measurement, { measurements }) {
  const control = required(measurements.find(({ id }) => id === RSA_2048), `The control, ${RSA_2048},`);
  const controlMs = new Map(roundsOf(control).map((round, index) => [round, control.samplesMs[index]]));
  const ratios = roundsOf(measurement).map((round, at) => measurement.samplesMs[at] / (controlMs.get(round) ?? NaN));
  return median(ratios.filter(Number.isFinite));
}

/**
 * @param {BenchRun} quiet
 * @param {BenchRun} busy
 */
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

/**
 * More iterations under the baseline's id are a real slowdown of known size.
 * @param {number} iterations
 */
async function gate(iterations) {
  /** @type {{ exits: Record<number, number>, ratios: RunChange[] }} */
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
    /** @type {Comparison} */
    const { changes } = JSON.parse(report.out);
    outcome.ratios.push(...changes.map(({ ratio, error, coreRatio }) => ({ ratio, error, coreRatio })));
  }
  return outcome;
}

async function study() {
  const startedAt = new Date().toISOString();
  console.error('quiet');
  const quietRun = options.quiet ? readRun(options.quiet) : await defaultRun('quiet');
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

/** @param {Awaited<ReturnType<typeof study>>} results */
function table({ hogs, quiet, busy, errors, unchanged, slower }) {
  /** @param {number} error */
  const percent = (error) => `${(100 * Math.abs(error)).toFixed(1)}%`;
  /** @param {'ratio' | 'medianMs'} field */
  const worst = (field) => percent(Math.max(...errors.map((each) => Math.abs(each[field]))));
  /** @param {typeof slower} outcome */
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

await main(async () => {
  const results = await study();
  writeFileSync(options.out, `${JSON.stringify(results, null, 2)}\n`);
  publish('busy', `${table(results)}\n`);
});
