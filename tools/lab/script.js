// What the lab's scripts share. TSB names the program, if it is not this checkout's Release build.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stopAll } from './components.js';

/** @param {string} path */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const tsb = process.env.TSB ? [process.env.TSB] : ['dotnet', inRepository('src/TokenSigningBench/bin/Release/net10.0/TokenSigningBench.dll')];

// With --smoke, a script takes a moment for each step and writes nothing: it shows only that the parts work together.
export const isSmoke = process.argv.includes('--smoke');
/** @param {number} full */
export const seconds = (full) => (isSmoke ? 2 : full);

/** @param {() => Promise<void>} script */
export async function main(script) {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopAll().then(() => process.exit(130)));
  try {
    await script();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  } finally {
    await stopAll();
  }
}

/**
 * @param {string} path
 * @param {object} results
 */
export function save(path, results) {
  if (!isSmoke) writeFileSync(inRepository(path), `${JSON.stringify(results, null, 2)}\n`);
}

/**
 * @param {string} path
 * @param {RegExp} pattern
 * @param {() => string} replacement
 */
export function rewrite(path, pattern, replacement) {
  const text = readFileSync(inRepository(path), 'utf8');
  if (!pattern.test(text)) throw new Error(`${path} has no place that matches ${pattern}`);
  if (!isSmoke) writeFileSync(inRepository(path), text.replace(pattern, replacement));
}

/**
 * Prints a table, and puts it between the marks of that name in the page of figures.
 * @param {string} name
 * @param {string} table
 */
export function publish(name, table) {
  console.log(table);
  const betweenMarks = new RegExp(`(?<=<!-- ${name} -->\\n)[^]*?(?=<!-- /${name} -->)`);
  rewrite('docs/accuracy.md', betweenMarks, () => `\n${table}\n`);
}
