import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';
import { BIN } from './repo.ts';

const USUAL = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'microsoft-edge',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** A browser that is named is never skipped for being absent: that is how CI insists on these tests. */
export const BROWSER = process.env.CHROMIUM || USUAL.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
if (!BROWSER)
  console.warn('The browser tests are skipped: install Chromium (apt-get install chromium) or set CHROMIUM.');

let launched: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await launched)?.close());

/** A tab whose test fails on any script error, breach of the content security policy or request to another place. */
export async function openTab(url, options = {}) {
  launched ??= chromium.launch({ executablePath: BROWSER, args: ['--disable-gpu', '--disable-quic'] });
  const page = await (await launched).newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(url.split('#')[0]) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Starts `remedy ui` for one test, and returns the address that it prints. */
export async function startUi(repo) {
  const child = spawn(process.execPath, [BIN, 'ui'], { cwd: repo.root, env: repo.env });
  onTestFinished(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  return { url: line.toString().trim(), child };
}
