// The users of an application in tests/apps, by plain fetch, which costs far less CPU than a second tsb.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { required } from './required.js';
import { inRepository } from './script.js';

/** @import { Realm } from './shapes.js' */

/** @type {Realm} */
const { users: [user], clients: [client] } = JSON.parse(readFileSync(inRepository('tests/apps/accounts.json'), 'utf8'));
export const account = {
  user: user.username, password: user.credentials[0].value, clientId: client.clientId, secret: client.secret, redirectUri: client.redirectUris[0],
};

/**
 * Follows redirects, to a page or to the client's address, which is never fetched.
 * @param {Map<string, string>} cookies
 * @param {URL} url
 * @param {URLSearchParams} [body]
 * @returns {Promise<{ url: URL, html?: string }>}
 */
async function browse(cookies, url, body) {
  const headers = { cookie: [...cookies].map((cookie) => cookie.join('=')).join('; ') };
  const reply = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
  for (const cookie of reply.headers.getSetCookie()) {
    const [, name, value] = required(cookie.match(/^([^=]+)=([^;]*)/), "A cookie's name");
    cookies.set(name, value);
  }
  const html = await reply.text();
  const location = reply.headers.get('location');
  if (location === null) return { url, html };
  const next = new URL(location, url);
  return next.href.startsWith(account.redirectUri) ? { url: next } : browse(cookies, next);
}

/** @param {string} server */
export async function logIn(server) {
  const [cookies, verifier] = [new Map(), randomBytes(32).toString('base64url')];
  const common = { client_id: account.clientId, redirect_uri: account.redirectUri };
  const challenge = { code_challenge: createHash('sha256').update(verifier).digest('base64url'), code_challenge_method: 'S256' };
  // IdentityServer loads its key once more for a request that has a state, as tsb's have.
  const query = new URLSearchParams({ ...common, ...challenge, response_type: 'code', scope: 'openid', state: verifier.slice(0, 8) });
  const page = await browse(cookies, new URL(`connect/authorize?${query}`, server));

  const token = page.html?.match(/name="__RequestVerificationToken"[^>]* value="([^"]+)"/)?.[1];
  const { url } = await browse(cookies, page.url, new URLSearchParams({
    Username: account.user,
    Password: account.password,
    ReturnUrl: page.url.searchParams.get('ReturnUrl') ?? '',
    __RequestVerificationToken: token ?? '',
  }));

  const code = required(url.searchParams.get('code'), `The code of a login to ${server}`);
  const grant = { grant_type: 'authorization_code', code, code_verifier: verifier, client_secret: account.secret };
  const reply = await fetch(new URL('connect/token', server), { method: 'POST', body: new URLSearchParams({ ...common, ...grant }) });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`A login to ${server} failed with ${reply.status}: ${text}`);
}

/**
 * Runs an action while one user after another logs in, and others use the rest of the application.
 * @template T
 * @param {string} server
 * @param {() => Promise<T>} action
 */
export async function amidTraffic(server, action) {
  let isOver = false;
  /** @param {string} path */
  const get = (path) => async () => (await fetch(new URL(path, server))).text();
  /** @type {(visit: () => Promise<unknown>, pauseMs: number) => Promise<void>} */
  const repeat = async (visit, pauseMs) => {
    while (!isOver) {
      await visit();
      await sleep(pauseMs);
    }
  };
  const [result] = await Promise.all([
    action().finally(() => { isOver = true; }),
    repeat(() => logIn(server), 50), repeat(get('api/status'), 50), repeat(get('api/products'), 50), repeat(get('api/reports/forecast'), 400),
  ]);
  return result;
}
