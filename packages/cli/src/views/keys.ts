import type { ChosenKey, KeyStatus } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { bold, dim, line, table, yellow, type Block } from '../output/blocks.ts';
import { warning } from './diagnostics.ts';

export function keyRequest(name: string, { key, description }: ChosenKey): Block[] {
  return [
    ...(description === undefined ? [] : [line(dim(description))]),
    line('Paste the key ', bold(key), ` of ${name} and press Enter. Nothing is shown.`),
  ];
}

export function keySaved(name: string, { key, file }: KeyStatus): Outcome {
  const plain =
    'The file is not encrypted. Only your account can read it, but so can any program that you run.';
  return {
    stdout: [line(`Saved the key ${key} of ${name} in ${file ?? 'the keychain'}`)],
    stderr: file === undefined ? [] : [warning(`No keychain is in use. ${plain}`)],
  };
}

export function keyList(name: string, keys: KeyStatus[]): Outcome {
  if (keys.length === 0) return { stderr: [line(`${name} has no keys.`)] };
  const rows = keys.map(({ key, required, set, store, description = '' }) => [
    key,
    required ? 'yes' : 'no',
    set
      ? store === 'file'
        ? 'in an unencrypted file'
        : 'in the keychain'
      : (required ? yellow : dim)('not set'),
    dim(description),
  ]);
  return { stdout: [table(rows, { head: ['KEY', 'REQUIRED', 'KEPT', 'ABOUT'] })] };
}
