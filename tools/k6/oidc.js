// One OpenID Connect scenario at a fixed arrival rate. `tsb load` runs it, and `tsb load --export` writes it out.
// TSB_CONFIG holds the settings. TSB_ACCOUNTS_0, _1 and so on hold the users and clients, as one JSON text in pieces.
import { sleep } from 'k6';
import { SharedArray } from 'k6/data';
import exec from 'k6/execution';
import { Counter, Trend } from 'k6/metrics';
import { poissonDelays } from './arrivals.js';
import { Session } from './session.js';

const config = JSON.parse(__ENV.TSB_CONFIG);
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

function accounts() {
  let text = '';
  for (let piece = 0; __ENV[`TSB_ACCOUNTS_${piece}`]; piece++) text += __ENV[`TSB_ACCOUNTS_${piece}`];
  return JSON.parse(text);
}

// A refused password stops everything, as virtual users cannot tell each other to leave an account alone.
function logIn(session, turn) {
  const tokens = session.logIn(users[turn % users.length]);
  if (!tokens) {
    console.log(`TSB refused ${turn % users.length}`);
    exec.test.abort('A password was refused.');
  }
  return tokens;
}

// Refresh tokens are used once, so each virtual user needs its own. Access tokens can be shared.
export function setup() {
  const count = { refresh: config.vus, introspect: 10, userinfo: 10 }[config.scenario] ?? 0;
  return Array.from({ length: count }, (_, turn) => {
    const session = new Session(config, clients[turn % clients.length]);
    return users.length > 0 ? logIn(session, turn) : session.clientCredentials();
  });
}

let refreshToken;
let hasComplained = false;

function act(prepared) {
  const turn = config.scenario === 'refresh' ? exec.vu.idInInstance - 1 : exec.scenario.iterationInTest;
  const slot = prepared?.length ? turn % prepared.length : turn;
  const session = new Session(config, clients[slot % clients.length]);
  const actions = {
    login: () => logIn(session, turn),
    refresh: () => { refreshToken = session.refresh(refreshToken ?? prepared[slot].refresh_token); },
    'client-credentials': () => session.clientCredentials(),
    introspect: () => session.introspect(prepared[slot].access_token),
    userinfo: () => session.userInfo(prepared[slot].access_token),
  };
  actions[config.scenario]();
  return session.ms;
}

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
    if (counts && !hasComplained) console.log(`TSB error ${error.message}`);
    hasComplained ||= counts;
  }
}

export function handleSummary(summary) {
  return { stdout: `${JSON.stringify(Object.fromEntries(Object.entries(summary.metrics).map(([name, metric]) => [name, metric.values])))}\n` };
}
