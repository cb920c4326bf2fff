// Makes other people's applications in the lab's temporary folder, each with one user.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, site, work } from './components.js';

/**
 * @typedef {import('./components.js').Server & { login: string[], folder?: string }} Site `login` is the URL and options that tsb logs in with.
 */

export const USER = 'alice@example.com';
export const SECRETS = { LAB_PASSWORD: 'Alice-passw0rd', LAB_TOTP: 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP' };
export const AS_USER = ['--user', USER, '--user-password-env', 'LAB_PASSWORD'];
const BACK_OFFICE = 'umbraco/management/api/v1/security/back-office/login';

/** @param {string} cwd */
const build = (cwd) => run(['dotnet', 'build', '-c', 'Release', '--disable-build-servers'], { cwd });

/**
 * One of the SDK's templates with individual accounts. Its user has an authenticator app.
 * @param {'blazor' | 'webapp'} name
 * @returns {Promise<Site>}
 */
export async function template(name) {
  const [type, page] = name === 'blazor' ? ['ApplicationUser', 'auth'] : ['IdentityUser', 'Identity/Account/Manage'];
  const folder = join(work, name);
  await run(['dotnet', 'new', name, '--auth', 'Individual', '--name', 'site', '--output', folder, '--no-restore', '--no-update-check']);
  const program = join(folder, 'Program.cs');
  writeFileSync(program, readFileSync(program, 'utf8').replace('app.Run();', `
    var users = app.Services.CreateScope().ServiceProvider.GetRequiredService<UserManager<${type}>>();
    var user = new ${type} { UserName = "${USER}", Email = "${USER}", EmailConfirmed = true, TwoFactorEnabled = true };
    await users.CreateAsync(user, "${SECRETS.LAB_PASSWORD}");
    await users.SetAuthenticationTokenAsync(user, "[AspNetUserStore]", "AuthenticatorKey", "${SECRETS.LAB_TOTP}");
    app.Run();`));
  await build(folder);
  const server = await site(folder);
  return Object.assign(server, { login: [server.url + page, ...AS_USER, '--totp-secret-env', 'LAB_TOTP'] });
}

/**
 * @param {string} source A project that installs Umbraco on SQLite with our user, and plants the fault that its file `fault` names.
 * @returns {Promise<Site>}
 */
export async function umbraco(source) {
  const folder = join(work, 'umbraco');
  cpSync(source, folder, { recursive: true });
  mkdirSync(join(folder, 'wwwroot/media'), { recursive: true });
  await build(folder);
  const server = await site(folder);
  const client = ['--client-id', 'umbraco-back-office', '--redirect-uri', `${server.url}umbraco/oauth_complete`];
  return Object.assign(server, { folder, login: [server.url + BACK_OFFICE, '--flow', 'json', ...AS_USER, ...client] });
}
