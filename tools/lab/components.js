// Starts real servers on free loopback ports, and stops every one of them, also on failure.
import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { required } from './required.js';

/** @import { ChildProcessByStdio, SpawnOptions } from 'node:child_process' */
/** @import { AddressInfo } from 'node:net' */
/** @import { Readable } from 'node:stream' */
/** @import { User } from './shapes.js' */

/**
 * @typedef {(string | number)[]} Command
 * @typedef {Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> & { stopSignal?: NodeJS.Signals }} StartOptions
 * @typedef {{ out: string, log: string, stopSignal: NodeJS.Signals }} Kept All its output, and the end of its errors.
 * @typedef {ChildProcessByStdio<null, Readable, Readable> & Kept} Child
 * @typedef {Child & { pid: number, url: string }} Server
 */

/** @type {Set<Child>} */
const running = new Set();
export const work = mkdtempSync(join(tmpdir(), 'tsb-lab-'));
process.env.PATH += `:/usr/sbin:${fileURLToPath(new URL('../../artifacts/conda/bin', import.meta.url))}`;

/** @param {Iterable<Child>} children */
export async function stop(children) {
  await Promise.all([...children].filter((child) => running.has(child)).map((child) => {
    child.kill(child.stopSignal);
    return once(child, 'close');
  }));
}

export async function stopAll() {
  await stop(running);
  rmSync(work, { recursive: true, force: true });
}

/**
 * @param {Command} command
 * @param {StartOptions} [options]
 * @returns {Child}
 */
export function start(command, options = {}) {
  const [program, ...words] = command.map(String);
  const spawned = spawn(program, words, { stdio: ['ignore', 'pipe', 'pipe'], cwd: work, ...options });
  const child = Object.assign(spawned, { out: '', log: '', stopSignal: options.stopSignal ?? 'SIGTERM' });
  child.stdout.on('data', (data) => { child.out += data; });
  child.stderr.on('data', (data) => { child.log = (child.log + data).slice(-2000); });
  child.on('error', (error) => { child.log = `${command[0]}: ${error.message}. See results/reference/lab.md for what the lab needs.`; });
  child.on('close', () => running.delete(child));
  running.add(child);
  return child;
}

/**
 * @param {Command} command
 * @param {StartOptions} [options]
 */
export async function run(command, options) {
  const child = start(command, options);
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${command.join(' ')} failed: ${child.log}`);
  return child.out;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * @param {Child} child
 * @param {() => Promise<boolean>} isReady
 */
async function until(child, isReady) {
  for (let tries = 0; !await isReady().catch(() => false); tries++) {
    if (!running.has(child) || tries > 3000) throw new Error(`${child.spawnfile} did not start: ${child.log}`);
    await sleep(200);
  }
  return child;
}

/** @type {(child: Child, url: string) => Server} */
const serving = (child, url) => Object.assign(child, { pid: required(child.pid, `The pid of ${url}`), url });

/** @param {number} port */
const listens = (port) => async () => {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  return Boolean(socket.destroy());
};

/** @param {string} name */
function folder(name) {
  const path = join(work, `${name}-${randomBytes(3).toString('hex')}`);
  mkdirSync(path, { mode: 0o700 });
  return path;
}

// The databases hold only throwaway data, so they skip flushing to disk, and have no password.
export async function postgres() {
  const [data, port] = [folder('postgres'), await freePort()];
  const version = required(readdirSync('/usr/lib/postgresql').at(-1), 'PostgreSQL');
  const bin = join('/usr/lib/postgresql', version, 'bin');
  /** @param {string} flag */
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (user.uid) {
    chmodSync(work, 0o711);
    chownSync(data, user.uid, user.gid);
  }
  await run([join(bin, 'initdb'), '-D', data, '-U', 'tsb', '-A', 'trust', '--no-sync'], { ...user, cwd: data });
  const child = start([join(bin, 'postgres'), '-D', data, '-h', '127.0.0.1', '-p', port, '-k', data, '-F'], { ...user, cwd: data, stopSignal: 'SIGINT' });
  await until(child, () => run([join(bin, 'pg_isready'), '-h', '127.0.0.1', '-p', port]).then(() => true));
  return serving(child, `postgres://tsb@127.0.0.1:${port}/tsb`);
}

export async function mariadb() {
  const [data, port] = [folder('mariadb'), await freePort()];
  const common = ['--no-defaults', `--datadir=${data}`, ...process.getuid?.() === 0 ? ['--user=root'] : []];
  await run(['mariadb-install-db', ...common, '--auth-root-authentication-method=normal', '--skip-test-db']);
  const child = start(['mariadbd', ...common, '--bind-address=127.0.0.1', `--port=${port}`, `--socket=${data}/socket`, '--innodb-flush-log-at-trx-commit=0']);
  return serving(await until(child, listens(port)), `mariadb://root@127.0.0.1:${port}/tsb`);
}

/**
 * Passwords are salted SHA-1, OpenLDAP's default, so the directory adds almost no hashing.
 * @param {User[]} users
 */
export async function slapd(users) {
  const [data, port] = [folder('slapd'), await freePort()];
  /** @param {string} password */
  const hash = (password, salt = randomBytes(8)) => Buffer.concat([createHash('sha1').update(password).update(salt).digest(), salt]).toString('base64');
  writeFileSync(join(data, 'slapd.conf'), ['core', 'cosine'].map((schema) => `include /etc/ldap/schema/${schema}.schema\n`).join('')
    + `modulepath /usr/lib/ldap\nmoduleload back_mdb\ndatabase mdb\nmaxsize 1073741824\nsuffix dc=tsb\ndirectory ${data}\n`);
  writeFileSync(join(data, 'users.ldif'), `dn: dc=tsb\nobjectClass: domain\ndc: tsb\n\n${users.map(({ username, credentials }) => (
    `dn: uid=${username},dc=tsb\nobjectClass: account\nobjectClass: simpleSecurityObject\nuid: ${username}\nuserPassword: {SSHA}${hash(credentials[0].value)}\n\n`)).join('')}`);
  await run(['slapadd', '-q', '-f', join(data, 'slapd.conf'), '-l', join(data, 'users.ldif')]);
  const child = start(['slapd', '-d', '0', '-f', join(data, 'slapd.conf'), '-h', `ldap://127.0.0.1:${port}`]);
  return serving(await until(child, listens(port)), `ldap://127.0.0.1:${port}/dc=tsb`);
}

/** @param {Server[]} nodes */
export async function traefik(nodes) {
  const [routes, port] = [join(folder('traefik'), 'routes.yaml'), await freePort()];
  writeFileSync(routes, JSON.stringify({
    http: { routers: { tsb: { rule: 'PathPrefix(`/`)', service: 'tsb' } }, services: { tsb: { loadBalancer: { servers: nodes.map(({ url }) => ({ url: new URL(url).origin })) } } } },
  }));
  const child = start(['traefik', '--global.checkNewVersion=false', '--global.sendAnonymousUsage=false', `--entryPoints.web.address=127.0.0.1:${port}`, `--providers.file.filename=${routes}`]);
  const url = `http://127.0.0.1:${port}/`;
  return serving(await until(child, async () => (await fetch(`${url}login`)).ok), url);
}

export async function prometheus() {
  const [data, port] = [folder('prometheus'), await freePort()];
  writeFileSync(join(data, 'prometheus.yml'), '{}');
  const child = start(['prometheus', `--config.file=${data}/prometheus.yml`, `--storage.tsdb.path=${data}`, `--web.listen-address=127.0.0.1:${port}`, '--web.enable-remote-write-receiver']);
  const url = `http://127.0.0.1:${port}/`;
  return serving(await until(child, async () => (await fetch(`${url}-/ready`)).ok), url);
}

// Each node is set up as in a container with one CPU. It starts to optimise at once, to finish within the warm-up.
const ONE_CPU = { DOTNET_PROCESSOR_COUNT: '1', DOTNET_TC_CallCountingDelayMs: '0' };

/**
 * @param {string[]} tsb
 * @param {Command} options
 */
export async function serve(tsb, options) {
  const child = start([...tsb, 'serve', '--port', '0', '--json', ...options], { env: { ...process.env, ...ONE_CPU } });
  await until(child, async () => Boolean(JSON.parse(child.out)));
  /** @type {{ issuer: string }} */
  const { issuer } = JSON.parse(child.out);
  return serving(child, new URL(issuer).href);
}

/**
 * @param {string} program
 * @param {Command} options
 * @param {{ host?: string, env?: NodeJS.ProcessEnv }} [runtime]
 */
export async function application(program, options, { host = 'dotnet', env = ONE_CPU } = {}) {
  const child = start([host, program, ...options], { env: { ...process.env, ...env } });
  await until(child, async () => child.out.endsWith('\n'));
  return serving(child, new URL(child.out).href);
}

export async function redis() {
  const port = await freePort();
  const child = start(['redis-server', '--bind', '127.0.0.1', '--port', port, '--save', '']);
  return serving(await until(child, listens(port)), `redis://127.0.0.1:${port}`);
}

/**
 * With a rate, it holds requests back to keep to it.
 * @param {string} upstream
 * @param {string} [rate]
 */
export async function nginx(upstream, rate) {
  const [data, port] = [folder('nginx'), await freePort()];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${data};`).join(' ');
  writeFileSync(join(data, 'nginx.conf'), `daemon off; master_process off; pid ${data}/pid; events {} http { ${temporary} access_log off;
    limit_req_zone $server_port zone=all:1m rate=${rate ?? '10000r/s'};
    server { listen 127.0.0.1:${port}; location / { limit_req zone=all burst=100; proxy_set_header Host $http_host; proxy_pass ${new URL(upstream).origin}; } } }`);
  const child = start(['nginx', '-e', 'stderr', '-c', join(data, 'nginx.conf')]);
  return serving(await until(child, listens(port)), `http://127.0.0.1:${port}/`);
}

/**
 * An ASP.NET Core application that is not ours, built in that folder as site.dll.
 * @param {string} cwd
 */
export async function site(cwd) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/`;
  const child = start(['dotnet', 'bin/Release/net10.0/site.dll', '--urls', url, `--Umbraco:CMS:WebRouting:UmbracoApplicationUrl=${url}`], { cwd, stopSignal: 'SIGKILL' });
  return serving(await until(child, async () => child.out.includes('Application started')), url);
}
