// Verifies a JWS with the jose package and prints its payload. Reads { token, algorithm, jwk } from standard input.
import { json } from 'node:stream/consumers';
import * as mlDsa from '@noble/post-quantum/ml-dsa.js';
import { compactVerify, importJWK } from 'jose';

const { token, algorithm, jwk } = await json(process.stdin);
const decode = (text) => Buffer.from(text, 'base64url');

if (jwk.kty === 'AKP') {
  // jose leaves ML-DSA to the runtime, and Node.js 20 has none.
  const [header, payload, signature] = token.split('.');
  const verifier = mlDsa[`ml_dsa${algorithm.slice(-2)}`];
  if (!verifier.verify(decode(signature), Buffer.from(`${header}.${payload}`), decode(jwk.pub))) throw new Error('Bad signature');
  process.stdout.write(decode(payload));
} else {
  const { payload } = await compactVerify(token, await importJWK(jwk, algorithm), { algorithms: [algorithm] });
  process.stdout.write(payload);
}
