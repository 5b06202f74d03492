import type { Input } from '../api.ts';
import { inputOf, listOf, NO_OPTIONS, type RunOptions } from '../options/run-options.tsx';

type Choices = Input<'plan'>;

/** All that the start form holds, as typed. */
export interface StartDraft extends RunOptions {
  text: string;
  /** The person edits the template's whole objective. That text is null until they first do. */
  isWhole: boolean;
  objective: string | null;
  source: 'checkout' | 'head' | 'pr';
  head: string;
  pr: string;
  base: string;
  simulate: boolean;
  readOnly: boolean;
  worktree: boolean;
  findings: boolean;
  unattended: boolean;
  with: string[];
  requireRoles: string[];
  labels: string;
  failOn: NonNullable<Choices['failOn']> | '';
  sandbox: NonNullable<Choices['sandbox']> | '';
}

export const BLANK_DRAFT: StartDraft = {
  ...NO_OPTIONS,
  text: '',
  isWhole: false,
  objective: null,
  source: 'checkout',
  head: '',
  pr: '',
  base: '',
  simulate: false,
  readOnly: false,
  worktree: false,
  findings: false,
  unattended: false,
  with: [],
  requireRoles: [],
  labels: '',
  failOn: '',
  sandbox: '',
};

export function choicesOf(draft: StartDraft, template: { name: string; roles: string[] }): Choices {
  const { source, simulate, readOnly, worktree, findings, unattended } = draft;
  const roles = [...template.roles, ...draft.with];
  const labels = listOf(draft.labels, '\n')?.map((line): [string, string] => {
    const [key = '', ...rest] = line.split('=');
    return [key.trim(), rest.join('=').trim()];
  });
  return {
    ...inputOf(draft, roles),
    ...{ simulate, readOnly, worktree, findings, unattended },
    workflow: template.name,
    head: (source === 'head' && draft.head.trim()) || undefined,
    pr: (source === 'pr' && draft.pr.trim()) || undefined,
    // A pull request has its own base.
    base: (source !== 'pr' && draft.base.trim()) || undefined,
    with: draft.with,
    requireRoles: draft.requireRoles.filter((role) => roles.includes(role)),
    labels: labels && Object.fromEntries(labels),
    failOn: draft.failOn || undefined,
    sandbox: draft.sandbox || undefined,
  };
}
