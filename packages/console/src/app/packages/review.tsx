import { plural, shellWord } from '@farero/base';
import type { Review } from '@farero/sdk';
import prettyBytes from 'pretty-bytes';
import type { ReactNode } from 'react';
import { SLOW, useRead } from '../api.ts';
import { AccessBadge } from '../parts/badges.tsx';
import { Card, Facts, Folded } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';

export function ReviewCard({ name, digest }: { name: string; digest: string }): ReactNode {
  // A review hashes every file, so it is fetched once for each revision.
  const query = useRead('review', { name }, { ...SLOW, queryKey: ['review', digest], staleTime: 'static' });
  return (
    <Loaded query={query}>
      {(review) => (
        <Card title={`${review.name} ${review.version ?? ''}`}>
          <Facts of={factsOf(review)} />
          {review.diagnostics.slice(0, 20).map(({ file, message, fix }, index) => (
            <Notice key={index} tone="warn" message={`${file}: ${message}`} hint={fix} />
          ))}
          <Folded
            title={`${plural(review.files, 'file')}, ${prettyBytes(review.bytes)}`}
            text={review.contents.map(({ path }) => path).join('\n')}
          />
        </Card>
      )}
    </Loaded>
  );
}

function factsOf(review: Review): Record<string, ReactNode> {
  const { roles, commands, mcpServers, components } = review;
  return {
    Source: review.source,
    Digest: <code>{review.digest}</code>,
    Templates: review.workflows.map(({ name, roles }) => `${name}: ${roles.join(', ')}`).join('\n'),
    Roles:
      roles.length > 0 &&
      roles.map((role) => (
        <Part key={role.name} {...role} note={role.requires.browser ? 'uses a browser' : ''} />
      )),
    Skills: components
      .filter(({ kind, status }) => kind === 'skill' && status === 'available')
      .map(({ name }) => name)
      .join(', '),
    Commands:
      commands.length === 0
        ? 'None'
        : commands.map((command) => {
            return (
              <Part key={command.name} {...command} note={command.entry + receives(command.credentials)} />
            );
          }),
    'MCP servers':
      mcpServers
        .map((server) => `${server.name}: ${describeServer(server)}${receives(server.keys)}`)
        .join('\n') || 'None',
    'Sends data to':
      review.dataDestinations.join('\n') ||
      (mcpServers.length > 0 ? 'Wherever its MCP servers do' : 'Nowhere, by its own account'),
    'Not usable': components
      .filter(({ status }) => status !== 'available')
      .map(({ kind, name, reason = '' }) => `${kind} ${name}: ${reason}`)
      .join('\n'),
  };
}

function receives(keys: string[]): string {
  return keys.length > 0 ? `, receives ${keys.join(', ')}` : '';
}

/** Each word is quoted, to show where it ends. */
function describeServer(server: Review['mcpServers'][number]): string {
  if ('url' in server) return server.url;
  return [
    ...Object.entries(server.env ?? {}).map((pair) => pair.join('=')),
    server.command,
    ...(server.args ?? []),
  ]
    .map(shellWord)
    .join(' ');
}

function Part({ name, readOnly, note }: { name: string; readOnly: boolean; note: string }): ReactNode {
  return (
    <div className="row">
      {name} <AccessBadge readOnly={readOnly} /> <small>{note}</small>
    </div>
  );
}
