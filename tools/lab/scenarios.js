// The sizing study: a control, and one change at a time.

/** @import { Settings } from './cluster.js' */

export const ONE_ITERATION = '1-iteration';

/** @type {Record<string, Partial<Settings> & { title: string, profile?: boolean, soak?: boolean }>} */
export const SCENARIOS = {
  [ONE_ITERATION]: { title: '1 iteration', hash: 'pbkdf2-sha256:1' },
  control: { title: 'Control', profile: true, soak: true },
  'fast-hasher': { title: 'The fast hasher', hasher: 'fast', profile: true },
  es256: { title: 'ES256', key: 'ec-p256' },
  'rsa-4096': { title: 'RSA-4096', key: 'rsa-4096' },
  'rsa-8192': { title: 'RSA-8192', key: 'rsa-8192' },
  'offline-tokens': { title: 'Offline refresh tokens', offline: true },
  mariadb: { title: 'MariaDB', database: 'mariadb' },
  'one-node': { title: 'One node', nodes: 1 },
  '100-users': { title: '100 users, 10 clients', users: 100, clients: 10 },
  openldap: { title: 'Users in OpenLDAP', ldap: true },
  '100000-users': { title: '100,000 users, 10,000 clients', users: 100000, clients: 10000 },
};
