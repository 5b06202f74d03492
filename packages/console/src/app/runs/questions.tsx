import { shortName, type QuestionView } from '@farero/sdk';
import { MessageCircleQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { Form } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';
import { Card } from '../parts/layout.tsx';
import { Failure } from '../parts/states.tsx';

function askerOf({ tasks }: RunOutline, { task }: QuestionView): string {
  return shortName(tasks.find(({ id }) => id === task)?.role ?? task);
}

export function OpenQuestions({ run }: { run: RunOutline }): ReactNode {
  // It is here and not in the question, which goes away if another tab has answered first.
  const answer = useAction('answer');
  return (
    <>
      {run.openQuestions.map((question) => (
        <Question
          key={question.id}
          draftKey={`answer ${run.id} ${question.id}`}
          role={askerOf(run, question)}
          question={question}
          disabled={answer.isPending}
          send={(text) => answer.run({ run: run.id, question: question.id, text })}
        />
      ))}
      <Failure error={answer.error} />
    </>
  );
}

interface Props {
  draftKey: string;
  role: string;
  question: QuestionView;
  disabled: boolean;
  send: (text: string) => void;
}

function Question({ draftKey, role, question, disabled, send }: Props): ReactNode {
  const [{ text }, update] = useDraft(draftKey, { text: '' });
  return (
    <section className="notice warn" aria-label={`Question from ${role}`}>
      <MessageCircleQuestion />
      <div className="stack">
        <h2>{role} waits for your answer</h2>
        <p>{question.text}</p>
        {question.permission ? (
          <div className="row">
            <Button className="primary" disabled={disabled} onClick={() => send('yes')}>
              Allow once
            </Button>
            <Button disabled={disabled} onClick={() => send('no')}>
              Refuse
            </Button>
          </div>
        ) : (
          <Form onSubmit={() => send(text)}>
            <textarea
              aria-label="Your answer"
              rows={1}
              required
              value={text}
              onChange={({ target }) => update({ text: target.value })}
            />
            <Button type="submit" className="primary" disabled={disabled}>
              Answer
            </Button>
          </Form>
        )}
      </div>
    </section>
  );
}

export function PastQuestions({ run }: { run: RunOutline }): ReactNode {
  const open = new Set(run.openQuestions.map(({ id }) => id));
  const past = run.questions.filter(({ id }) => !open.has(id));
  if (past.length === 0) return null;
  return (
    <Card title="Questions">
      {past.map((question) => (
        <div key={question.id} className="item">
          <small>{askerOf(run, question)} asked</small>
          <p className="lines">{question.text}</p>
          <p className="lines answer">
            {question.answer ?? <span className="muted">The task ended with no answer.</span>}{' '}
            {question.answer !== undefined && question.permission && <Badge>{question.permission}</Badge>}
          </p>
        </div>
      ))}
    </Card>
  );
}
