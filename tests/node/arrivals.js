// Prints the variance of the number of arrivals in a second, as a multiple of its mean, and the longest delay in seconds.
import { poissonDelays } from '../../tools/k6/arrivals.js';

const [perSecond, mostMs] = process.argv.slice(2).map(Number);
const seconds = 1000;

// The Park-Miller generator, so that the test is repeatable.
let state = 1;
const random = () => (state = state * 16807 % 2147483647) / 2147483647;

const delays = poissonDelays(perSecond, mostMs, 1000 * seconds, random);
const counts = new Array(seconds).fill(0);
delays.forEach((delay, index) => counts[Math.floor(index / perSecond + delay) % seconds]++);
const variance = counts.reduce((sum, count) => sum + (count - perSecond) ** 2, 0) / seconds;
console.log(JSON.stringify({ dispersion: variance / perSecond, longest: Math.max(...delays) }));
