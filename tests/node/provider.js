// Runs the oidc-provider package on a free loopback port, with its own login and consent pages, until its input ends.
// Given a public key's file and 'required' or 'optional', it also has a client that uses private_key_jwt and pushed requests.
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

/** @import { AddressInfo } from 'node:net' */
/** @import { ClientMetadata } from 'oidc-provider' */

const [publicKeyFile, pushing] = process.argv.slice(2);
/** @returns {ClientMetadata} */
const signedClient = () => ({
  client_id: 'signed',
  token_endpoint_auth_method: 'private_key_jwt',
  jwks: { keys: [createPublicKey(readFileSync(publicKeyFile)).export({ format: 'jwk' })] },
  redirect_uris: ['https://client.example/callback'],
  require_pushed_authorization_requests: true,
});

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = /** @type {AddressInfo} */ (server.address());
const issuer = `http://127.0.0.1:${port}`;
const provider = new Provider(issuer, {
  clients: [{
    client_id: 'web',
    client_secret: 'a secret+/',
    redirect_uris: ['https://client.example/callback'],
    grant_types: ['authorization_code', 'implicit', 'client_credentials'],
    response_types: ['code', 'code id_token', 'id_token'],
  }, ...publicKeyFile ? [signedClient()] : []],
  cookies: { keys: ['for tests only'] },
  features: {
    clientCredentials: { enabled: true },
    pushedAuthorizationRequests: { enabled: true, requirePushedAuthorizationRequests: pushing === 'required' },
  },
  jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
});
server.on('request', provider.callback());
process.stdout.write(`issuer ${issuer}\n`);
process.stdin.on('end', () => process.exit()).resume();
