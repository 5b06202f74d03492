// The hidden first line of each review, which says what it posted. Later releases must read this form.
import type { FindingView } from '@farero/history';
import { hashText } from '@farero/store';
import { SEVERITIES, type Passage, type Severity } from '@farero/workflows';
import type { Review } from '../api/replies.schema.ts';

/** What a review keeps of a finding, to know it again. */
export interface Mark {
  passage: Passage;
  severity: Severity;
  /** A short digest of the title. */
  title: string;
}

export interface EarlierReview {
  run: string;
  url: string;
  marks: Mark[];
}

const MARKER = /^<!-- farero run=(\w+) findings=([\w.:,]*) -->/;

export function markOf({ passage, severity, title }: FindingView): Mark {
  const words = title.toLowerCase().trim().replace(/\s+/g, ' ');
  return { passage, severity, title: hashText(words).ref.digest.slice(0, 8) };
}

export function writeMarker(run: string, findings: FindingView[]): string {
  return `<!-- farero run=${run} findings=${findings.map(writeMark).join(',')} -->`;
}

export function writeMark(finding: FindingView): string {
  const { passage, severity, title } = markOf(finding);
  return `${writePassage(passage)}:${severity}:${title}`;
}

export function writePassage({ before, line, after }: Passage): string {
  return [before, line, after].join('.');
}

/** A marker counts only in the account's own review, and only at its very start, where no agent's text can be. */
export function readMarkers(reviews: Review[], account: number): EarlierReview[] {
  return reviews.flatMap(({ user, state, body, html_url: url }) => {
    const [, run, list = ''] = MARKER.exec(body) ?? [];
    if (run === undefined || user?.id !== account || state === 'PENDING') return [];
    return [{ run, url, marks: list.split(',').flatMap(readMark) }];
  });
}

function readMark(text: string): Mark[] {
  const [before = '', line = '', after = '', word, title = ''] = text.split(/[.:]/);
  const severity = SEVERITIES.find((known) => known === word);
  return severity === undefined ? [] : [{ passage: { before, line, after }, severity, title }];
}
