// Times `tsb diagnose` on logs of 100 MB and of 1 GB in three formats, and reads its peak memory. It needs GNU time.
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { run, work } from './components.js';
import { number, table } from './markdown.js';
import { main, rewrite, tsb } from './script.js';

const HOSTING = 'Microsoft.AspNetCore.Hosting.Diagnostics';
const URL = 'HTTP/1.1 POST https://login.example.com/connect/token';
const command = (ms, sql) => `Executed DbCommand (${ms}ms) [Parameters=[@id='?' (Size = 36)], CommandType='Text', CommandTimeout='30']\n${sql}`;
const REQUEST = [
  [HOSTING, `Request starting ${URL} - application/x-www-form-urlencoded 212`],
  ['OpenIddict.Server.OpenIddictServerDispatcher', 'The token request was successfully validated.'],
  ['Microsoft.EntityFrameworkCore.Database.Command', command(1, 'SELECT u."Id", u."Email"\nFROM "AspNetUsers" AS u\nWHERE u."Id" = @id')],
  ['Microsoft.EntityFrameworkCore.Database.Command', command(400, 'SELECT o."Id", o."Total"\nFROM "Orders" AS o\nWHERE o."UserId" = @id')],
  [HOSTING, `Request finished ${URL} - 200 1630 application/json 420.1234ms`],
];
const FORMATS = {
  Console: (_, category, message) => `info: ${category}[1]\n      ${message.replaceAll('\n', '\n      ')}\n`,
  "Serilog's text": (time, _, message) => `${time.replace('T', ' ').replace('Z', ' +00:00')} [INF] ${message}\n`,
  'Compact JSON': (time, category, message, id) => `${JSON.stringify({ '@t': time, '@m': message, SourceContext: category, RequestId: id })}\n`,
};

function write(path, format, bytes) {
  const file = openSync(path, 'w');
  for (let [count, written] = [0, 0]; written < bytes; count++) {
    const [time, id] = [new Date(Date.UTC(2026, 2, 2) + count * 500).toISOString(), `0HN1234567890:${count.toString(16).padStart(8, '0')}`];
    written += writeSync(file, REQUEST.map(([category, message]) => format(time, category, message, id)).join(''));
  }
  closeSync(file);
}

async function measure(format, bytes) {
  const [log, usage] = [join(work, 'large.log'), join(work, 'usage')];
  write(log, format, bytes);
  const { causes } = JSON.parse(await run(['/usr/bin/time', '-f', '%e %M', '-o', usage, ...tsb, 'diagnose', log, '--json']));
  rmSync(log);
  if (causes[0]?.id !== 'slow-query') throw new Error('The planted query was not named.');
  const [seconds, kibibytes] = (await run(['cat', usage])).split(' ').map(Number);
  return { seconds, megabytes: kibibytes * 1024 / 1e6 };
}

await main(async () => {
  const rows = [];
  for (const [name, format] of Object.entries(FORMATS)) {
    const [small, large] = [await measure(format, 1e8), await measure(format, 1e9)];
    rows.push([name, `${number(small.seconds)} s`, `${number(large.seconds)} s`, `${number(large.megabytes)} MB`]);
    console.log(rows.at(-1).join('; '));
  }
  rewrite('docs/logs.md', /(?<=<!-- large -->\n)[^]*?(?=<!-- \/large -->)/, `\n${table(['Format', '100 MB', '1 GB', 'Peak memory for 1 GB'], rows)}\n`);
});
