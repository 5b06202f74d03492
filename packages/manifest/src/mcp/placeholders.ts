import { own } from '@farero/base';

/** `${NAME}`, or `${NAME:-default}`. A default has no placeholder of its own but the package's folders. */
const PLACEHOLDER = /\$\{([A-Za-z_]\w{0,127})(?::-((?:\$\{PLUGIN_(?:ROOT|DATA)\}|[^{}])*))?\}/g;

/** The person's own variables that Claude Code would fill in, and that hold no secret. */
export const USER_VARIABLES = ['HOME', 'PATH', 'USER', 'LOGNAME', 'SHELL', 'LANG'];

export interface Placeholder {
  name: string;
  fallback?: string;
}

export function placeholdersOf(text: string): Placeholder[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '', fallback]) => ({ name, fallback }));
}

/** One pass, so that a value is never expanded. A placeholder with no value stays as it is, unless its default is used. */
export function fillPlaceholders(
  text: string,
  values: Record<string, string>,
  { usesDefaults = false } = {},
): string {
  return text.replace(PLACEHOLDER, (_, name: string, given: string | undefined) => {
    const value = own(values, name);
    if (given === undefined) return value ?? `\${${name}}`;
    const fallback = fillPlaceholders(given, values);
    return value ?? (usesDefaults ? fallback : `\${${name}:-${fallback}}`);
  });
}
