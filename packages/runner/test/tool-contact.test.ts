import { expect, test } from 'vitest';
import { ToolContact } from '../src/attempt/tool-contact.ts';

/** Whether the first prompt would be held back. An aborted signal ends any wait at once. */
async function isHeldBack(...steps) {
  const contact = new ToolContact();
  for (const step of steps) contact[step]();
  return contact.untilListed(AbortSignal.abort()).then(
    () => false,
    () => true,
  );
}

test('the first prompt waits only for an agent that connects to the tools in the background', async () => {
  expect(await isHeldBack('onRequest', 'onSessionOpened')).toBe(true);
  expect(await isHeldBack('onRequest', 'onSessionOpened', 'onListed')).toBe(true);
  expect(await isHeldBack('onRequest', 'onListed', 'onSessionOpened')).toBe(false);
  expect(await isHeldBack('onSessionOpened')).toBe(false);
});
