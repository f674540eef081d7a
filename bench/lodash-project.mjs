// A repository of lodash's modules with ESLint and fixable rules. It installs both from npm.
import fs from 'node:fs';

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

export function lodashProject(bench) {
  const root = bench.path('repo');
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
  return root;
}
