// The requests of one client and one browser. Anything but a validated success throws.
import { randomBytes, sha256 } from 'k6/crypto';
import { b64decode, b64encode } from 'k6/encoding';
import http from 'k6/http';

const MOST_STEPS = 20;
const random = () => b64encode(randomBytes(32), 'rawurl');
const encode = (fields) => Object.entries(fields).filter(([, value]) => value !== undefined).map(([name, value]) => `${encodeURIComponent(name)}=${encodeURIComponent(value)}`).join('&');
const originOf = (url) => url.match(/^[a-z]+:\/\/[^/?#]+/i)?.[0].toLowerCase().replace(/^(https:.*):443$|^(http:.*):80$/, '$1$2');
const parameter = (url, name) => decodeURIComponent(url.match(new RegExp(`[?&#]${name}=([^&#]*)`))?.[1] ?? '');

function resolve(base, link) {
  if (/^[a-z][\w+.-]*:/i.test(link)) return link;
  if (link.startsWith('//')) return base.split('//')[0] + link;
  if (link.startsWith('/')) return originOf(base) + link;
  return link === '' ? base : base.replace(link.startsWith('?') ? /\?.*/ : /[^/?]*(\?.*)?$/, '') + link;
}

export class Session {
  constructor(config, client) {
    this.config = config;
    this.client = client;
    this.cookies = {};
    this.ms = 0;
  }

  // Returns the tokens, or null if the password was refused.
  logIn(user) {
    const [state, nonce, verifier] = [random(), random(), random()];
    const { redirectUri } = this.client;
    let url = `${this.config.authorize}${this.config.authorize.includes('?') ? '&' : '?'}${encode({
      client_id: this.client.id, redirect_uri: redirectUri, response_type: 'code', scope: this.config.scope ?? 'openid',
      state, nonce, code_challenge: sha256(verifier, 'base64rawurl'), code_challenge_method: 'S256',
    })}`;
    let form;
    let sentPassword = false;
    for (let step = 0; url.split(/[?#]/)[0] !== redirectUri.split('?')[0]; step++) {
      if (step === MOST_STEPS) throw new Error('authorize: too many steps');
      const reply = this.browse(url, form?.fields);
      if (reply.headers.Location) {
        [url, form] = [resolve(url, reply.headers.Location), undefined];
        continue;
      }

      form = reply.body ? this.fill(reply, user) : undefined;

      // After a password, any page that does not carry on is a refusal, unless the server is only overloaded.
      if (sentPassword && (!form || form.asksWho) && reply.status >= 200 && reply.status < 500 && reply.status !== 429) return null;
      if (!form || reply.status !== 200) throw new Error(`authorize: status ${reply.status} ${reply.error ?? ''}`);
      sentPassword ||= form.hasPassword;
      url = resolve(url, form.action);
    }

    if (parameter(url, 'error') === 'access_denied') return null;
    if (!parameter(url, 'code') || parameter(url, 'state') !== state) throw new Error(`authorize: no code ${parameter(url, 'error')}`);
    const tokens = this.tokens({ grant_type: 'authorization_code', code: parameter(url, 'code'), redirect_uri: redirectUri, code_verifier: verifier });
    if (!tokens.id_token || JSON.parse(b64decode(tokens.id_token.split('.')[1], 'rawurl', 's')).nonce !== nonce) throw new Error('token: no id_token with the nonce');
    return tokens;
  }

  clientCredentials() {
    return this.tokens({ grant_type: 'client_credentials', scope: this.config.scope });
  }

  refresh(token) {
    return this.tokens({ grant_type: 'refresh_token', refresh_token: token }).refresh_token ?? token;
  }

  introspect(token) {
    if (this.asClient('introspect', this.config.introspection, { token }).active !== true) throw new Error('introspect: not active');
  }

  userInfo(token) {
    const reply = this.send(this.config.userInfo, undefined, { Authorization: `Bearer ${token}` });
    if (reply.status !== 200 || !(reply.body.startsWith('ey') || reply.json().sub)) throw new Error(`userinfo: status ${reply.status} ${reply.error ?? ''}`);
  }

  tokens(fields) {
    const tokens = this.asClient('token', this.config.token, fields);
    if (!tokens.access_token) throw new Error('token: no access token');
    return tokens;
  }

  asClient(step, url, fields) {
    const { id, secret } = this.client;
    const reply = secret && !this.config.secretInBody
      ? this.send(url, fields, { Authorization: `Basic ${b64encode(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}` })
      : this.send(url, { ...fields, client_id: id, client_secret: secret }, {});
    if (reply.status !== 200) throw new Error(`${step}: status ${reply.status} ${reply.error || reply.body.match(/"error_description": *"([^"]*)/)?.[1] || ''}`);
    return reply.json();
  }

  // Cookies are kept by hand, because k6's jar withholds Keycloak's Secure ones from loopback HTTP.
  browse(url, fields) {
    const jar = this.cookies[originOf(url)] ??= {};
    const reply = this.send(url, fields, { Cookie: Object.entries(jar).map(([name, value]) => `${name}=${value}`).join('; ') });
    for (const [name, set] of Object.entries(reply.cookies)) {
      const { value } = set[set.length - 1];
      if (value) jar[name] = value;
      else delete jar[name];
    }
    return reply;
  }

  fill(reply, user) {
    const forms = reply.html().find('form').toArray().filter((form) => form.attr('method')?.toLowerCase() === 'post');
    const form = forms.find((each) => each.find('input[type=password]').size() > 0) ?? forms[0];
    if (!form) return undefined;

    const result = { action: form.attr('action') ?? '', fields: {}, hasPassword: false, asksWho: false };
    let hasUser = false;
    let hasButton = false;
    for (const input of form.find('input, button').toArray()) {
      const [name, value] = [input.attr('name'), input.attr('value') ?? ''];
      const type = input.attr('type') ?? (input.is('button') ? 'submit' : 'text');
      if (!name) continue;
      if (this.config.passwordField ? name === this.config.passwordField : type === 'password') {
        [result.fields[name], result.hasPassword, result.asksWho] = [user.password, true, true];
      } else if (this.config.userField ? name === this.config.userField : !hasUser && ['text', 'email'].includes(type)) {
        [result.fields[name], hasUser, result.asksWho] = [user.name, true, true];
      } else if (type === 'submit' && !hasButton && !/cancel|deny|decline|\bno\b/i.test(`${name} ${value}`)) {
        [result.fields[name], hasButton] = [value, true];
      } else if (type === 'hidden' || input.attr('checked') !== undefined) {
        result.fields[name] = value;
      }
    }
    return result;
  }

  send(url, fields, headers) {
    if (!this.config.origins.includes(originOf(url))) throw new Error(`the server points to ${originOf(url)}, which was not named`);
    const reply = http.request(fields ? 'POST' : 'GET', url, fields ? encode(fields) : null, {
      headers: fields ? { ...headers, 'Content-Type': 'application/x-www-form-urlencoded' } : headers,
      jar: new http.CookieJar(),
      timeout: '30s',
    });
    this.ms += reply.timings.duration;
    return reply;
  }
}
