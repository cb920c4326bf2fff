// Logs in to the issuer named by the first argument with the openid-client package, and uses every endpoint.
import * as client from 'openid-client';

const issuer = new URL(process.argv[2]);
const options = { execute: [client.allowInsecureRequests, client.enableNonRepudiationChecks] };
const config = await client.discovery(issuer, 'demo-api', 'demo-secret', undefined, options);
const pkceCodeVerifier = client.randomPKCECodeVerifier();
const expectedNonce = client.randomNonce();

const cookies = [];
async function browse(url, body) {
  const response = await fetch(new URL(url, issuer), { method: body ? 'POST' : 'GET', body, redirect: 'manual', headers: { cookie: cookies.join('; ') } });
  cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
  return response;
}

const page = await (await browse(client.buildAuthorizationUrl(config, {
  redirect_uri: 'http://127.0.0.1:8400/callback',
  scope: 'openid offline_access',
  nonce: expectedNonce,
  code_challenge: await client.calculatePKCECodeChallenge(pkceCodeVerifier),
  code_challenge_method: 'S256',
}))).text();
const hidden = [...page.matchAll(/type="hidden" name="([^"]+)" value="([^"]*)"/g)].map(([, name, value]) => [name, value.replaceAll('&amp;', '&')]);
const loggedIn = await browse('/login', new URLSearchParams([...hidden, ['username', 'demo'], ['password', 'demo-password']]));
const callback = (await browse(loggedIn.headers.get('location'))).headers.get('location');

const tokens = await client.authorizationCodeGrant(config, new URL(callback), { pkceCodeVerifier, expectedNonce });
const refreshed = await client.refreshTokenGrant(config, tokens.refresh_token);
const user = await client.fetchUserInfo(config, refreshed.access_token, tokens.claims().sub);
const introspection = await client.tokenIntrospection(config, (await client.clientCredentialsGrant(config)).access_token);
process.stdout.write(`${refreshed.claims().sub} ${user.preferred_username} ${introspection.active}`);
