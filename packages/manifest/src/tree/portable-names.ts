import { quote } from '@farero/base';
import type { Findings, Problem } from '../findings.ts';

const RULES: [RegExp, string][] = [
  [/[<>:"\\|?*\p{Cc}]/u, 'has a character that Windows forbids: < > : " \\ | ? * or a control character'],
  [/[. ]$/, 'ends in a dot or a space, which Windows drops'],
  [/^(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)/i, 'is the name of a device on Windows'],
  // What Node puts in the place of bytes that it cannot decode.
  [/\ufffd/, 'is not UTF-8'],
];

/** Checks that the entries of one folder can be written, and told apart, on every platform. */
export function checkNames(prefix: string, entries: { name: string }[], findings: Findings): void {
  const seen = new Map<string, string>();
  for (const { name } of entries) {
    const place = { file: prefix + name };
    const fault = whyNotPortable(name);
    if (fault !== undefined)
      findings.error(place, { code: 'nonportable-name', message: fault, fix: 'Rename it.' });

    const folded = foldCase(name);
    const twin = seen.get(folded);
    seen.set(folded, name);
    if (twin !== undefined) findings.error(place, collision(name, twin));
  }
}

export function collision(name: string, twin: string): Problem {
  const message = `${quote(name)} and ${quote(twin)} differ only in case or Unicode form, so some systems keep only one.`;
  return { code: 'name-collision', message, fix: 'Rename one of them.' };
}

export function whyNotPortable(name: string): string | undefined {
  const rule = RULES.find(([pattern]) => pattern.test(name));
  return rule && `${quote(name)} ${rule[1]}.`;
}

export function isGitFolder(name: string): boolean {
  return name.toLowerCase() === '.git';
}

// Lower case and then upper, so that ß equals ss and ς equals σ.
export function foldCase(name: string): string {
  return name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}
