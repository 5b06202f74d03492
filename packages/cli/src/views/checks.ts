import type { Check } from '@farero/sdk';
import { cyan, dim, green, red, section, table, yellow, type Block } from '../output/blocks.ts';

const MARKS = { ok: green('✓'), warning: yellow('!'), problem: red('✗') };

export function checkList(checks: Check[]): Block[] {
  const providers = [...new Set(checks.flatMap((check) => check.provider ?? []))];
  const of = (provider: string | undefined): Block =>
    checkTable(checks.filter((check) => check.provider === provider));
  return [of(undefined), ...providers.flatMap((provider) => section(provider, [of(provider)]))];
}

function checkTable(checks: Check[]): Block {
  return table(
    checks.flatMap(({ status, name, detail, fix }) => [
      [MARKS[status], dim(name), detail],
      ...(fix === undefined ? [] : [['', '', cyan(fix)]]),
    ]),
  );
}
