// Verifies a JWS with the jose package and prints its payload. Reads { token, algorithm, jwk } from standard input.
import { json } from 'node:stream/consumers';
import { compactVerify, importJWK } from 'jose';

const { token, algorithm, jwk } = await json(process.stdin);
const { payload } = await compactVerify(token, await importJWK(jwk, algorithm), { algorithms: [algorithm] });
process.stdout.write(payload);
