import { createRequire } from 'node:module';

// The linter is installed with the tests' other npm packages.
const require = createRequire(new URL('tests/node/', import.meta.url));
const js = require('@eslint/js');
const globals = require('globals');

export default [
  { ignores: ['**/bin/', '**/obj/', 'artifacts/'] },
  js.configs.recommended,
  { files: ['tests/node/**', 'tools/lab/**', '*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['tools/k6/**'], languageOptions: { globals: { __ENV: 'readonly', console: 'readonly', open: 'readonly' } } },
];
