import { existsSync, mkdirSync } from 'node:fs';
import { inspect } from 'node:util';
import { cacheFolder } from '@farero/store';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forgetPackageData, installPackage, listPackageKeys, setKey } from '../src/index.ts';
import { redact } from '../src/keys/redact.ts';
import { approve, workbench } from './fixtures/workbench.ts';

const keys = fc
  .string({ unit: fc.constantFrom('k', 'Z', '9', '"', '\\', '/', '\n', 'é', '🙂', ' '), maxLength: 20 })
  .map((middle) => `sk-${middle}-end`);

test('a key is redacted however it is escaped', () => {
  fc.assert(
    fc.property(keys, (key) => {
      const json = JSON.stringify(key);
      const printed = [key, json, JSON.stringify(json), inspect(key), encodeURIComponent(key)];
      for (const text of printed) {
        expect(redact(`<${text}>`, [key], false)).toMatch(/^<["'`\\]*\[redacted\]["'`\\]*>$/);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('wherever an output is cut, no more than two characters of a key are left', () => {
  fc.assert(
    fc.property(keys, fc.nat(), (key, cut) => {
      const start = key.slice(0, 3 + (cut % key.length));
      expect(redact(`${key} then ${start}`, [key], true)).toBe('[redacted] then [redacted]');
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('keys that overlap leave no remnant, and other text is left alone', () => {
  expect(redact('<abcdefgh>', ['abcde', 'defgh'], false)).toBe('<[redacted]>');
  expect(redact('ends in abc', ['abcde'], false)).toBe('ends in abc');
});

test("forgetting a package deletes its keys and cache, and no other's", async () => {
  const { context, home, writePackage } = workbench();
  const paths = {};
  for (const name of ['one', 'two']) {
    await installPackage(context, writePackage(name, { name, credentials: { token: {} } }), { approve });
    mkdirSync(cacheFolder(home, name), { recursive: true });
    paths[name] = [(await setKey(context, name, undefined, 'dummy')).file, cacheFolder(home, name)];
  }
  await forgetPackageData(context, 'one');
  expect([...paths.one, ...paths.two].map((file) => existsSync(file))).toEqual([false, false, true, true]);
  expect(await listPackageKeys(context, 'one')).toMatchObject([{ key: 'token', set: false }]);
});
