// node bench/review-page.mjs [FIXES]: how soon the review page shows a large plan, and how evenly it scrolls.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { Project, run, stop } from '../src/index.ts';
import { BIN, inBench, seeded } from './support.mjs';

const FIXES = Number(process.argv[2] ?? 100_000);
const FIXES_IN_A_FILE = 50;
const ROUNDS = 5;
const random = seeded();
const name = () => `n${random(1e6).toString(36)}`;

/** Each gives a rule, and a line as the text before, the old text, the new text and the text after. */
const KINDS = [
  () => ['no-var', '', 'var', 'let', ` ${name()} = ${name()}(${random(100)});`],
  () => ['indent', '', '  ', '    ', `${name()}.push(${name()});`],
  (text) => ['quotes', `${name()}(${name()}, `, `'${text}'`, `"${text}"`, ');'],
  () => ['eqeqeq', `if (typeof ${name()} `, '==', '===', ` "string") ${name()}();`],
  (text) => ['dot-notation', `${name()} = ${name()}`, `['${text}']`, `.${text}`, ';'],
  (text) => ['no-implicit-coercion', `${name()} = `, `!!${text}`, `Boolean(${text})`, ';'],
];

function writeFile(filePath) {
  let source = '';
  const messages = Array.from({ length: FIXES_IN_A_FILE }, (_, index) => {
    const [ruleId, before, old, text, after] = KINDS[random(KINDS.length)](name());
    const start = source.length + before.length;
    source += `${before}${old}${after}\n`;
    const fix = { range: [start, start + old.length], text };
    return { ruleId, severity: 2, message: `Use ${text}`, line: index + 1, column: before.length + 1, fix };
  });
  fs.mkdirSync(path.dirname(filePath), { recursive: true });
  fs.writeFileSync(filePath, source);
  return { filePath, messages, source };
}

/** Milliseconds between frames while the longest list moves by 40 px a frame, as under a fast wheel. */
function scroll(list) {
  const gaps = [];
  return new Promise((resolve) => {
    const step = (last) =>
      requestAnimationFrame((now) => {
        if (last) gaps.push(now - last);
        list.parentElement.scrollTop += 40;
        if (gaps.length < 300) step(now);
        else resolve(gaps);
      });
    step();
  });
}

const quantile = (values, share) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))]);

await inBench(async (bench) => {
  const [root, env] = [bench.path('repo'), bench.env];
  const report = Array.from({ length: FIXES / FIXES_IN_A_FILE }, (_, index) =>
    writeFile(path.join(root, `d${index % 40}`, `f${index}.js`)),
  );
  bench.git(root, 'init', '-q');
  const project = new Project({ directory: root, env });
  const { campaign, outcomes } = await run(project, { reports: [{ name: 'report', content: JSON.stringify(report) }] });
  await stop(project);

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium') });
  const times = { 'first open': [], reload: [], frame: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const server = spawn(process.execPath, [BIN, 'ui'], { cwd: root, env });
    const url = String((await once(server.stdout, 'data'))[0]).trim();
    const shown = async () =>
      (await page.waitForFunction(() => document.querySelector('.detail ins') && performance.now())).jsonValue();
    await page.goto(`${url}#campaign=${campaign}`);
    times['first open'].push(await shown());
    await page.reload();
    times.reload.push(await shown());
    await page.keyboard.press('End');
    times.frame.push(...(await page.getByRole('list', { name: 'Fixes' }).evaluate(scroll)));
    await page.close();
    server.kill();
  }
  await browser.close();
  console.log(`${outcomes.ready} fixes; load average ${os.loadavg()[0].toFixed(1)}`);
  for (const [what, values] of Object.entries(times))
    console.log(
      `${what}: median ${quantile(values, 0.5)} ms, best ${quantile(values, 0)}, 99th percentile ${quantile(values, 0.99)}`,
    );
});
