import type { ComparedFile, Version } from '@farero/sandbox';
import type { DiffPage } from './diff-view.ts';

/** Of either version of a file. Both bound the time for which a server does nothing else. */
export const MAX_DIFF_FILE = { mebibytes: 8, lines: 200_000 };
/** Git also looks this far for a zero byte. */
const BINARY_PROBE_BYTES = 8000;

const KIND_WORDS = {
  file: 'a plain file',
  executable: 'executable',
  link: 'a link',
  submodule: 'a submodule',
};

/** The texts have one character for each byte. */
export interface Sides extends Pick<DiffPage, 'withheld' | 'notes'> {
  before: string;
  after: string;
}

/** Both texts of a file, with plain line ends. What that hides is in the notes. */
export async function readSides({ ignored, isConverted, before, after }: ComparedFile): Promise<Sides> {
  const notes = before?.kind === after?.kind ? [] : describeKinds(before, after);
  const withheld = (why: Sides['withheld']): Sides => ({ withheld: why, notes, before: '', after: '' });
  if (ignored) return withheld('ignored');
  if (!before && !after) return withheld('missing');
  const [old, now] = await Promise.all([readText(before), readText(after)]);
  if (typeof old === 'string') return withheld(old);
  if (typeof now === 'string') return withheld(now);

  const [endsBefore, endsNow] = [lineEndsOf(old.text), lineEndsOf(now.text)];
  if (endsBefore && endsNow && endsBefore !== endsNow && !isConverted)
    notes.push(`Its lines ended in ${endsBefore}, and now end in ${endsNow}.`);
  if (old.text !== '' && now.text !== '' && old.text.endsWith('\n') !== now.text.endsWith('\n'))
    notes.push(`Its last line ${now.text.endsWith('\n') ? 'now ends' : 'no longer ends'} with a line break.`);
  // Where both versions mix their line ends, no note can say which lines changed theirs.
  const isMixed = endsBefore === endsNow && endsNow.includes(' and ');
  const plain = (text: string): string =>
    (isMixed ? text : text.replaceAll('\r\n', '\n')) + (text === '' || text.endsWith('\n') ? '' : '\n');
  return { notes, before: plain(old.text), after: plain(now.text) };
}

async function readText(version?: Version): Promise<{ text: string } | NonNullable<Sides['withheld']>> {
  const bytes = (await version?.read(MAX_DIFF_FILE.mebibytes * 2 ** 20)) ?? Buffer.of();
  if (typeof bytes === 'string') return bytes;
  if (bytes.subarray(0, BINARY_PROBE_BYTES).includes(0)) return 'binary';
  const text = bytes.toString('latin1');
  const maxParts = MAX_DIFF_FILE.lines + 1;
  return text.split('\n', maxParts + 1).length > maxParts ? 'too-large' : { text };
}

function describeKinds(before: Version | undefined, after: Version | undefined): string[] {
  if (before && after) return [`It was ${KIND_WORDS[before.kind]}, and is now ${KIND_WORDS[after.kind]}.`];
  const { kind = 'file' } = before ?? after ?? {};
  return kind === 'file' ? [] : [`It ${after ? 'is' : 'was'} ${KIND_WORDS[kind]}.`];
}

function lineEndsOf(text: string): string {
  return [text.includes('\r\n') && 'CRLF', /(?<!\r)\n/.test(text) && 'LF'].filter(Boolean).join(' and ');
}
