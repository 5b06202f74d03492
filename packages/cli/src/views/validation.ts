import path from 'node:path';
import type { Component, PackageReport } from '@farero/runner';
import { bold, dim, green, line, table, yellow, type Block, type Text } from '../output/blocks.ts';
import { diagnosticLines } from './diagnostics.ts';

export function validationView(
  folder: string,
  report: PackageReport,
  { accepted }: { accepted: boolean },
): Block[] {
  const { name = folder, version, digest = '', diagnostics, components } = report;
  // From the working folder, so that an editor or a terminal can open each place.
  const located = diagnosticLines(
    diagnostics.map((fault) => ({ ...fault, file: path.join(folder, fault.file) })),
  );
  if (!accepted) return located;
  return [
    ...located,
    line(green('✓ '), packageTitle({ name, version }), ' is valid ', dim(digest)),
    ...(components.length > 0 ? [table(components.map(componentRow), { indent: 2 })] : []),
  ];
}

export function packageTitle({ name, version }: { name: string; version?: string }): Text {
  return [bold(name), version === undefined ? '' : ` ${version}`];
}

export function componentRow({ kind, name, status, reason }: Component): Text[] {
  return [dim(kind), name, status === 'available' ? '' : [yellow(status), reason ? `: ${reason}` : '']];
}
