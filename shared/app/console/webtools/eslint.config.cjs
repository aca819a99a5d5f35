// This is CommonJS so that NODE_PATH can find the tools, which are installed outside the repository.
const js = require('@eslint/js');
const stylistic = require('@stylistic/eslint-plugin');

module.exports = [
  js.configs.recommended,
  {
    plugins: { '@stylistic': stylistic },
    rules: {
      // The type checker knows the browser's names.
      'no-undef': 'off',
      'no-var': 'error',
      'prefer-const': 'error',
      eqeqeq: 'error',
      'no-eval': 'error',
      'max-lines-per-function': ['error', 80],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Build elements with h, so that data stays text.',
        })),
      ],
      // Prettier wraps code, but not comments or strings.
      '@stylistic/max-len': ['error', 120],
    },
  },
];
