import { own, quote } from '@farero/base';
import type { Store } from '@farero/store';
import { badValue } from '../run-query.ts';
import { showRun } from '../show-run.ts';
import { transcriptsOf } from '../transcript.ts';
import { htmlPage } from './html.ts';
import { jsonRecord } from './json.ts';
import { markdownPage } from './markdown.ts';
import { sarifLog } from './sarif.ts';

export interface ExportOptions {
  /** `sarif` has only the findings that stand. */
  format: 'markdown' | 'json' | 'html' | 'sarif';
  /** Adds each task's conversation to Markdown and HTML. JSON always has them. */
  transcripts?: boolean;
}

const PAGES = { markdown: markdownPage, html: htmlPage };

export function exportPieces(store: Store, id: string, options: ExportOptions): Iterable<string> {
  const { format, transcripts } = options;
  const run = showRun(store, id);
  if (format === 'json') return jsonRecord(store, run);
  if (format === 'sarif') return sarifLog(run);
  const page = own(PAGES, format);
  if (page !== undefined) return page(run, transcripts ? transcriptsOf(store, run.id, run.tasks) : undefined);
  throw badValue(
    `A run cannot be exported as ${quote(format)}.`,
    'Choose from: markdown, json, html, sarif.',
  );
}
