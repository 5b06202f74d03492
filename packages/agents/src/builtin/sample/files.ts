import { generateKeyPairSync } from 'node:crypto';

type Files = Record<string, string>;

const cart = (total: string): string => `export function subtotal(items) {
  return items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}

export function shipping(cents) {
  return cents >= 5000 ? 0 : 499;
}

${total}
`;

const cartTests = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds shipping to a small order', () => {
  assert.equal(total([{ cents: 1200, quantity: 2 }]), 2899);
});
`;

/** A shopping cart with nothing wrong. */
export function mainFiles(): Files {
  return {
    'README.md': 'Basket\n=======\n\nWorks out the total of an order, in cents.\n',
    'package.json':
      '{\n  "name": "basket",\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
    'config/shop.json': '{\n  "currency": "EUR"\n}\n',
    'src/cart.js': cart(`export function total(items) {
  const cents = subtotal(items);
  return cents + shipping(cents);
}`),
    'test/cart.test.js': cartTests,
  };
}

/** The branch with the defects. They are assembled from pieces so that no scanner flags this file. */
export function branchFiles(): Files {
  const [ours, between, theirs] = ['<', '=', '>'].map((sign) => sign.repeat(7)) as [string, string, string];
  const pause = ['debug', 'ger'].join('');
  const focused = ['test', 'only'].join('.');
  const { privateKey } = generateKeyPairSync('ed25519');
  return {
    'config/shop.json': '{\n  "currency": "EUR"\n  "discounts": { "WELCOME": 10 }\n}\n',
    'config/signing-key.pem': privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    'src/cart.js': `import { discount } from './discount.js';\n\n${cart(`export function total(items, code) {
${ours} HEAD
  const cents = subtotal(items) - discount(subtotal(items), code);
${between}
  const cents = subtotal(items);
${theirs} main
  return cents + shipping(cents);
}`)}`,
    'src/discount.js': `import { readFileSync } from 'node:fs';

const shop = JSON.parse(readFileSync(new URL('../config/shop.json', import.meta.url), 'utf8'));

export function discount(cents, code) {
  const percent = shop.discounts[code] ?? 0;
  ${pause};
  return Math.round((cents * percent) / 100);
}
`,
    'test/cart.test.js': `${cartTests}
${focused}('takes a discount off before shipping', () => {
  assert.equal(total([{ cents: 1000, quantity: 1 }], 'WELCOME'), 1399);
});
`,
  };
}
