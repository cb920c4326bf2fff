// The requests of one client and one browser. Anything but a validated success throws.
import { randomBytes, sha256 } from 'k6/crypto';
import { b64decode, b64encode } from 'k6/encoding';
import http from 'k6/http';
import { isSamePlace, originOf, pathOf, readPage, resolve } from './page.js';
import { currentCode } from './totp.js';

/** @import { RefinedResponse } from 'k6/http' */
/** @import { Page, User } from './page.js' */

/**
 * What tsb writes to TSB_CONFIG or config.json.
 * @typedef {object} Config
 * @property {'login' | 'refresh' | 'client-credentials' | 'introspect' | 'userinfo'} scenario
 * @property {number} perSecond
 * @property {number} durationMs
 * @property {number} warmUpMs
 * @property {number} jitterMs
 * @property {number} vus
 * @property {number} checkedUsers How many users, from the first, are known to have the right password.
 * @property {string[]} origins No request goes anywhere else.
 * @property {string} authorize Of the four endpoints, only those that the scenario uses need be there.
 * @property {string} token
 * @property {string} userInfo
 * @property {string} introspection
 * @property {boolean} [secretInBody]
 * @property {{ address: string, flow: string }} [plain] A login with no OpenID Connect.
 * @property {string} [script] Where the password is posted as JSON, before the code flow.
 * @property {string[]} userFields The fields of that JSON for the name.
 * @property {string} [scope]
 * @property {string} [userField]
 * @property {string} [passwordField]
 */

/**
 * @typedef {{ id: string, secret?: string, redirectUri?: string }} Client
 * @typedef {{ access_token?: string, refresh_token?: string, id_token?: string }} Tokens A plain login has none.
 * @typedef {{ sub?: string }} Claims
 * @typedef {Record<string, string | undefined>} Named
 * @typedef {string[][] | Named} Fields
 * @typedef {RefinedResponse<'text'>} Reply
 */

const MOST_REDIRECTS = 10;
const TOKEN = /(?<!(?:[cx]srf|forgery|verification|mfa|2fa|factor)[_-]?)(?:token|jwt)"\s*:\s*"[^"]|^"?eyJ/i;
const DENIAL = /(?:succe\w+|"(?:is_?)?ok|authenticated)"\s*:\s*false|"(?:errors?|errorMessage)"\s*:\s*(?:true|"[^"]|[[{]\s*[^\s\]}])|(?:mfa|2fa|factor)\w*"\s*:\s*true/i;
const NO_SESSION = /[cx]srf|forgery|TempData|flash|affinity|^AWSALB|^__cf|^_cf|^BIGip|^GCLB|^route$|^SERVERID|INGRESSCOOKIE|Correlation|Nonce|TwoFactor/i;
const ERROR_IN_QUERY = /[?&](?:error|fail|locked|denied)/i;
const SHUT_OUT = /lock(?:ed|-?out)|\/lock$|denied|error|fail|log-?[io]n|sign-?in|2fa|mfa|two-?factor|verify|confirm/i;
const CONSENT_PAGE = /consent|client_id=/i;
/** @param {Reply} reply */
const isAnswer = (reply) => reply.status >= 200 && reply.status < 500 && reply.status !== 429;
const random = () => b64encode(randomBytes(32), 'rawurl');
/** @param {Fields} fields */
const pairsOf = (fields) => (Array.isArray(fields) ? fields : Object.entries(fields));
/** @param {Fields} fields */
const encode = (fields) => pairsOf(fields)
  .flatMap(([name, value]) => (value === undefined ? [] : `${encodeURIComponent(name)}=${encodeURIComponent(value)}`))
  .join('&');
/** @type {(url: string, name: string) => string} */
const parameter = (url, name) => decodeURIComponent(url.match(new RegExp(`[?&#]${name}=([^&#]*)`))?.[1] ?? '');

/**
 * k6 gives a negative max_age for Max-Age=0, and a negative time where there is no Expires.
 * @param {{ max_age?: number, expires: number }} cookie
 */
const hasExpired = ({ max_age: maxAge, expires }) => (
  maxAge !== undefined && (maxAge < 0 || (maxAge === 0 && expires >= 0 && expires < Date.now())));

export class Session {
  /**
   * @param {Config} config
   * @param {Client} client
   */
  constructor(config, client) {
    this.config = config;
    this.client = client;
    /** @type {Record<string, Record<string, string>>} */
    this.cookies = {};
    this.ms = 0;
  }

  /**
   * Returns the tokens, or null if the password was refused.
   * @param {User} user
   * @returns {Tokens | null}
   */
  logIn(user) {
    const { plain } = this.config;
    if (plain) return plain.flow === 'json' ? this.postJson(user, plain.address) : this.fillForm(user, plain.address);
    if (this.config.script && !this.postJson(user, this.config.script)) return null;
    const [state, nonce, verifier] = [random(), random(), random()];
    const { redirectUri } = this.client;
    const url = this.authorize(user, `${this.config.authorize}${this.config.authorize.includes('?') ? '&' : '?'}${encode({
      client_id: this.client.id, redirect_uri: redirectUri, response_type: 'code', scope: this.config.scope ?? 'openid',
      state, nonce, code_challenge: sha256(verifier, 'base64rawurl'), code_challenge_method: 'S256',
    })}`);
    if (!url || parameter(url, 'error') === 'access_denied') return null;
    if (!parameter(url, 'code') || parameter(url, 'state') !== state) throw new Error(`authorize: no code ${parameter(url, 'error')}`);
    const tokens = this.tokens({ grant_type: 'authorization_code', code: parameter(url, 'code'), redirect_uri: redirectUri, code_verifier: verifier });
    /** @type {{ nonce?: string }} */
    const claims = tokens.id_token ? JSON.parse(b64decode(tokens.id_token.split('.')[1], 'rawurl', 's')) : {};
    if (claims.nonce !== nonce) throw new Error('token: no id_token with the nonce');
    return tokens;
  }

  /**
   * The two plain logins keep the rules of PlainLogin.cs.
   * @param {User} user
   * @param {string} address
   */
  postJson(user, address) {
    const names = Object.fromEntries(this.config.userFields.map((field) => [field, user.name]));
    const body = JSON.stringify({ ...names, [this.config.passwordField ?? 'password']: user.password, twoFactorCode: user.totp && currentCode(user.totp) });
    const reply = this.browse(address, body, { 'Content-Type': 'application/json', Accept: 'application/json' });
    if (!isAnswer(reply)) throw new Error(`password: status ${reply.status} ${reply.error ?? ''}`);
    const hasCookie = Object.entries(reply.cookies).some(([name, set]) => !NO_SESSION.test(name) && set[0].value && !hasExpired(set[0]));
    const hasSession = !DENIAL.test(reply.body) && (hasCookie || TOKEN.test(reply.body));
    return reply.status < 300 && hasSession ? {} : null;
  }

  /**
   * @param {User} user
   * @param {string} address
   */
  fillForm(user, address) {
    /** @type {string[]} */
    let before;
    const pairs = () => Object.values(this.cookies).flatMap((jar) => Object.entries(jar).filter(([name]) => !NO_SESSION.test(name)).map((pair) => pair.join('=')));
    const landing = this.authorize(user, address, () => { before = pairs(); });
    return landing && pairs().some((pair) => !before.includes(pair)) ? {} : null;
  }

  /**
   * Returns the address at which the browser reaches the client or, with no client, lands; or null if the password was
   * refused. No kind of form is submitted twice, so every login ends.
   * @param {User} user
   * @param {string} start
   * @param {() => void} [beforePassword]
   */
  authorize(user, start, beforePassword) {
    const login = { user, redirectUri: this.client.redirectUri ?? 'none:', isPlain: Boolean(this.config.plain), userField: this.config.userField, passwordField: this.config.passwordField };
    /** @type {Set<string>} */
    const submitted = new Set();
    /** @type {Fields | undefined} */
    let fields;
    let [url, redirects] = [start, 0];
    while (!isSamePlace(url, login.redirectUri)) {
      const reply = this.browse(url, fields);
      const location = reply.status >= 300 && reply.status < 400 ? reply.headers.Location : undefined;
      /** @type {Page} */
      const { form, redirect, obstacle } = location ? { redirect: resolve(url, location) } : reply.body ? readPage(reply.html(), url, login) : {};
      if (redirect) {
        if (++redirects > MOST_REDIRECTS) throw new Error('authorize: a redirect loop');
        [url, fields] = [redirect, [307, 308].includes(reply.status) ? fields : undefined];
        continue;
      }
      if (form?.kind === 'callback' && !login.isPlain) return `?${encode(form.fields)}`;
      const wantsCode = form?.kind === 'code' && !submitted.has('code') && (!login.isPlain || SHUT_OUT.test(pathOf(url)));
      const carriesOn = wantsCode || form?.kind === 'callback' || (form?.kind === 'consent' && (!login.isPlain || CONSENT_PAGE.test(url)));
      if (login.isPlain && submitted.has('password') && isAnswer(reply) && !carriesOn) {
        const isShutOut = !fields && (ERROR_IN_QUERY.test(url) || (!isSamePlace(url, start) && SHUT_OUT.test(pathOf(url))));
        return form?.kind === 'password' || (form?.kind === 'code' && fields) || isShutOut || (reply.status >= 400 && (fields || reply.status !== 404)) ? null : url;
      }

      // After a password, any page that does not carry on is a refusal, unless the server is only overloaded.
      if (submitted.has('password') && isAnswer(reply) && (obstacle || !carriesOn)) return null;
      if (obstacle) throw new Error(`authorize: the obstacle is ${obstacle}`);
      if (!form || reply.status >= 400) throw new Error(`authorize: status ${reply.status} ${reply.error ?? ''}`);
      if (this.config.script && form.kind === 'password') throw new Error('authorize: the session was not kept');
      if (submitted.has(form.kind)) throw new Error(`authorize: the same ${form.kind} form again`);
      if (form.kind === 'password') beforePassword?.();
      submitted.add(form.kind);
      [url, fields, redirects] = [form.action, form.fields, 0];
    }
    return url;
  }

  clientCredentials() {
    return this.tokens({ grant_type: 'client_credentials', scope: this.config.scope });
  }

  /** @param {string | undefined} token */
  refresh(token) {
    return this.tokens({ grant_type: 'refresh_token', refresh_token: token }).refresh_token ?? token;
  }

  /** @param {string | undefined} token */
  introspect(token) {
    if (this.asClient('introspect', this.config.introspection, { token }).active !== true) throw new Error('introspect: not active');
  }

  /** @param {string | undefined} token */
  userInfo(token) {
    const reply = this.send(this.config.userInfo, undefined, { Authorization: `Bearer ${token}` });
    const hasUser = reply.status === 200
      && (reply.body.startsWith('ey') || /** @type {Claims} */ (reply.json()).sub);
    if (!hasUser) throw new Error(`userinfo: status ${reply.status} ${reply.error ?? ''}`);
  }

  /** @param {Named} fields */
  tokens(fields) {
    const tokens = this.asClient('token', this.config.token, fields);
    if (!tokens.access_token) throw new Error('token: no access token');
    return tokens;
  }

  /**
   * @param {string} step
   * @param {string} url
   * @param {Named} fields
   */
  asClient(step, url, fields) {
    const { id, secret } = this.client;
    const reply = secret && !this.config.secretInBody
      ? this.send(url, fields, { Authorization: `Basic ${b64encode(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}` })
      : this[this.config.script ? 'browse' : 'send'](url, { ...fields, client_id: id, client_secret: secret }, {});
    if (reply.status !== 200) throw new Error(`${step}: status ${reply.status} ${reply.error || reply.body.match(/"error_description": *"([^"]*)/)?.[1] || ''}`);
    return /** @type {Tokens & { active?: boolean }} */ (reply.json());
  }

  /**
   * Cookies are kept by hand, because k6's jar withholds Keycloak's Secure ones from loopback HTTP.
   * @param {string} url
   * @param {Fields | string} [fields]
   * @param {Record<string, string>} [headers]
   */
  browse(url, fields, headers) {
    const jar = this.cookies[originOf(url) ?? ''] ??= {};
    const reply = this.send(url, fields, { ...headers, Cookie: Object.entries(jar).map(([name, value]) => `${name}=${value}`).join('; ') });
    for (const [name, set] of Object.entries(reply.cookies)) {
      const cookie = set[set.length - 1];
      if (cookie.value && !hasExpired(cookie)) jar[name] = cookie.value;
      else delete jar[name];
    }
    return reply;
  }

  /**
   * @param {string} url
   * @param {Fields | string | undefined} fields
   * @param {Record<string, string>} headers
   * @returns {Reply}
   */
  send(url, fields, headers) {
    const origin = originOf(url);
    if (!origin || !this.config.origins.includes(origin)) {
      throw new Error(`the server points to ${origin}, which was not named`);
    }
    const reply = http.request(fields ? 'POST' : 'GET', url, typeof fields === 'object' ? encode(fields) : fields ?? null, {
      headers: fields ? { 'Content-Type': 'application/x-www-form-urlencoded', ...headers } : headers,
      jar: new http.CookieJar(),
      timeout: '30s',
    });
    this.ms += reply.timings.duration;
    return reply;
  }
}
