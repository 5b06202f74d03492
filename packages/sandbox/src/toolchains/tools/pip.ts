import { join } from 'node:path';
import { SYSTEM_SETTINGS } from '../../confinement/system-folders.ts';
import { addressList, asIs, plainKeys } from '../filters.ts';
import { absolute, nativeFolder, type UserFolders } from '../folders.ts';
import { keepAllowed, readText, tableOf, type AllowedKeys } from '../settings.ts';
import { downloadCache, type ToolNeeds } from '../toolchains.ts';

const SECTION_KEYS: AllowedKeys = {
  ...{ 'index-url': addressList, 'extra-index-url': addressList, 'trusted-host': asIs, cert: asIs },
  ...plainKeys('only-binary', 'require-virtualenv', 'disable-pip-version-check'),
};

export function pipNeeds({ env, home, config, cache, system }: UserFolders): ToolNeeds {
  // Weakest first.
  const files = [
    ...SYSTEM_SETTINGS.pip.map((file) => join(system, file)),
    join(home, '.pip/pip.conf'),
    join(config, 'pip/pip.conf'),
    join(nativeFolder(home, 'Application Support', config), 'pip/pip.conf'),
    absolute(env.PIP_CONFIG_FILE),
  ].flatMap((file) => file ?? []);
  const sections = parseSections([...new Set(files)].map((file) => readText(file) ?? '').join('\n'));
  const kept = keepAllowed(sections, { global: SECTION_KEYS, install: SECTION_KEYS });
  const lines = Object.entries(kept).flatMap(([name, section]) => [
    `[${name}]\n`,
    ...Object.entries(tableOf(section)).map(([key, value]) => `${key} = ${String(value)}\n`),
  ]);
  const path =
    absolute(env.PIP_CACHE_DIR ?? sections.global?.['cache-dir'], home) ??
    join(nativeFolder(home, 'Caches', cache), 'pip');
  return {
    caches: [downloadCache('pip', path, 'PIP_CACHE_DIR')],
    settingsFiles: { [join(home, '.config/pip/pip.conf')]: lines.join('') },
    readable: Object.values(sections).flatMap(({ cert }) => absolute(cert, home) ?? []),
  };
}

/** Python's dialect, which `ini` misreads: `:` also ends a key, and an indented line goes on with the value. */
function parseSections(text: string): Record<string, Record<string, string>> {
  const sections = new Map<string, Record<string, string>>();
  let section: Record<string, string> = {};
  let last: { key: string; indent: number } | undefined;
  for (const line of text.split('\n')) {
    const [content, indent] = [line.trim(), line.search(/\S/)];
    if (content === '' || /^[#;]/.test(content)) continue;
    const [, name] = /^\[(.+)\]/.exec(content) ?? [];
    const [, key, value = ''] = /^([\w-]+)\s*[=:]\s*(.*)/.exec(content) ?? [];
    if (last !== undefined && indent > last.indent) {
      section[last.key] = `${section[last.key] ?? ''} ${content}`.trim();
    } else if (name !== undefined) {
      section = sections.get(name) ?? {};
      sections.set(name, section);
      last = undefined;
    } else if (key !== undefined) {
      last = { key: key.toLowerCase().replaceAll('_', '-'), indent };
      section[last.key] = value;
    }
  }
  return Object.fromEntries(sections);
}
