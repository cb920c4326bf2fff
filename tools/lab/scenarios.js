// The sizing study: a control, and one change at a time. Those marked predict are also held against tsb size.
export const FIT = '1-iteration';

export const SCENARIOS = {
  [FIT]: { hash: 'pbkdf2-sha256:1', predict: true },
  control: { predict: true, profile: true, soak: true },
  'fast-hasher': { hasher: 'fast', predict: true, profile: true },
  es256: { key: 'ec-p256', predict: true },
  'rsa-4096': { key: 'rsa-4096', predict: true },
  'rsa-8192': { key: 'rsa-8192', predict: true },
  'offline-tokens': { offline: true },
  mariadb: { database: 'mariadb' },
  'one-node': { nodes: 1 },
  '100-users': { users: 100, clients: 10 },
  openldap: { ldap: true },
  '100000-users': { users: 100000, clients: 10000 },
};
