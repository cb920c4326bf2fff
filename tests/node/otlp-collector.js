// Receives OTLP's protobuf on loopback, and appends each batch to a file in OTLP's JSON, as the collector's file exporter does.
// Usage: node otlp-collector.js FILE. It prints its address.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import root from '@opentelemetry/otlp-transformer/build/src/generated/root.js';

const { ExportTraceServiceRequest } = root.opentelemetry.proto.collector.trace.v1;
const IDS = ['traceId', 'spanId', 'parentSpanId'];
const withHexIds = (key, value) => (IDS.includes(key) ? Buffer.from(value, 'base64').toString('hex') : value);

const server = createServer(async (request, response) => {
  const batch = ExportTraceServiceRequest.toObject(ExportTraceServiceRequest.decode(await buffer(request)), { longs: String, bytes: String });
  appendFileSync(process.argv[2], `${JSON.stringify(batch, withHexIds)}\n`);
  response.end();
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/v1/traces`));
