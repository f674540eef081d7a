// `run` and `approve` of ESLint's report on lodash's modules, beside `eslint --fix`. It installs both from npm.
import fs from 'node:fs';
import { inBench, median, RUNS, seconds } from './support.mjs';

const PLAIN_RULES = `curly dot-notation eqeqeq no-else-return no-implicit-coercion no-var object-shorthand
  operator-assignment prefer-arrow-callback prefer-const prefer-template`.split(/\s+/);
const STYLES = {
  'comma-dangle': 'always-multiline',
  indent: 4,
  'one-var': 'never',
  'quote-props': 'as-needed',
  quotes: 'double',
  'space-before-function-paren': 'always',
};
const rules = Object.fromEntries([
  ...PLAIN_RULES.map((rule) => [rule, 'error']),
  ...Object.entries(STYLES).map(([rule, style]) => [rule, ['error', style]]),
]);
const NOT_A_MODULE = /(\/lodash\.js|\/core\.js|\/fp\.js|\.min\.js|\.json|\.md)$/;

await inBench((bench) => {
  const [root, report] = [bench.path('repo'), bench.path('eslint.json')];
  fs.mkdirSync(root);
  fs.writeFileSync(`${root}/package.json`, '{}');
  fs.writeFileSync(`${root}/.gitignore`, 'node_modules\n');
  bench.time(root, ['npm', 'install', '--ignore-scripts', 'eslint@9.39.5', 'lodash@4.17.21']);
  fs.cpSync(`${root}/node_modules/lodash`, `${root}/src`, {
    recursive: true,
    filter: (file) => !NOT_A_MODULE.test(file),
  });
  const config = {
    languageOptions: { sourceType: 'commonjs' },
    linterOptions: { reportUnusedDisableDirectives: 'off' },
    rules,
  };
  fs.writeFileSync(`${root}/eslint.config.mjs`, `export default ${JSON.stringify([config])};`);
  bench.commit(root);
  const eslint = (...args) => bench.time(root, ['node_modules/.bin/eslint', 'src', ...args], [0, 1]);
  eslint('--format', 'json', '--output-file', report);

  bench.restartEngine();
  const rounds = Array.from({ length: RUNS }, () => {
    bench.reset(root, [report]);
    const { run, approve, outcomes } = bench.land(root, report);
    bench.reset(root, []);
    return { remedy: run + approve, peer: eslint('--fix').seconds, outcomes };
  });
  const [remedy, peer] = ['remedy', 'peer'].map((who) => median(rounds.map((round) => round[who])));
  const ratio = (remedy / peer).toFixed(2);
  console.table([
    { fixes: rounds[0].outcomes.applied, 'run and approve': seconds(remedy), 'eslint --fix': seconds(peer), ratio },
  ]);
});
