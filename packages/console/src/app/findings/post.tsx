import { figure, plural } from '@farero/base';
import { GitPullRequest } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import type { Action, Output } from '../api.ts';
import { CONTROLS } from '../parts/advice.ts';
import { Button } from '../parts/button.tsx';
import { DialogActions, DialogButton } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { TextField } from '../parts/fields.tsx';
import { Failure, Notice, Warnings } from '../parts/states.tsx';

export function Post({ run, post }: { run: RunOutline; post: Action<'post'> }): ReactNode {
  const [typed, setTyped] = useState('');
  const { pullRequest } = run.plan;
  const form = (close: () => void): ReactNode => (
    <Form
      className="stack"
      ignoresEnter
      onSubmit={() => {
        close();
        post.run({ run: run.id, pr: pullRequest === undefined ? typed.trim() : undefined });
      }}
    >
      <p className="muted">
        One review goes to {pullRequest ?? 'the pull request'} from your GitHub account, with{' '}
        {plural(run.findings?.standing ?? 0, 'finding')}, the models and the cost. Whoever can read the pull
        request can read it, and farero cannot take it back.
      </p>
      {pullRequest === undefined && (
        <TextField
          label={CONTROLS['--pr']}
          placeholder="Its number or address"
          required
          value={typed}
          onChange={setTyped}
        />
      )}
      <DialogActions close={close}>
        <Button type="submit" className="primary">
          Post the review
        </Button>
      </DialogActions>
    </Form>
  );
  return (
    <DialogButton
      heading="Post the findings to GitHub?"
      dialogRole="alertdialog"
      disabled={post.isPending}
      content={form}
    >
      <GitPullRequest /> {post.isPending ? 'Posting…' : 'Post'}
    </DialogButton>
  );
}

export function PostOutcome({ post: { result, error } }: { post: Action<'post'> }): ReactNode {
  if (result === undefined) return <Failure error={error} />;
  return (
    <>
      <Notice tone="good" message={describePosted(result)}>
        <p>
          <a href={result.review} target="_blank" rel="noreferrer">
            {result.review}
          </a>
        </p>
      </Notice>
      <Warnings of={result.warnings} />
    </>
  );
}

function describePosted({ findings }: Output<'post'>): string {
  if (findings === undefined) return "This run's review was posted before, so nothing was sent.";
  const counts = {
    'in comments': findings.inline,
    "in the review's body": findings.inBody,
    'posted before': findings.repeated,
    'left out for want of room': findings.leftOut,
  };
  const parts = Object.entries(counts).flatMap(([words, { length }]) =>
    length > 0 ? `${figure(length)} ${words}` : [],
  );
  return `The review is posted. Findings: ${parts.join(', ') || 'none'}.`;
}
