// One OpenID Connect scenario at a fixed arrival rate. `tsb load` runs it, and `tsb load --export` writes it out.
// TSB_CONFIG or config.json holds the settings. TSB_ACCOUNTS_0, _1 and so on hold the users and clients, as one JSON text in pieces.
import { sleep } from 'k6';
import { SharedArray } from 'k6/data';
import exec from 'k6/execution';
import { Counter, Trend } from 'k6/metrics';
import { poissonDelays } from './arrivals.js';
import { Session } from './session.js';

/** @import { User } from './page.js' */
/** @import { Client, Config, Tokens } from './session.js' */

const PROGRESS_MS = 2000;

// k6-operator first runs `k6 archive`, which sees no environment. So the options need none, and the accounts may be missing.
/** @type {Config} */
const config = JSON.parse(__ENV.TSB_CONFIG ?? open('./config.json'));
const [{ totp }] = new SharedArray('totp', () => [{ totp: accounts().totp }]);
const users = new SharedArray('users', () => accounts().users);
const clients = new SharedArray('clients', () => accounts().clients);
const delays = new SharedArray('delays', () => poissonDelays(config.perSecond, config.jitterMs, config.warmUpMs + config.durationMs));

const latency = new Trend('tsb_latency', true);
const squares = new Counter('tsb_latency_squares');
const started = new Counter('tsb_started');
const completed = new Counter('tsb_completed');
const errors = new Counter('tsb_errors');

export const options = {
  scenarios: {
    [config.scenario]: {
      executor: 'constant-arrival-rate',
      rate: Math.round(config.perSecond * 3600),
      timeUnit: '1h',
      duration: `${Math.ceil(config.warmUpMs + config.durationMs)}ms`,
      preAllocatedVUs: config.vus,
      gracefulStop: '30s',
    },
  },
  maxRedirects: 0,
  setupTimeout: '10m',
  systemTags: ['scenario', 'status'],
  summaryTrendStats: ['count', 'avg', 'min', 'med', 'p(95)', 'p(99)', 'max'],
  userAgent: 'TokenSigningBench',
};

/** @returns {{ users: User[], clients: Client[], totp?: User['totp'] }} */
function accounts() {
  let text = '';
  for (let piece = 0; __ENV[`TSB_ACCOUNTS_${piece}`]; piece++) text += __ENV[`TSB_ACCOUNTS_${piece}`];
  return { users: [], clients: [], ...JSON.parse(text || '{}') };
}

/** @type {Set<number>} */
const accepted = new Set();
let wasRefused = false;

/**
 * A refused password stops everything. The log tells tsb who else was then under way, and may have been refused
 * unheard.
 * @param {Session} session
 * @param {number} index
 */
function logIn(session, index) {
  if (wasRefused) throw new Error('authorize: a password was refused');
  const isNew = index >= config.checkedUsers && !accepted.has(index);
  if (isNew) console.log(`TSB trying ${index}`);
  const tokens = session.logIn({ ...users[index], totp });
  if (!tokens) {
    wasRefused = true;
    console.log(`TSB refused ${index}`);
    exec.test.abort('A password was refused.');
  }
  if (isNew) console.log(`TSB accepted ${index}`);
  accepted.add(index);
  return tokens;
}

/**
 * Virtual users cannot tell each other to leave an account alone, so each has its own, and a wrong password is tried
 * once. Where there are too few to go round, the rest share those that have already logged in, which come first in the
 * list.
 * @param {number} turn
 */
function nextUser(turn) {
  const first = exec.vu.idInTest - 1;
  const own = Math.ceil((users.length - first) / config.vus);
  return own > 0 ? first + config.vus * (exec.vu.iterationInScenario % own) : turn % (config.checkedUsers || users.length);
}

// Refresh tokens are used once, so each virtual user needs its own. Access tokens can be shared.
export function setup() {
  if (clients.length === 0) exec.test.abort('TSB_ACCOUNTS_0 holds no client. See the top of testrun.yaml.');
  /** @type {Partial<Record<Config['scenario'], number>>} */
  const needed = { refresh: config.vus, introspect: 10, userinfo: 10 };
  const count = needed[config.scenario] ?? 0;
  let toldAt = 0;
  return Array.from({ length: count }, (_, turn) => {
    if (Date.now() - toldAt >= PROGRESS_MS) {
      console.log(`TSB preparing ${turn + 1} of ${count}`);
      toldAt = Date.now();
    }
    const session = new Session(config, clients[turn % clients.length]);
    return users.length > 0 ? logIn(session, turn % users.length) : session.clientCredentials();
  });
}

/** @type {string | undefined} */
let refreshToken;
let hasComplained = false;

/** @param {Tokens[]} prepared */
function act(prepared) {
  const turn = config.scenario === 'refresh' ? exec.vu.idInInstance - 1 : exec.scenario.iterationInTest;
  const slot = prepared?.length ? turn % prepared.length : turn;
  const session = new Session(config, clients[slot % clients.length]);
  const actions = {
    login: () => logIn(session, nextUser(turn)),
    refresh: () => { refreshToken = session.refresh(refreshToken ?? prepared[slot].refresh_token); },
    'client-credentials': () => session.clientCredentials(),
    introspect: () => session.introspect(prepared[slot].access_token),
    userinfo: () => session.userInfo(prepared[slot].access_token),
  };
  actions[config.scenario]();
  return session.ms;
}

/** @param {Tokens[]} prepared */
export default function (prepared) {
  const from = exec.scenario.startTime + config.warmUpMs;
  const inWindow = () => Date.now() >= from && Date.now() < from + config.durationMs;
  if (exec.scenario.iterationInInstance === 0) console.log(`TSB window ${from}`);
  if (inWindow()) started.add(1);

  sleep(delays[exec.scenario.iterationInTest % delays.length]);
  const counts = inWindow();
  try {
    const ms = act(prepared);
    if (inWindow()) completed.add(1);
    if (counts) {
      latency.add(ms);
      squares.add(ms * ms);
    }
  } catch (error) {
    if (counts) errors.add(1);
    if (counts && !hasComplained) console.log(`TSB error ${/** @type {Error} */ (error).message}`);
    hasComplained ||= counts;
  }
}

/** @param {{ metrics: Record<string, { values: Record<string, number> }> }} summary */
export function handleSummary(summary) {
  return { stdout: `${JSON.stringify(Object.fromEntries(Object.entries(summary.metrics).map(([name, metric]) => [name, metric.values])))}\n` };
}
