import { shortName, type QuestionView } from '@farero/sdk';
import { MessageCircleQuestion } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction } from '../api.ts';
import { Form } from '../parts/controls.tsx';
import { Failure } from '../parts/states.tsx';

export function Questions({ run }: { run: RunOutline }): ReactNode {
  return run.openQuestions.map((question) => {
    const role = run.tasks.find(({ id }) => id === question.task)?.role ?? question.task;
    return <Question key={question.id} run={run.id} role={shortName(role)} question={question} />;
  });
}

function Question({ run, role, question }: { run: string; role: string; question: QuestionView }): ReactNode {
  const [text, setText] = useState('');
  const answer = useAction('answer');
  const send = (words: string): void => answer.run({ run, question: question.id, text: words });
  const disabled = answer.isPending;
  return (
    <section className="notice warn" aria-label={`Question from ${role}`}>
      <MessageCircleQuestion />
      <div className="stack">
        <h2>{role} asks</h2>
        <p>{question.text}</p>
        {question.permission ? (
          <div className="row">
            <button className="primary" disabled={disabled} onClick={() => send('yes')}>
              Allow once
            </button>
            <button disabled={disabled} onClick={() => send('no')}>
              Refuse
            </button>
          </div>
        ) : (
          <Form onSubmit={() => send(text)}>
            <textarea
              aria-label="Your answer"
              rows={1}
              required
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
            <button className="primary" disabled={disabled}>
              Answer
            </button>
          </Form>
        )}
        <Failure error={answer.error} />
      </div>
    </section>
  );
}
