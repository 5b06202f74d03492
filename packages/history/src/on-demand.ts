// Each of these is one command with much code of its own, which a static import would make `runs list` load.
import type { Token } from 'markdown-it';
import type { Engine, Store } from '@farero/store';
import type { RunChanges } from './checkout/run-changes.ts';
import type { RunDiff } from './diff/diff-runs.ts';
import type { DiffReader } from './diff-reader/diff-view.ts';
import type { ExportOptions } from './export/export-run.ts';
import type { PruneOptions, Pruning } from './pruning/pruning.ts';
import type { RunView } from './run-view.ts';
import type { RunVerification } from './verify/verify-run.ts';

export async function diffRuns(store: Store, first: string, second: string): Promise<RunDiff> {
  return (await import('./diff/diff-runs.ts')).diffRuns(store, first, second);
}

export async function verifyRun(store: Store, id: string): Promise<RunVerification> {
  return (await import('./verify/verify-run.ts')).verifyRun(store, id);
}

export async function showChanges(store: Store, id: string, task: string | undefined): Promise<RunChanges> {
  return (await import('./checkout/show-changes.ts')).showChanges(store, id, task);
}

export async function openDiff(
  store: Store,
  run: RunView,
  mask: (line: string) => string,
): Promise<DiffReader> {
  return (await import('./diff-reader/open-diff.ts')).openDiff(store, run, mask);
}

export async function pruneRuns(engine: Engine, options: PruneOptions): Promise<Pruning> {
  return (await import('./pruning/prune.ts')).pruneRuns(engine, options);
}

/** Rejects for an unknown run or format. The store must stay open until the last piece is taken. */
export async function exportRun(store: Store, id: string, options: ExportOptions): Promise<Iterable<string>> {
  return (await import('./export/export-run.ts')).exportPieces(store, id, options);
}

export type MarkdownToken = Token;

/** Undefined for a text that is too costly to parse. The tokens' text may hold control characters. */
export async function parseForReading(text: string): Promise<MarkdownToken[] | undefined> {
  return (await import('./export/render-markdown.ts')).parseForReading(text);
}

/** Gives the function that turns an agent's Markdown into HTML that is safe to put in a page. */
export async function loadRenderMarkdown(): Promise<(text: string) => string> {
  return (await import('./export/render-markdown.ts')).renderMarkdown;
}
