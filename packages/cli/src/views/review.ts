import type { Review } from '@farero/plugins';
import { formatModelChoice } from '@farero/runner';
import { dim, facts, line, section, table, yellow, type Block, type Text } from '../output/blocks.ts';
import { diagnosticLines } from './diagnostics.ts';
import { componentRow, packageTitle } from './validation.ts';
import { commandWords, plural } from './words.ts';

/** What a person reads before approving a package. What could run or send data comes last, next to the question. */
export function reviewView(review: Review): Block[] {
  const { source, digest, files, roles, workflows, commands, mcpServers, keys, dataDestinations } = review;
  const unusable = review.components.filter(({ status }) => status !== 'available');
  const skills = review.components.filter(({ kind, status }) => kind === 'skill' && status === 'available');
  return [
    line(packageTitle(review)),
    facts(
      [
        ['Source', source],
        ['Digest', digest],
        ['Holds', `${plural(files, 'file')}, ${plural(skills.length, 'skill')}`],
        ['Code', commands.length + mcpServers.length === 0 ? 'no commands and no MCP servers' : undefined],
      ],
      2,
    ),
    ...listed('Templates', workflows, ({ name, roles }) => [name, roles.join(', ')]),
    ...listed('Roles', roles, ({ name, readOnly, models }) => [
      name,
      access(readOnly),
      models.map(formatModelChoice).join(', '),
    ]),
    ...listed('Not usable', unusable, componentRow),
    ...section('Warnings', diagnosticLines(review.diagnostics)),
    ...listed('Commands', commands, ({ name, readOnly, entry }) => [name, access(readOnly), entry]),
    ...listed('MCP servers', mcpServers, (server) => [
      server.name,
      'url' in server ? server.url : commandWords([server.command, ...(server.args ?? [])]),
    ]),
    ...listed('Keys', keys, ({ name, required, description }) => [
      name,
      required ? 'required' : 'optional',
      dim(description ?? ''),
    ]),
    ...listed('Sends data to, by its own account', dataDestinations, (destination) => [destination]),
  ];
}

function listed<Item>(title: string, items: Item[], rowOf: (item: Item) => Text[]): Block[] {
  return section(title, items.length > 0 ? [table(items.map(rowOf), { indent: 2 })] : []);
}

function access(readOnly: boolean): Text {
  return readOnly ? 'read-only' : yellow('may write');
}
