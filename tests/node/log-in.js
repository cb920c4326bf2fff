// Logs in to the issuer named by the first argument with the openid-client package, and uses every endpoint.
import assert from 'node:assert/strict';
import * as client from 'openid-client';

const issuer = new URL(process.argv[2]);
const options = { execute: [client.allowInsecureRequests, client.enableNonRepudiationChecks] };
const config = await client.discovery(issuer, 'demo-api', 'demo-secret', undefined, options);
const pkceCodeVerifier = client.randomPKCECodeVerifier();
const expectedNonce = client.randomNonce();

/** @type {string[]} */
const cookies = [];

/**
 * @param {string | URL} url
 * @param {URLSearchParams} [body]
 */
async function browse(url, body) {
  const response = await fetch(new URL(url, issuer), { method: body ? 'POST' : 'GET', body, redirect: 'manual', headers: { cookie: cookies.join('; ') } });
  cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
  return response;
}

/** @param {Response} response */
const locationOf = (response) => response.headers.get('location') ?? assert.fail(`${response.url} did not redirect.`);
/** @param {client.TokenEndpointResponseHelpers} tokens */
const subjectOf = (tokens) => tokens.claims()?.sub ?? assert.fail('There is no ID token.');

const page = await (await browse(client.buildAuthorizationUrl(config, {
  redirect_uri: 'http://127.0.0.1:8400/callback',
  scope: 'openid offline_access',
  nonce: expectedNonce,
  code_challenge: await client.calculatePKCECodeChallenge(pkceCodeVerifier),
  code_challenge_method: 'S256',
}))).text();
const form = new URLSearchParams();
for (const [, name, value] of page.matchAll(/type="hidden" name="([^"]+)" value="([^"]*)"/g)) {
  form.append(name, value.replaceAll('&amp;', '&'));
}
form.append('username', 'demo');
form.append('password', 'demo-password');
const callback = locationOf(await browse(locationOf(await browse('/login', form))));

const tokens = await client.authorizationCodeGrant(config, new URL(callback), { pkceCodeVerifier, expectedNonce });
assert.ok(tokens.refresh_token, 'There is no refresh token.');
const refreshed = await client.refreshTokenGrant(config, tokens.refresh_token);
const user = await client.fetchUserInfo(config, refreshed.access_token, subjectOf(tokens));
const introspection = await client.tokenIntrospection(config, (await client.clientCredentialsGrant(config)).access_token);
process.stdout.write(`${subjectOf(refreshed)} ${user.preferred_username} ${introspection.active}`);
