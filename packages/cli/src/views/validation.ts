import path from 'node:path';
import type { Component, PackageReport, Review } from '@farero/sdk';
import { bold, dim, facts, green, line, table, yellow, type Block, type Text } from '../output/blocks.ts';
import { diagnosticLines, excerpt } from './diagnostics.ts';

export function validationView(
  folder: string,
  report: PackageReport,
  { accepted, sources }: { accepted: boolean; sources: Map<string, string[]> },
): Block[] {
  const { name = folder, version, digest = '', diagnostics, components } = report;
  // From the working folder, so that an editor or a terminal can open each place.
  const located = diagnostics.flatMap((fault) => [
    ...diagnosticLines([{ ...fault, file: path.join(folder, fault.file) }]),
    ...excerpt(sources.get(fault.file), fault.line),
  ]);
  if (!accepted) return located;
  const { displayName: title, format } = report.package ?? {};
  const about: [string, Text | undefined][] = [
    ['Title', title],
    ['Format', describeFormat(format)],
  ];
  return [
    ...located,
    line(green('✓ '), packageTitle({ name, version }), ' is valid ', dim(digest)),
    ...(title === undefined && format === undefined ? [] : [facts(about, 2)]),
    ...(components.length > 0 ? [table(components.map(componentRow), { indent: 2 })] : []),
  ];
}

export function describeFormat(format: Review['format']): string | undefined {
  return format && 'a Claude Code plugin: its commands are templates, and its agents are roles';
}

export function packageTitle({ name, version }: { name: string; version?: string }): Text {
  return [bold(name), version === undefined ? '' : ` ${version}`];
}

export function componentRow({ kind, name, status, reason }: Component): Text[] {
  return [dim(kind), name, status === 'available' ? '' : [yellow(status), reason ? `: ${reason}` : '']];
}
