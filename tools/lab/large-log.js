// Times `tsb diagnose` on 1 GB of a log in three formats and of a trace export, and reads its peak memory. It needs GNU time.
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { run, work } from './components.js';
import { number, table } from './markdown.js';
import { main, publish, tsb } from './script.js';

/** @import { Diagnosis } from './shapes.js' */

/** @typedef {(time: string, category: string, message: string, id: string) => string} Format */

const HOSTING = 'Microsoft.AspNetCore.Hosting.Diagnostics';
const URL = 'HTTP/1.1 POST https://login.example.com/connect/token';
/** @type {(ms: number, sql: string) => string} */
const command = (ms, sql) => `Executed DbCommand (${ms}ms) [Parameters=[@id='?' (Size = 36)], CommandType='Text', CommandTimeout='30']\n${sql}`;
const REQUEST = [
  [HOSTING, `Request starting ${URL} - application/x-www-form-urlencoded 212`],
  ['OpenIddict.Server.OpenIddictServerDispatcher', 'The token request was successfully validated.'],
  ['Microsoft.EntityFrameworkCore.Database.Command', command(1, 'SELECT u."Id", u."Email"\nFROM "AspNetUsers" AS u\nWHERE u."Id" = @id')],
  ['Microsoft.EntityFrameworkCore.Database.Command', command(400, 'SELECT o."Id", o."Total"\nFROM "Orders" AS o\nWHERE o."UserId" = @id')],
  [HOSTING, `Request finished ${URL} - 200 1630 application/json 420.1234ms`],
];
/** @type {Record<string, Format>} */
const FORMATS = {
  Console: (_, category, message) => `info: ${category}[1]\n      ${message.replaceAll('\n', '\n      ')}\n`,
  "Serilog's text": (time, _, message) => `${time.replace('T', ' ').replace('Z', ' +00:00')} [INF] ${message}\n`,
  'Compact JSON': (time, category, message, id) => `${JSON.stringify({ '@t': time, '@m': message, SourceContext: category, RequestId: id })}\n`,
  // One trace for each request, as the collector's file exporter writes it.
  'OTLP export': (time, category, message, id) => (message.startsWith('Request finished') ? `${JSON.stringify(otlp(Date.parse(time), id))}\n` : ''),
};

/**
 * @param {number} ms
 * @param {string} traceId
 */
function otlp(ms, traceId) {
  /** @type {(spanId: string, kind: number, lastsMs: number, attributes: Record<string, string>) => object} */
  const span = (spanId, kind, lastsMs, attributes) => ({
    traceId, spanId, parentSpanId: kind === 2 ? undefined : '1', kind, name: 'span', startTimeUnixNano: `${ms}000000`, endTimeUnixNano: `${ms + lastsMs}000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  });
  /** @type {(spanId: string, lastsMs: number, name: string) => object} */
  const query = (spanId, lastsMs, name) => span(spanId, 3, lastsMs, { 'db.system': 'postgresql', 'db.statement': `SELECT o."Id" FROM "${name}" AS o WHERE o."UserId" = @id` });
  const request = span('1', 2, 420, { 'http.request.method': 'POST', 'url.path': '/connect/token', 'http.response.status_code': '200' });
  return { resourceSpans: [{ scopeSpans: [{ spans: [query('2', 1, 'AspNetUsers'), query('3', 400, 'Orders'), request] }] }] };
}

/**
 * @param {string} path
 * @param {Format} format
 * @param {number} bytes
 */
function write(path, format, bytes) {
  const file = openSync(path, 'w');
  for (let [count, written] = [0, 0]; written < bytes; count++) {
    const [time, id] = [new Date(Date.UTC(2026, 2, 2) + count * 500).toISOString(), `0HN1234567890:${count.toString(16).padStart(8, '0')}`];
    written += writeSync(file, REQUEST.map(([category, message]) => format(time, category, message, id)).join(''));
  }
  closeSync(file);
}

/**
 * @param {Format} format
 * @param {number} bytes
 */
async function measure(format, bytes) {
  const [log, usage] = [join(work, 'large.log'), join(work, 'usage')];
  write(log, format, bytes);
  /** @type {Diagnosis} */
  const { causes } = JSON.parse(await run(['/usr/bin/time', '-f', '%e %M', '-o', usage, ...tsb, 'diagnose', log, '--json']));
  rmSync(log);
  if (causes[0]?.id !== 'slow-query') throw new Error('The planted query was not named.');
  const [seconds, kibibytes] = (await run(['cat', usage])).split(' ').map(Number);
  return { seconds, megabytes: kibibytes * 1024 / 1e6 };
}

await main(async () => {
  const rows = [];
  for (const [name, format] of Object.entries(FORMATS)) {
    const { seconds, megabytes } = await measure(format, Number(process.argv[2] ?? 1e9));
    const row = [name, `${number(seconds)} s`, `${number(megabytes)} MB`];
    console.log(row.join('; '));
    rows.push(row);
  }
  publish('large', table(['1 GB of', 'Time', 'Peak memory'], rows));
});
