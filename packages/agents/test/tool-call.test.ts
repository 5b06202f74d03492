import { Masker } from '@farero/base';
import { expect, test } from 'vitest';
import { toolEntry, updateToolCall } from '../src/turn/tool-call.ts';

test('output that stops in the middle of a secret is masked, and the closing result is kept beside it', () => {
  const masker = new Masker();
  masker.add('KEY', 'sk-abcdefghijklmnopqrstuvwxyz');
  const piece = (data) => ({ toolCallId: 'a', _meta: { terminal_output_delta: { data } } });
  const running = updateToolCall(undefined, piece('key sk-abcdefghijklmnop'));
  expect(masker.maskJson(toolEntry(running)).output).toBe('key [KEY]…');

  const ended = updateToolCall(running, {
    ...piece('qrstuvwxyz'),
    status: 'failed',
    rawOutput: { exit_code: 2 },
  });
  expect(masker.maskJson(toolEntry(ended)).output).toBe('key [KEY]\n{"exit_code":2}');
});
