import type { FollowedEntry, TaskTranscript } from '@farero/sdk';
import { blank, bold, cyan, dim, line, paragraph, spaced, type Block } from '../output/blocks.ts';
import { localTime } from './words.ts';

type Entry = TaskTranscript['entries'][number];

export function transcriptView(transcripts: TaskTranscript[]): Block[] {
  return spaced(
    transcripts.map(({ task, role, entries }) => {
      const retried = entries.some(({ attempt }) => attempt !== entries[0]?.attempt);
      const body = entries.flatMap((entry) => [blank, ...entryView(entry, retried)]);
      return [line(bold(`${task} ${role}`)), ...(body.length > 0 ? body : [line(dim('  Nothing yet.'))])];
    }),
  );
}

/** One entry of a stream in which tasks take turns. `previous` is the task of the entry before. */
export function followedView(entry: FollowedEntry, previous: string | undefined): Block[] {
  const { task, role, attempt } = entry;
  const heading = task === previous ? [] : [...(previous ? [blank] : []), line(bold(`${task} ${role}`))];
  // A running call comes again when it ends, and its input with it.
  const isRunning = entry.type === 'tool' && entry.status === 'running';
  return [...heading, blank, ...entryView(isRunning ? { ...entry, input: undefined } : entry, attempt > 1)];
}

function entryView(entry: Entry, retried: boolean): Block[] {
  const when = dim(`  ${localTime(entry.at)}${retried ? `, attempt ${entry.attempt}` : ''}`);
  const heading = (subject = ''): Block => line('  ', cyan(entry.type), subject, when);
  switch (entry.type) {
    case 'permission':
      return [heading(` ${entry.granted ? 'granted' : 'rejected'}: ${entry.title}`)];
    case 'tool':
      return [
        heading(` ${entry.title} (${entry.status})`),
        ...[entry.input, entry.output].flatMap((text) =>
          text ? [paragraph(text, { indent: 4, style: 'dim' })] : [],
        ),
      ];
    case 'instructions':
    case 'warning':
    case 'stderr':
    case 'prompt':
    case 'message':
    case 'thought':
      return [heading(), paragraph(entry.text, { indent: 4 })];
  }
}
