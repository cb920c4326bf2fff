// usage: node tools/lab/openssl.js PREFIX
// Holds tsb's RSA figures against `openssl speed`, with the system's OpenSSL and with the one below PREFIX.
import { join } from 'node:path';
import { run } from './components.js';
import { table } from './markdown.js';
import { main, publish, tsb } from './script.js';
import { median } from './statistics.js';

/** @import { BenchRun } from './shapes.js' */

/** @typedef {{ ms: number, theirsMs: number }} Round */

const SIZES = [2048, 3072, 4096];
const ROUNDS = 5;

/**
 * A shared core's speed drifts, so each round takes both figures, one after the other.
 * @param {string} prefix
 * @param {number} bits
 */
async function compare(prefix, bits) {
  const options = { env: { ...process.env, LD_LIBRARY_PATH: join(prefix, 'lib') } };
  /** @type {Round[]} */
  const rounds = [];
  let library = '';
  for (let round = 0; round < ROUNDS; round++) {
    /** @type {BenchRun} */
    const ours = JSON.parse(await run([...tsb, 'bench', '--quick', '--json', '--filter', `RS256/rsa-${bits}`], options));
    const speed = await run([join(prefix, 'bin/openssl'), 'speed', '-seconds', '1', '-mr', `rsa${bits}`], options);
    const theirsMs = 1000 / Number(/^\+F2:\d+:\d+:([\d.]+)/m.exec(speed)?.[1]);
    rounds.push({ ms: ours.measurements[0].medianMs, theirsMs });
    library = ours.machine.cryptoProvider;
  }
  /** @param {(round: Round) => number} figure */
  const middle = (figure) => median(rounds.map(figure));
  const error = middle((each) => each.ms / each.theirsMs - 1);
  return [library, `RSA-${bits}`, middle((each) => each.ms).toPrecision(3), middle((each) => each.theirsMs).toPrecision(3), `${(100 * error).toFixed(1)}%`];
}

await main(async () => {
  const rows = [];
  for (const prefix of ['/usr', process.argv[2]]) {
    for (const bits of SIZES) rows.push(await compare(prefix, bits));
  }
  publish('openssl', table(['Library', 'Key', 'A token, ms', '`openssl speed`, ms', 'Difference'], rows));
});
