// k6 starts iterations evenly, but people arrive at random, and so queue more. Delaying each start makes up the difference.

// Enough that no queue remembers the first when the list is used again.
const MOST_DELAYS = 50000;

/**
 * Seconds to wait, by iteration, none longer than mostMs. A block's arrivals are sorted uniform times, which is a
 * Poisson process with a known count. They stray from the even starts by about the root of that count, so the longest
 * wait sets the block's size.
 * @param {number} perSecond
 * @param {number} mostMs
 * @param {number} runMs
 */
export function poissonDelays(perSecond, mostMs, runMs, random = Math.random) {
  const most = perSecond * mostMs / 1000;
  const count = Math.min(MOST_DELAYS, Math.ceil(perSecond * runMs / 1000));
  const block = Math.max(1, Math.min(count, Math.floor((most / 2.5) ** 2)));
  const middle = Math.min(most / 2, 1.25 * Math.sqrt(block));
  /** @type {number[]} */
  const delays = [];
  while (delays.length < count) {
    const times = Array.from({ length: block }, () => block * random()).sort((a, b) => a - b);
    times.forEach((time, index) => delays.push(Math.min(most, Math.max(0, middle + time - index - 0.5)) / perSecond));
  }
  return delays;
}
