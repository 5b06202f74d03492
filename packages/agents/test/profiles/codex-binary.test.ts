import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { findBundledBinary } from '../../src/profiles/codex/binary.ts';

test.runIf(process.platform === 'linux' && process.arch === 'x64')(
  "Codex's binary is found from the adapter's link, and any other layout is left to the adapter",
  () => {
    const modules = path.join(emptyFolder(), 'node_modules');
    const [adapter, , , binary] = [
      '@agentclientprotocol/codex-acp/dist/index.js',
      '@openai/codex/bin/codex.js',
      '@openai/codex-linux-x64/package.json',
      '@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex',
    ].map((name) => {
      const file = path.join(modules, name);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, '{}');
      return file;
    });
    const link = path.join(emptyFolder(), 'codex-acp');
    symlinkSync(adapter, link);

    expect(findBundledBinary([process.execPath, link])).toBe(binary);
    expect(findBundledBinary(['/usr/bin/npx', 'codex-acp'])).toBeUndefined();
    rmSync(binary);
    expect(findBundledBinary([process.execPath, link])).toBeUndefined();
  },
);
