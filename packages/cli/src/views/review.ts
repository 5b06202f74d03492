import { plural, shortDigest } from '@farero/base';
import { formatModelChoice, type Review } from '@farero/sdk';
import prettyBytes from 'pretty-bytes';
import { dim, facts, line, section, table, yellow, type Block, type Text } from '../output/blocks.ts';
import { diagnosticLines } from './diagnostics.ts';
import { componentRow, describeFormat, packageTitle } from './validation.ts';
import { commandWords } from './words.ts';

const FILES_SHOWN = 40;

const KINDS = {
  command: 'command',
  key: 'key',
  dataDestination: 'data destination',
  mcpServer: 'MCP server',
  role: 'role',
  workflow: 'template',
};

/** What a person reads before approving a package. What could run or send data comes last, next to the question. */
export function reviewView(review: Review, { withFiles = false } = {}): Block[] {
  const { source, digest, files, roles, workflows, commands, mcpServers, keys, dataDestinations } = review;
  const unusable = review.components.filter(({ status }) => status !== 'available');
  const skills = review.components.filter(({ kind, status }) => kind === 'skill' && status === 'available');
  return [
    line(packageTitle(review)),
    facts(
      [
        ['Title', review.displayName],
        ['Format', describeFormat(review.format)],
        ['Source', source],
        ['Digest', digest],
        ['Skills at', review.skillSourceCommit],
        [
          'Holds',
          `${plural(files, 'file')} (${prettyBytes(review.bytes)}), ${plural(skills.length, 'skill')}`,
        ],
        ['Code', commands.length + mcpServers.length === 0 ? 'no commands and no MCP servers' : undefined],
      ],
      2,
    ),
    ...section('Files', withFiles ? firstFiles(review.contents.map(fileRow)) : []),
    ...listed('Templates', workflows, ({ name, roles }) => [name, roles.join(', ')]),
    ...listed('Roles', roles, ({ name, readOnly, models, requires }) => [
      name,
      [access(readOnly), requires.browser ? yellow(', uses a browser') : ''],
      [models.map(formatModelChoice).join(', '), aside('independent of', requires.independentFrom)],
    ]),
    ...listed('Not usable', unusable, componentRow),
    ...section('Warnings', diagnosticLines(review.diagnostics)),
    ...listed('Commands', commands, ({ name, readOnly, workspace, entry, credentials }) => [
      name,
      [access(readOnly), workspace === 'required' ? ', in the workspace' : ''],
      [entry, aside('receives', credentials)],
    ]),
    ...listed('MCP servers', mcpServers, (server) => [
      server.name,
      [
        'url' in server
          ? server.url
          : commandWords([
              ...Object.entries(server.env ?? {}).map((pair) => pair.join('=')),
              server.command,
              ...(server.args ?? []),
            ]),
        aside('receives', server.keys),
      ],
    ]),
    ...listed('Keys', keys, ({ name, required, description }) => [
      name,
      required ? 'required' : 'optional',
      dim(description ?? ''),
    ]),
    ...listed('Sends data to, by its own account', dataDestinations, (destination) => [destination]),
    ...(review.changes ? changesView(review.changes) : []),
  ];
}

function changesView({ from, files, widened }: NonNullable<Review['changes']>): Block[] {
  const since = [from.version, shortDigest(from.digest)].filter(Boolean).join(' ');
  const kinds = ['changed', 'added', 'removed'] as const;
  const counts = kinds.map((kind) => `${files[kind].length} ${kind}`).join(', ');
  const rows = widened.map(({ kind, name, change }) => [dim(KINDS[kind]), name, yellow(change)]);
  return [
    ...section(
      `Files since ${since}: ${counts}`,
      firstFiles(kinds.flatMap((kind) => files[kind].map((file) => [dim(kind), file]))),
    ),
    // Never cut short: a long list could hide the one that matters.
    ...section('Wider access', [rows.length > 0 ? table(rows, { indent: 2 }) : line('  None is declared.')]),
  ];
}

function fileRow({ path, bytes, executable }: Review['contents'][number]): Text[] {
  return [dim(prettyBytes(bytes)), [path, executable ? yellow(' executable') : '']];
}

function firstFiles(rows: Text[][]): Block[] {
  const more = rows.length - FILES_SHOWN;
  return [
    table(rows.slice(0, FILES_SHOWN), { indent: 2 }),
    ...(more > 0 ? [line(dim(`  and ${plural(more, 'more file')}, which --json lists`))] : []),
  ];
}

function aside(words: string, names: string[]): Text {
  return names.length === 0 ? '' : dim(` (${words} ${names.join(', ')})`);
}

function listed<Item>(title: string, items: Item[], rowOf: (item: Item) => Text[]): Block[] {
  return section(title, items.length > 0 ? [table(items.map(rowOf), { indent: 2 })] : []);
}

function access(readOnly: boolean): Text {
  return readOnly ? 'read-only' : yellow('may write');
}
