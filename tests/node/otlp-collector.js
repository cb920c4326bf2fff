// Receives OTLP's protobuf on loopback, and appends each batch to a file in OTLP's JSON, as the collector's file exporter does.
// Usage: node otlp-collector.js FILE. It prints its address.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import root from '@opentelemetry/otlp-transformer/build/src/generated/root.js';

/** @import { AddressInfo } from 'node:net' */
/** @import { Type } from 'protobufjs' */

// The package's own types leave out the generated messages.
/** @typedef {{ opentelemetry: { proto: { collector: { trace: { v1: Record<string, Type> } } } } }} Generated */
const { opentelemetry } = /** @type {typeof root & Generated} */ (root);
const { ExportTraceServiceRequest } = opentelemetry.proto.collector.trace.v1;
const IDS = ['traceId', 'spanId', 'parentSpanId'];
/** @type {(key: string, value: unknown) => unknown} */
const withHexIds = (key, value) => (IDS.includes(key) ? Buffer.from(String(value), 'base64').toString('hex') : value);

const server = createServer(async (request, response) => {
  const batch = ExportTraceServiceRequest.toObject(ExportTraceServiceRequest.decode(await buffer(request)), { longs: String, bytes: String });
  appendFileSync(process.argv[2], `${JSON.stringify(batch, withHexIds)}\n`);
  response.end();
});
server.listen(0, '127.0.0.1', () => {
  const { port } = /** @type {AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/v1/traces`);
});
