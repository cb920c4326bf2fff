// Small loopback servers for what cannot be had here: distance, a mail server and SQL Server. None keeps the program running.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** @import { AddressInfo, Socket } from 'node:net' */

/** @param {(socket: Socket) => void} onConnection */
async function listen(onConnection) {
  const server = createServer({ noDelay: true }, (socket) => onConnection(socket.unref().on('error', () => {}))).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return /** @type {AddressInfo} */ (server.address()).port;
}

/**
 * Passes a connection on to a port, and holds each reply back.
 * @param {number} port
 * @param {number} delayMs
 */
export const distant = (port, delayMs) => listen((client) => {
  const server = connect({ port, host: '127.0.0.1', noDelay: true }).unref().on('error', () => client.destroy());
  client.on('close', () => server.destroy()).pipe(server);
  server.on('data', (data) => setTimeout(() => client.write(data), delayMs));
});

// Agrees to everything (RFC 5321).
export const mailServer = () => listen((client) => {
  let isInMessage = false;
  client.write('220 mail\r\n');
  client.on('data', (data) => {
    if (isInMessage && !`${data}`.endsWith('.\r\n')) return;
    isInMessage = `${data}`.startsWith('DATA');
    client.write(isInMessage ? '354 go on\r\n' : '250 ok\r\n');
  });
});

/**
 * Enough of [MS-TDS] for the real driver to log in and run a statement that returns nothing.
 * @param {number} statementMs
 */
export const sqlServer = (statementMs) => listen((client) => {
  const [PRELOGIN, LOGIN] = [0x12, 0x10];
  const VERSION_AND_NO_ENCRYPTION = '00000b0006' + '0100110001' + 'ff' + '100000000000' + '02';
  const LOGIN_ACK = 'ad0a00' + '01' + '74000004' + '00' + '10000000';
  const DONE = `fd${'00'.repeat(12)}`;
  /** @param {string} hex */
  const reply = (hex) => client.write(Buffer.from(`0401${(8 + hex.length / 2).toString(16).padStart(4, '0')}00000100${hex}`, 'hex'));
  client.on('data', ([type]) => {
    if (type === PRELOGIN) reply(VERSION_AND_NO_ENCRYPTION);
    else if (type === LOGIN) reply(LOGIN_ACK + DONE);
    else setTimeout(reply, statementMs, DONE);
  });
});
