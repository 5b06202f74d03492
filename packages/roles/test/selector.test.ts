import { expect, test } from 'vitest';
import { findRole, parseSelector, shortName } from '../src/index.ts';

const selectors = ['a/lead', 'a/reviewer', 'b/reviewer', 'b/security', 'security'];

test('a name without a slash is a local role', () => {
  expect(parseSelector('a/lead')).toEqual({ package: 'a', role: 'lead' });
  expect(parseSelector('security')).toEqual({ role: 'security' });
  expect(selectors.map(shortName)).toEqual(['lead', 'reviewer', 'reviewer', 'security', 'security']);
});

test.each([
  ['lead', 'a/lead'],
  ['b/reviewer', 'b/reviewer'],
  ['security', 'security'],
])('finds %s', (name, selector) => {
  expect(findRole(name, selectors)).toEqual({ ok: true, selector });
});

test('reports an ambiguous bare name', () => {
  expect(findRole('reviewer', selectors).problem).toMatchObject({
    code: 'ambiguous-role',
    roles: ['a/reviewer', 'b/reviewer'],
  });
});

test('suggests the nearest name', () => {
  expect(findRole('a/laed', selectors).problem).toMatchObject({
    code: 'unknown-role',
    hint: 'Did you mean a/lead?',
  });
  expect(findRole('reviwer', ['a/lead', 'a/reviewer']).problem.hint).toBe('Did you mean reviewer?');
  expect(findRole('securty', selectors).problem.hint).toBe('Did you mean security?');
  expect(findRole('laed', selectors).problem.hint).toBe('Did you mean lead?');
});
