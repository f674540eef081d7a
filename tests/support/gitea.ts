import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import which from 'which';
import { killGroup, spawnInGroup } from '../../src/platform/process/command.ts';
import { CACHE_FOLDER } from '../../src/platform/settings/home.ts';
import { Repo, until } from './repo.ts';

const PASSWORD = 'only-for-this-test';
const NOBODY = 65534;

function giteaProgram() {
  const prefix = path.join(CACHE_FOLDER, 'gitea');
  const cached = path.join(prefix, 'bin', 'gitea');
  const found = which.sync('gitea', { nothrow: true });
  if (found || fs.existsSync(cached)) return found ?? cached;
  if (!which.sync('micromamba', { nothrow: true })) throw new Error('These tests need gitea or micromamba on PATH');
  execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'gitea']);
  return cached;
}

const settings = (folder, port) => `
RUN_MODE = prod
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 3
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback. `owner` is an admin; `remedy`, `alice` and `robot` can write; `stranger` can only read. */
export async function startGitea() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-gitea-'));
  const port = await getPort({ host: '127.0.0.1' });
  const site = `http://127.0.0.1:${port}`;
  const program = path.join(folder, 'gitea');
  const config = path.join(folder, 'app.ini');
  fs.copyFileSync(giteaProgram(), program);
  fs.writeFileSync(config, settings(folder, port));
  // Gitea does not run as root.
  const isRoot = process.getuid() === 0;
  if (isRoot) for (const file of [folder, config]) fs.chownSync(file, NOBODY, NOBODY);
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const gitea = (...args) => promisify(execFile)(program, ['--config', config, ...args], options);
  await gitea('migrate');
  await gitea(
    ...`admin user create --admin --username owner --password ${PASSWORD} --email owner@example.invalid`.split(' '),
  );
  const server = spawnInGroup([program, '--config', config, 'web'], { ...options, stdio: ['ignore', 'ignore', 2] });
  await until(() => {
    if (server.exitCode !== null) throw new Error('Gitea did not start');
    return fetch(`${site}/api/v1/version`).catch(() => false);
  });

  const tokens = {};
  const send = (user, method, route, body) =>
    fetch(`${site}/api/v1${route}`, {
      method,
      headers: {
        authorization: tokens[user] ? `token ${tokens[user]}` : `Basic ${btoa(`${user}:${PASSWORD}`)}`,
        'content-type': 'application/json',
      },
      body: body && JSON.stringify(body),
    });
  async function api(...request) {
    const response = await send(...request);
    const text = await response.text();
    if (!response.ok) throw new Error(`${request.slice(0, 3).join(' ')}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  for (const username of ['owner', 'remedy', 'alice', 'robot', 'stranger']) {
    const account = { username, password: PASSWORD, email: `${username}@example.invalid`, must_change_password: false };
    if (username !== 'owner') await api('owner', 'POST', '/admin/users', account);
    tokens[username] = (await api(username, 'POST', `/users/${username}/tokens`, { name: 't', scopes: ['all'] })).sha1;
  }

  /** A checkout whose `origin` is a new repository here, with what people do on the forge. */
  async function repository(files, { protect = true, ...options } = {}) {
    const name = randomUUID().slice(0, 8);
    const here = `/repos/owner/${name}`;
    const repo = new Repo(files, { ...options, env: { GITEA_TOKEN: tokens.remedy, ...options.env } });
    const pushUrl = `http://owner:${tokens.owner}@127.0.0.1:${port}/owner/${name}.git`;
    await api('owner', 'POST', '/user/repos', { name, default_branch: 'main' });
    for (const user of ['remedy', 'alice', 'robot'])
      await api('owner', 'PUT', `${here}/collaborators/${user}`, { permission: 'write' });
    repo.git('remote', 'add', 'origin', `${site}/owner/${name}.git`);
    repo.git('push', '-q', pushUrl, 'main');
    await until(async () => (await send('owner', 'GET', `${here}/branches/main`)).ok);
    const rule = {
      required_approvals: 1,
      enable_push: true,
      enable_push_whitelist: true,
      push_whitelist_usernames: ['owner'],
    };
    if (protect) await api('owner', 'POST', `${here}/branch_protections`, { rule_name: 'main', ...rule });

    const pull = (number) => api('owner', 'GET', `${here}/pulls/${number}`);
    const forge = {
      pull,
      async pulls() {
        const all = [];
        for (let page = 1; ; page++) {
          const more = await api('owner', 'GET', `${here}/pulls?state=all&sort=oldest&page=${page}`);
          if (!more.length) return all;
          all.push(...more);
        }
      },
      comments: async (number) =>
        (await api('owner', 'GET', `${here}/issues/${number}/comments`)).map(({ body }) => body),
      comment: (user, number, body) => api(user, 'POST', `${here}/issues/${number}/comments`, { body }),
      close: (number) => api('alice', 'PATCH', `${here}/pulls/${number}`, { state: 'closed' }),
      reopen: (number) => api('alice', 'PATCH', `${here}/pulls/${number}`, { state: 'open' }),
      commentOnLine: (user, number, path, body) =>
        api(user, 'POST', `${here}/pulls/${number}/reviews`, {
          event: 'COMMENT',
          comments: [{ path, body, new_position: 1 }],
        }),
      approve: (user, number) =>
        api(user, 'POST', `${here}/pulls/${number}/reviews`, { event: 'APPROVED', body: 'Yes' }),
      /** Approves once Gitea has seen the last push, and returns the number. */
      async approveHead(user, number) {
        const [tip] = repo.git('ls-remote', pushUrl, (await pull(number)).head.ref).split('\t');
        await until(() => repo.git('ls-remote', pushUrl, `refs/pull/${number}/head`).startsWith(tip));
        await forge.approve(user, number);
        return number;
      },
      // Gitea answers 405 until it has looked for conflicts.
      merge: (user, number, Do = 'merge', force_merge = false) =>
        until(async () => {
          const response = await send(user, 'POST', `${here}/pulls/${number}/merge`, { Do, force_merge });
          const text = await response.text();
          if (!response.ok && !/try again/i.test(text)) throw new Error(`Cannot merge: ${response.status} ${text}`);
          return response.ok;
        }),
      /** A file as a branch has it on the forge. */
      read(branch, file) {
        repo.git('fetch', '-q', 'origin', branch);
        return repo.git('show', `FETCH_HEAD:${file}`);
      },
      /** Someone commits to a branch from a clone of their own. */
      push(branch, changes) {
        const clone = new Repo({}, { git: false });
        clone.git('clone', '-q', '-b', branch, pushUrl, '.');
        clone.write(changes);
        clone.git('add', '-A');
        clone.git('-c', 'user.name=Owner', '-c', 'user.email=owner@example.invalid', 'commit', '-q', '-m', 'By hand');
        clone.git('push', '-q');
        return clone.git('rev-parse', 'HEAD').trim();
      },
    };
    return { repo, forge };
  }

  async function stop() {
    const exited = new Promise((resolve) => server.once('exit', resolve));
    killGroup(server);
    await exited;
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  return { site, tokens, repository, stop };
}
