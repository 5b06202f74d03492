import { describeField, type Guide } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import {
  bold,
  dim,
  line,
  paragraph,
  quotation,
  section,
  table,
  yellow,
  type Block,
} from '../output/blocks.ts';
import { warning } from './diagnostics.ts';

type Catalog = Extract<Guide, { commands: unknown }>;
type Page = Extract<Guide, { skill: string }>;

export function guideView(guide: Guide): Outcome {
  if ('skill' in guide) return pageView(guide);
  return 'commands' in guide ? { stdout: catalogView(guide) } : {};
}

function catalogView(catalog: Catalog): Block[] {
  const {
    plugin,
    version = '',
    displayName,
    description,
    instructions,
    commands,
    skills,
    components,
  } = catalog;
  return [
    line(bold(plugin), ` ${version}`, displayName === undefined ? '' : `  ${displayName}`),
    ...(description === undefined ? [] : [paragraph(description)]),
    ...quotation('Instructions', instructions),
    ...section('Commands', commands.flatMap(commandView)),
    ...section(
      'Skills',
      skills.flatMap((skill) => entryView(skill, skill.description)),
    ),
    ...section(
      'Other components',
      components.flatMap((component) => entryView(component, component.kind)),
    ),
  ];
}

function commandView(command: Catalog['commands'][number]): Block[] {
  const rows = Object.entries(command.inputs).map(([name, field]) => [
    name,
    describeField(field),
    field.default === undefined
      ? field.required
        ? 'required'
        : 'optional'
      : `default ${JSON.stringify(field.default)}`,
    dim(field.description ?? ''),
  ]);
  const about = `${command.readOnly ? '(read-only) ' : ''}${command.description ?? ''}`;
  return [...entryView(command, about), ...(rows.length > 0 ? [table(rows, { indent: 4 })] : [])];
}

function entryView(
  { name, status, reason }: { name: string; status: string; reason?: string },
  about = '',
): Block[] {
  const why = reason === undefined ? [] : [line('    ', yellow(`${status}: `), reason)];
  return [line('  ', bold(name), '  ', dim(about)), ...why];
}

/** Stdout holds the text alone. */
function pageView(page: Page): Outcome {
  const { reason, nextOffset, length } = page;
  const files = 'files' in page ? (page.files ?? []) : [];
  return {
    stdout: [paragraph('text' in page ? page.text : page.instructions)],
    stderr: [
      ...(reason === undefined ? [] : [warning(`The skill is unavailable here. ${reason}`)]),
      ...(files.length > 0 ? [line(dim(`Other files, for --file: ${files.join(', ')}`))] : []),
      ...(nextOffset === undefined ? [] : [line(`Read on with --offset ${nextOffset}, of ${length}.`)]),
    ],
  };
}
