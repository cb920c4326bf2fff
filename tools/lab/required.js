/**
 * Gives a value that a trial cannot go on without, so that its absence never turns into a figure.
 * @template T
 * @param {T | null | undefined} value
 * @param {string} name
 * @returns {T}
 */
export function required(value, name) {
  if (value === undefined || value === null) throw new Error(`${name} is missing.`);
  return value;
}
