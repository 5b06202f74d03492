import { readFileSync } from 'node:fs';
import { decodeText, own } from '@farero/base';
import { parse as parseIni, stringify as stringifyIni } from 'ini';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';
import { leadsToFile, ifAccessible } from '../paths.ts';
import type { Filter } from './filters.ts';

export type Settings = Record<string, unknown>;

interface Format {
  parse: (text: string) => unknown;
  stringify: (settings: Settings) => string;
}

/** The keys to keep, each with the filter for its value. `*` stands for any key. A list is filtered item by item. */
export interface AllowedKeys {
  [key: string]: Filter | AllowedKeys;
}

export const ini: Format = { parse: parseIni, stringify: stringifyIni };
export const toml: Format = { parse: parseToml, stringify: stringifyToml };
export const yaml: Format = {
  // A warning would print the line, which may hold a token.
  parse: (text): unknown => parseYaml(text, { logLevel: 'error' }),
  stringify: stringifyYaml,
};

export function readText(file: string): string | undefined {
  // `/dev/null` is the usual way to turn a settings file off.
  if (!leadsToFile(file)) return undefined;
  const bytes = ifAccessible(() => readFileSync(file));
  const decoded = bytes && decodeText(bytes, file);
  return decoded?.ok ? decoded.text.replaceAll('\r\n', '\n') : undefined;
}

/** A file that is missing or does not parse has no settings. Its own tool will report the fault. */
export function readSettings(file: string, format: Format): Settings {
  const text = readText(file);
  if (text === undefined) return {};
  try {
    return tableOf(format.parse(text));
  } catch {
    return {};
  }
}

/** A later file's key replaces an earlier one's. */
export function mergeSettings(files: string[], format: Format): Settings {
  return Object.fromEntries(files.flatMap((file) => Object.entries(readSettings(file, format))));
}

/** The text of a settings file. It is empty if there are no settings. */
export function formatSettings(settings: Settings, format: Format): string {
  return Object.keys(settings).length === 0 ? '' : format.stringify(settings);
}

export function keepAllowed(settings: Settings, allowed: AllowedKeys): Settings {
  return Object.fromEntries(
    Object.entries(settings).flatMap(([key, value]) => {
      const rule = own(allowed, key) ?? allowed['*'];
      const kept = rule && keepValue(value, rule);
      return kept === undefined ? [] : [[key, kept]];
    }),
  );
}

export function tableOf(value: unknown): Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Settings) : {};
}

function keepValue(value: unknown, rule: Filter | AllowedKeys): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => keepValue(item, rule)).filter((item) => item !== undefined);
    return items.length === 0 ? undefined : items;
  }
  if (typeof rule !== 'function') {
    const table = keepAllowed(tableOf(value), rule);
    return Object.keys(table).length === 0 ? undefined : table;
  }
  if (typeof value === 'string') return rule(value);
  return typeof value === 'boolean' || typeof value === 'number' ? value : undefined;
}
