import { createRequire } from 'node:module';
import path from 'node:path';
import { realPathOf } from '@farero/sandbox';

const PROCESSORS: Partial<Record<string, string>> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Partial<Record<string, string>> = { linux: 'unknown-linux-musl', darwin: 'apple-darwin' };

/**
 * The Codex that npm installed with the adapter of `command`. By itself the adapter starts a second Node to find it.
 * Undefined for any other layout, and the adapter then does that.
 */
export function findBundledBinary(command: readonly string[]): string | undefined {
  const adapter = command.find((word) => path.isAbsolute(word) && path.basename(word) === 'codex-acp');
  const launcher = resolveFrom(adapter && realPathOf(adapter), '@openai/codex/bin/codex.js');
  const manifest = resolveFrom(launcher, `@openai/codex-${process.platform}-${process.arch}/package.json`);
  const target = [PROCESSORS[process.arch], SYSTEMS[process.platform]].join('-');
  return manifest && realPathOf(path.join(path.dirname(manifest), 'vendor', target, 'bin/codex'));
}

function resolveFrom(file: string | undefined, name: string): string | undefined {
  try {
    return file && createRequire(file).resolve(name);
  } catch {
    return undefined;
  }
}
