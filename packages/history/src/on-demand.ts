// These need large libraries, which a static import would make every reader of runs load.
import type { Store } from '@farero/store';
import type { RunDiff } from './diff/diff-runs.ts';
import type { ExportOptions } from './export/export-run.ts';
import type { RunVerification } from './verify/verify-run.ts';

export async function diffRuns(store: Store, first: string, second: string): Promise<RunDiff> {
  return (await import('./diff/diff-runs.ts')).diffRuns(store, first, second);
}

export async function verifyRun(store: Store, id: string): Promise<RunVerification> {
  return (await import('./verify/verify-run.ts')).verifyRun(store, id);
}

/** Rejects for an unknown run or format. The store must stay open until the last piece is taken. */
export async function exportRun(store: Store, id: string, options: ExportOptions): Promise<Iterable<string>> {
  return (await import('./export/export-run.ts')).exportPieces(store, id, options);
}

/** Gives the function that turns an agent's Markdown into HTML that is safe to put in a page. */
export async function loadRenderMarkdown(): Promise<(text: string) => string> {
  return (await import('./export/render-markdown.ts')).renderMarkdown;
}
