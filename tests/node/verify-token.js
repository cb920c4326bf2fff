// Verifies a JWS with the jose package and prints its payload. Reads { token, algorithm, jwk } from standard input.
import { json } from 'node:stream/consumers';
import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import { compactVerify, importJWK } from 'jose';

/** @import { JWK } from 'jose' */
/** @typedef {{ token: string, algorithm: string, jwk: JWK }} Input */

const { token, algorithm, jwk } = /** @type {Input} */ (await json(process.stdin));
/** @param {string} text */
const decode = (text) => Buffer.from(text, 'base64url');

if (jwk.kty === 'AKP') {
  // jose leaves ML-DSA to the runtime, and Node.js 20 has none.
  const [header, payload, signature] = token.split('.');
  const verifier = { 44: ml_dsa44, 65: ml_dsa65, 87: ml_dsa87 }[algorithm.slice(-2)];
  if (!verifier || !jwk.pub) throw new Error(`Not a key for ${algorithm}`);
  if (!verifier.verify(decode(signature), Buffer.from(`${header}.${payload}`), decode(jwk.pub))) throw new Error('Bad signature');
  process.stdout.write(decode(payload));
} else {
  const { payload } = await compactVerify(token, await importJWK(jwk, algorithm), { algorithms: [algorithm] });
  process.stdout.write(payload);
}
